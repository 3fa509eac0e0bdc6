"""What a leak check is given."""

from dataclasses import dataclass, replace
from typing import Self

from wolfagents.engine.mentions import with_seat_ids


@dataclass(frozen=True, slots=True)
class Secrets:
    """What one speaker knows, taken from its view alone.

    `private` and `public` hold lines such as "P2: text", oldest first, with seats for names.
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
    names: tuple[tuple[str, str], ...] = ()  # each seat with its character's name

    def unnamed(self, text: str) -> str:
        """The text with seats in place of characters' names, as a leak check must read it."""
        return with_seat_ids(text, dict(self.names)) if self.names else text

    def thinking(self, reasoning: str) -> Self:
        """These secrets, and the reasoning that came with a draft."""
        return replace(self, private=(*self.private, self.unnamed(reasoning)))
