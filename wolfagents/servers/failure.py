"""How a call fails."""

from dataclasses import dataclass


@dataclass(eq=False)
class CallFailed(Exception):
    """A call gave nothing usable. `cause` is a key of the texts' `causes`."""

    cause: str
    detail: str = ""  # the provider's own reason
    status: int | None = None
    retry_after: float | None = None
