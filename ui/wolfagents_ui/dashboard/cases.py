"""The decisions that were kept as cases in the page: one file, beside the record."""

import json
import threading
from pathlib import Path

from wolfagents.store import Store
from wolfagents_ui.files import write_whole

_editing = threading.Lock()


def file_of(store: Store) -> Path:
    return store.folder / "cases.jsonl"


def lines(store: Store) -> list[str]:
    """As text, so that whatever the user has written in the file by hand is kept as it is."""
    file = file_of(store)
    text = file.read_text("utf-8-sig", errors="surrogateescape") if file.is_file() else ""
    return [line for line in text.split("\n") if line.strip()]


def id_of(line: str) -> str | None:
    try:
        return str(json.loads(line)["id"])
    except (ValueError, LookupError, TypeError):
        return None


def put(store: Store, case_id: str, line: str | None) -> int:
    """In place of any case with that id; None removes it. Returns how many there are now."""
    with _editing:
        kept = [old for old in lines(store) if id_of(old) != case_id] + ([line] if line else [])
        text = "".join(f"{each}\n" for each in kept)
        write_whole(file_of(store), text.encode(errors="surrogateescape"))
    return len(kept)
