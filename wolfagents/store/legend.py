"""The names and labels that showing a game needs. They are stored with it, to outlive its rules."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import BaseModel

from wolfagents.engine import LANGS, Game, Lang, Texts

_NAMES = r"title|comma|names\..*"
_LABELS = rf"{_NAMES}|(causes|outcomes)\..*|roles\..*\.(icon|strategy)|tools\..*\.label"


class Legend(BaseModel):
    """A key that it has no text for stands for itself."""

    texts: dict[str, str] = {}
    translations: dict[Lang, dict[str, str]] = {}  # of the title and names, for lists of games
    hidden_side: str | None = None
    sides: dict[str, str] = {}  # by role
    temperatures: dict[str, float] = {}

    @classmethod
    def of(cls, game: Game[Any], roles: Iterable[str]) -> "Legend":
        others = set(LANGS) - {game.texts.lang}
        return cls(
            texts=_matching(game.texts, _LABELS),
            translations={lang: _matching(game.texts_in(lang), _NAMES) for lang in others},
            hidden_side=game.hidden_side,
            sides={role: game.side(role) for role in roles},
            temperatures={role: game.persona(role).temperature for role in roles},
        )

    def translated(self, lang: Lang | None) -> "Legend":
        other = self.translations.get(lang, {}) if lang else {}
        return self.model_copy(update={"texts": self.texts | other})

    def text(self, kind: str, key: str, part: str = "") -> str:
        """Such as ("causes", "tie") or ("tools", "vote", "label")."""
        return self.texts.get(f"{kind}.{key}.{part}".rstrip("."), key)

    def name(self, key: str | None) -> str:
        return self.text("names", key or "nobody")

    def listed(self, keys: Iterable[str]) -> str:
        return self.texts.get("comma", ", ").join(map(self.name, keys))

    def is_hidden(self, role: str) -> bool:
        return self.sides.get(role, role) == self.hidden_side


@cache
def _matching(texts: Texts, keys: str) -> dict[str, str]:
    return {key: text for key, text in texts.entries.items() if re.fullmatch(keys, key)}
