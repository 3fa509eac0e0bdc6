"""Opens the SQLite file, and brings an older one up to date."""

import sqlite3
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from wolfagents.errors import RecordError
from wolfagents.store.format_2 import setup_in_format_2

# A released migration is never edited: a change of format is a new file.
MIGRATIONS = sorted((files(__package__) / "migrations").iterdir(), key=lambda file: file.name)
FORMAT = len(MIGRATIONS)


def connect(path: Path) -> sqlite3.Connection:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(path, timeout=30, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        raise RecordError(
            f"Can't open {path} ({error}). Set WOLFAGENTS_HOME to a folder."
        ) from None
    try:
        if _format(db) != FORMAT:
            with FileLock(f"{path}.lock"):
                _migrate(db, path)
        # With a write-ahead log, this survives a killed process without waiting for the disk.
        db.execute("PRAGMA synchronous = NORMAL")
    except (OSError, sqlite3.Error) as error:
        db.close()
        raise RecordError(f"Can't use {path} ({error}). Move it, or set WOLFAGENTS_HOME.") from None
    db.row_factory = sqlite3.Row
    return db


def _format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    found = _format(db)
    if found > FORMAT:
        db.close()
        raise RecordError(
            f"{path} has format {found}, from a newer wolfagents. Upgrade to read it."
        )
    db.execute("PRAGMA auto_vacuum = INCREMENTAL")  # so that deleting a game gives its space back
    db.execute("PRAGMA journal_mode = WAL")
    db.create_function("setup_in_format_2", 1, setup_in_format_2)
    for number, file in enumerate(MIGRATIONS[found:], start=found + 1):
        db.executescript(
            f"BEGIN; {file.read_text('utf-8')}\n; PRAGMA user_version = {number}; COMMIT"
        )
