"""Reads and writes the record. One `Store` may be shared between threads."""

import json
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout
from pydantic import TypeAdapter
from pydantic_core import to_json

from wolfagents.engine.decisions import Decision
from wolfagents.engine.events import ALL, Event
from wolfagents.errors import RecordError
from wolfagents.settings import home
from wolfagents.store.database import connect
from wolfagents.store.rows import DecisionRow, EventRow, GameRow, Setup, SpanRow, Summary

# Span attributes that hold whole prompts and replies. Lists of spans leave them out.
CONTENT = ("wolfagents.request", "wolfagents.reply", "gen_ai.output.messages")
DECISION = TypeAdapter(Decision)
_SPAN_COLUMNS = "id, game_id, parent_id, name, start_ns, end_ns, error, attributes, revision"


class InUse(RecordError):
    """Another process is playing the game or tournament."""


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home()
        self._db = connect(self.folder / "games.sqlite3")
        self._mutex = threading.RLock()
        # Told the id of each game that is written to through this store, on the writer's thread.
        self.on_change: Callable[[str], None] = lambda game_id: None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._mutex:
            self._db.close()

    def query(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        try:
            with self._mutex:
                return self._db.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise _unreadable(error) from None

    def script(self, sql: str) -> None:
        """For upkeep, outside any transaction."""
        try:
            with self._mutex:
                self._db.executescript(sql)
        except sqlite3.DatabaseError as error:
            raise _unreadable(error) from None

    def write(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run a statement for each row, as one transaction."""
        with self.transaction():
            self._db.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Writes inside are stored together or not at all. Don't await here: it holds a lock."""
        try:
            with self._mutex:
                if self._db.in_transaction:
                    yield
                else:
                    with self._db:
                        self._db.execute("BEGIN IMMEDIATE")
                        yield
        except sqlite3.DatabaseError as error:
            raise RecordError(f"Can't write to the record in {self.folder} ({error}).") from None

    def outside_writes(self) -> int:
        """A number that changes when another `Store`, in any process, has written."""
        return int(self.query("PRAGMA data_version")[0][0])

    # Games

    def add_game(
        self, game_id: str, setup: Setup, fork: tuple[str, int, str] | None = None
    ) -> None:
        self.write(
            "INSERT INTO games (id, created, setup, parent_id, fork_step, fork_seat)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            [(game_id, time.time(), setup.model_dump_json(), *(fork or (None, None, None)))],
        )
        self.on_change(game_id)

    def update_game(self, game_id: str, **columns: Any) -> None:
        changes = ", ".join(f"{name} = ?" for name in columns)
        self.write(f"UPDATE games SET {changes} WHERE id = ?", [(*columns.values(), game_id)])
        self.on_change(game_id)

    def game(self, game_id: str) -> GameRow:
        found = game_id.isprintable() and self.query(
            "SELECT * FROM games WHERE id = ?", game_id.strip().lower()
        )
        if not found:
            raise RecordError(f"No game {game_id[:40]!r}. `wolfagents list` shows the stored ones.")
        return _game(found[0])

    def games(self, limit: int = 50, offset: int = 0) -> list[GameRow]:
        """The newest first."""
        sql = "SELECT * FROM games ORDER BY number DESC LIMIT ? OFFSET ?"
        return [_game(row) for row in self.query(sql, limit, offset)]

    def forks(self, game_id: str) -> list[GameRow]:
        return [
            _game(row) for row in self.query("SELECT * FROM games WHERE parent_id = ?", game_id)
        ]

    def summary(self, game_id: str) -> Summary:
        game = self.game(game_id)
        made = [row.decision for row in self.decisions(game.id)]
        return Summary(
            game.id,
            game.winner,
            game.rounds,
            decisions=sum(decision.model is not None for decision in made),
            model_calls=sum(decision.model_calls for decision in made),
            fallbacks=sum(decision.source == "fallback" for decision in made),
        )

    @contextmanager
    def playing(self, game_id: str, patience: float = 1) -> Iterator[None]:
        """Be the only one to play a game. The system frees the lock if the process is killed."""
        try:
            lock = FileLock(self._lock_path(game_id), timeout=patience, thread_local=False)
            lock.acquire()
        except Timeout:
            raise InUse(f"{game_id} is being played. Stop it there first.") from None
        except OSError as error:
            folder = self._lock_path(game_id).parent
            raise RecordError(f"Can't write to {folder}: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()

    def status(self, game: GameRow) -> str:
        """One of finished, running and stopped."""
        if game.winner is not None:
            return "finished"
        try:
            with self.playing(game.id, patience=0):
                return "stopped"
        except InUse:
            return "running"

    def forget_lock(self, game_id: str) -> None:
        """For a finished or deleted game only, which nobody will play again."""
        with suppress(OSError):
            self._lock_path(game_id).unlink()

    def _lock_path(self, game_id: str) -> Path:
        return self.folder / "locks" / game_id

    # What happened in them

    def add_events(self, game_id: str, rows: Iterable[EventRow]) -> None:
        self.write(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (game_id, r.seq, r.step, e.type, _dump(e.audience), _dump(e.data), r.text)
                for r in rows
                for e in [r.event]
            ],
        )
        self.on_change(game_id)

    def events(self, game_id: str, start: int = 0) -> list[EventRow]:
        sql = "SELECT * FROM events WHERE game_id = ? AND seq >= ? ORDER BY seq"
        return [_event(row) for row in self.query(sql, game_id, start)]

    def add_decisions(self, game_id: str, rows: Iterable[DecisionRow]) -> None:
        self.write(
            "INSERT INTO decisions VALUES (?, ?, ?, ?)",
            [
                (game_id, r.step, r.decision.seat, DECISION.dump_json(r.decision).decode())
                for r in rows
            ],
        )
        self.on_change(game_id)

    def decisions(self, game_id: str, first_step: int = 0) -> list[DecisionRow]:
        sql = "SELECT * FROM decisions WHERE game_id = ? AND step >= ? ORDER BY 2, length(seat), 3"
        return [_decision(row) for row in self.query(sql, game_id, first_step)]

    def put_spans(self, spans: Iterable[SpanRow]) -> None:
        sql = "INSERT OR REPLACE INTO spans VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        spans = list(spans)
        self.write(sql, map(_span_values, spans))
        for game_id in {span.game_id for span in spans}:
            self.on_change(game_id)

    def spans(self, game_id: str, after: int = 0, *, content: bool = False) -> list[SpanRow]:
        """The spans that have started or ended since the revision `after`."""
        columns = "*" if content else _SPAN_COLUMNS
        sql = f"SELECT {columns} FROM spans WHERE game_id = ? AND revision > ? ORDER BY revision"
        return [_span(row) for row in self.query(sql, game_id, after)]

    def span(self, span_id: str) -> SpanRow | None:
        """One span, with its prompt and reply."""
        return next(map(_span, self.query("SELECT * FROM spans WHERE id = ?", span_id)), None)


def _unreadable(error: Exception) -> RecordError:
    said = "invalid data" if isinstance(error, ValueError) else error
    return RecordError(f"Can't read the record ({said}). If it is damaged, move it aside.")


@contextmanager
def _decoding() -> Iterator[None]:
    """SQLite doesn't notice damage within a value."""
    try:
        yield
    except (ValueError, TypeError, zlib.error) as error:
        raise _unreadable(error) from None


@_decoding()
def _decision(row: sqlite3.Row) -> DecisionRow:
    return DecisionRow(row["step"], DECISION.validate_json(row["decision"]))


def _dump(value: Any) -> str:
    return to_json(value).decode()


@_decoding()
def _game(row: sqlite3.Row) -> GameRow:
    columns: dict[str, Any] = dict(row) | {"setup": Setup.model_validate_json(row["setup"])}
    del columns["number"]
    return GameRow(**columns)


@_decoding()
def _event(row: sqlite3.Row) -> EventRow:
    audience = json.loads(row["audience"])
    event = Event(row["type"], ALL if audience == ALL else tuple(audience), json.loads(row["data"]))
    return EventRow(row["seq"], row["step"], event, row["text"])


def _span_values(span: SpanRow) -> tuple[Any, ...]:
    light = {name: value for name, value in span.attributes.items() if name not in CONTENT}
    heavy = {name: span.attributes[name] for name in CONTENT if name in span.attributes}
    content = zlib.compress(to_json(heavy), 1) if heavy else None
    head = (span.id, span.game_id, span.parent_id, span.name, span.start_ns, span.end_ns)
    return *head, span.error, _dump(light), content


@_decoding()
def _span(row: sqlite3.Row) -> SpanRow:
    columns = dict(row)
    content = columns.pop("content", None)
    heavy = json.loads(zlib.decompress(content)) if content else {}
    return SpanRow(**columns | {"attributes": json.loads(row["attributes"]) | heavy})
