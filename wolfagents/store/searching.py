"""Finds stored games by who played, who won, what a guardrail did and what was said."""

import re
from dataclasses import astuple, dataclass

from wolfagents.errors import ConfigError
from wolfagents.store.record import Store
from wolfagents.store.rows import GameRow

MAX_SEARCH = 200  # characters
_IN_EVENTS = "EXISTS (SELECT 1 FROM events WHERE game_id = games.id AND {})"
_IN_SEATS = "EXISTS (SELECT 1 FROM json_each(setup, '$.seats') WHERE {})"
_WHO_PLAYED = " || ' ' || ".join(
    f"coalesce(json_extract(value, '$.route.{key}'), '')"
    for key in ("model", "agent", "player.name")
)
_GUARDRAIL = "json_extract(data, '$.mode') || ' ' || json_extract(data, '$.cause')"
_LIKE = "LIKE ? ESCAPE '\\'"
_CLAUSES = (  # in the order of the fields of `Search`
    _IN_SEATS.format(f"{_WHO_PLAYED} {_LIKE}"),
    f"winner {_LIKE}",
    _IN_EVENTS.format(f"type = 'intervention' AND {_GUARDRAIL} {_LIKE}"),
    # An event's text shows a speech with its quotation marks escaped.
    _IN_EVENTS.format(f"""replace(text, '\\"', '"') {_LIKE}"""),
)
# Whether such a game matched would tell its players a secret.
_NOT_SECRET = (
    "(winner IS NOT NULL OR NOT " + _IN_SEATS.format("json_extract(value, '$.route') IS NULL") + ")"
)


@dataclass(frozen=True, slots=True)
class Search:
    """Each is a part of the text to find, in any letter case. All that are given must match."""

    model: str | None = None
    winner: str | None = None
    guardrail: str | None = None
    text: str | None = None


def search(store: Store, wanted: Search, limit: int = 50, offset: int = 0) -> list[GameRow]:
    """The newest first."""
    pairs = zip(_CLAUSES, astuple(wanted), strict=True)
    given = {clause: value.strip() for clause, value in pairs if value and value.strip()}
    if not given:
        return store.games(limit, offset)
    if any(len(value) > MAX_SEARCH or not value.isprintable() for value in given.values()):
        raise ConfigError(f"A search is one line of at most {MAX_SEARCH} characters.")
    patterns = ["%" + re.sub(r"[%_\\]", r"\\\g<0>", value) + "%" for value in given.values()]
    where = " AND ".join([_NOT_SECRET, *given])
    sql = f"SELECT id FROM games WHERE {where} ORDER BY number DESC LIMIT ? OFFSET ?"
    return [store.game(row["id"]) for row in store.query(sql, *patterns, limit, offset)]
