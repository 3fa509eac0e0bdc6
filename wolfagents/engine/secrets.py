"""What a leak check is given."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True, slots=True)
class Secrets:
    """What one speaker knows, taken from its view alone.

    `private` and `public` hold lines such as "P2: text", oldest first.
    """

    lang: str
    speaker: str
    role: str
    teammates: tuple[str, ...] = ()
    unannounced: str | None = None  # a seat whose fate in private the table hasn't been told
    word: str | None = None
    private: tuple[str, ...] = ()
    public: tuple[str, ...] = ()
    may_reveal: tuple[str, ...] = ()  # to claim one of these roles gives the secrets up on purpose

    def thinking(self, reasoning: str) -> Self:
        """These secrets, and the reasoning that came with a draft."""
        return replace(self, private=(*self.private, reasoning))
