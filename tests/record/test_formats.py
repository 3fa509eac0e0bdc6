"""What any release stored must open, whole, in this one. Never regenerate these files."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wolfagents.match.replay import fork
from wolfagents.store.database import FORMAT
from wolfagents.store.record import Store


@pytest.fixture(params=range(1, FORMAT + 1))
def stored_texts(request, home):
    """Lays down an old record, and gives each game's lines as that release stored them."""
    home.mkdir()
    dump = Path(__file__).parent / "formats" / f"{request.param}.sql"
    with closing(sqlite3.connect(home / "games.sqlite3")) as db:
        db.executescript(dump.read_text(encoding="utf-8"))
        texts = {}
        for game_id, text in db.execute("SELECT game_id, text FROM events ORDER BY seq"):
            texts.setdefault(game_id, []).append(text)
    return texts


def test_old_games_are_shown_and_played_on(stored_texts, wolfagents_cli):
    assert len(stored_texts) == 4
    for game_id, texts in stored_texts.items():
        for command in ("show", "resume"):
            *events, summary = map(
                json.loads, wolfagents_cli(command, game_id, "--json").stdout.splitlines()
            )
            assert [event["text"] for event in events][: len(texts)] == texts
        assert summary["winner"]


def test_an_old_game_is_exported_and_forked(stored_texts, wolfagents_cli, tmp_path):
    assert wolfagents_cli("export", "finished", "--output", "old.jsonl").returncode == 0
    assert "wolfagents.request" in (tmp_path / "old.jsonl").read_text(encoding="utf-8")
    with Store() as store:
        last = store.decisions("finished")[-1]
        assert (
            store.game(fork(store, "finished", last.step, last.decision.seat)).parent_id
            == "finished"
        )
