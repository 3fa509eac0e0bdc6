"""What a leak check is given."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Secrets:
    """What one speaker knows, taken from its view alone.

    `private` and `public` hold lines such as "P2: text", oldest first.
    """

    lang: str
    speaker: str
    role: str
    teammates: tuple[str, ...] = ()
    saved_target: str | None = None
    word: str | None = None
    private: tuple[str, ...] = ()
    public: tuple[str, ...] = ()
