"""The unguessable links of a game with people: one for each seat, and the host's for the lobby."""

import secrets
import time
from dataclasses import dataclass

from wolfagents.store import GameRow, Store

LOBBY = ""  # in place of a seat. That link counts as joined while the host wants the game to run.


@dataclass(frozen=True, slots=True)
class Link:
    token: str
    game_id: str
    seat: str
    joined: float | None


def create(store: Store, game: GameRow) -> list[Link]:
    """The lobby's link, then one for each person, in the order of their wishes."""
    wishes, free = game.setup.config.humans, game.setup.people
    seats: dict[int, str] = {}
    for place, wish in sorted(enumerate(wishes), key=lambda item: item[1] == "random"):
        seats[place] = next(s for s in free if wish in ("random", game.setup.seats[s].role))
        free.remove(seats[place])
    ordered = [LOBBY, *(seats[place] for place in sorted(seats))]
    rows = [(secrets.token_urlsafe(18), game.id, seat) for seat in ordered]
    store.write("INSERT INTO seat_links VALUES (?, ?, ?, NULL)", rows)
    return of_game(store, game.id)


def find(store: Store, token: str) -> Link | None:
    rows = store.query("SELECT * FROM seat_links WHERE token = ?", token)
    return Link(**rows[0]) if rows else None


def of_game(store: Store, game_id: str) -> list[Link]:
    rows = store.query("SELECT * FROM seat_links WHERE game_id = ? ORDER BY rowid", game_id)
    return [Link(**row) for row in rows]


def mark(store: Store, game_id: str, seat: str, joined: bool = True) -> None:
    sql = "UPDATE seat_links SET joined = ? WHERE game_id = ? AND seat = ?"
    store.write(sql, [(time.time() if joined else None, game_id, seat)])
    store.on_change(game_id)
