"""Tournaments in the record."""

import time
from dataclasses import dataclass
from sqlite3 import Row

from wolfagents.errors import RecordError
from wolfagents.match.seating import new_id
from wolfagents.store.record import Store
from wolfagents.tournament.schedule import Schedule
from wolfagents.tournament.tally import GameResult

_PLAYED = "SELECT count(result) FROM tournament_games WHERE tournament_id = id"
_SELECT = f"SELECT *, ({_PLAYED}) AS played FROM tournaments"


@dataclass(frozen=True, slots=True)
class Tournament:
    id: str
    created: float
    schedule: Schedule
    played: int  # of schedule.games


@dataclass(frozen=True, slots=True)
class Slot:
    number: int
    game_id: str
    result: GameResult | None  # None until the game has ended and been counted


def add(store: Store, schedule: Schedule) -> str:
    row = (new_id(), time.time(), schedule.model_dump_json())
    store.write("INSERT INTO tournaments VALUES (?, ?, ?)", [row])
    return row[0]


def reschedule(store: Store, tournament_id: str, schedule: Schedule) -> None:
    sql = "UPDATE tournaments SET plan = ? WHERE id = ?"
    store.write(sql, [(schedule.model_dump_json(), tournament_id)])


def tournaments(store: Store, limit: int = 50) -> list[Tournament]:
    """The newest first."""
    rows = store.query(f"{_SELECT} ORDER BY rowid DESC LIMIT ?", limit)
    return [_tournament(row) for row in rows]


def tournament(store: Store, tournament_id: str) -> Tournament:
    found = tournament_id.isprintable() and store.query(
        f"{_SELECT} WHERE id = ?", tournament_id.strip().lower()
    )
    if not found:
        newest = ", ".join(row.id for row in tournaments(store, 5))
        hint = f"The newest are {newest}." if newest else "None is stored."
        raise RecordError(f"No tournament {tournament_id[:40]!r}. {hint}")
    return _tournament(found[0])


def exists(store: Store, id: str) -> bool:
    sql = "SELECT 1 FROM tournaments WHERE id = ?"
    return id.isprintable() and bool(store.query(sql, id.strip().lower()))


def game_ids(store: Store, tournament_id: str) -> list[str]:
    """In order, without any that have been deleted."""
    sql = "SELECT id FROM tournament_games JOIN games ON id = game_id WHERE tournament_id = ?"
    return [row["id"] for row in store.query(f"{sql} ORDER BY slot", tournament_id)]


def slots(store: Store, tournament_id: str) -> list[Slot]:
    """Every slot that has been begun, in order."""
    sql = "SELECT * FROM tournament_games WHERE tournament_id = ? ORDER BY slot"
    return [
        Slot(
            row["slot"],
            row["game_id"],
            row["result"] and GameResult.model_validate_json(row["result"]),
        )
        for row in store.query(sql, tournament_id)
    ]


def put_slot(store: Store, tournament_id: str, slot: Slot) -> None:
    """A slot has one row, so no game can be counted twice."""
    result = slot.result and slot.result.model_dump_json()
    store.write(
        "INSERT OR REPLACE INTO tournament_games VALUES (?, ?, ?, ?)",
        [(tournament_id, slot.number, slot.game_id, result)],
    )


def _tournament(row: Row) -> Tournament:
    schedule = Schedule.model_validate_json(row["plan"])
    return Tournament(row["id"], row["created"], schedule, row["played"])
