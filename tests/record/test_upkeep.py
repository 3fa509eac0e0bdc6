"""Deleting, and what happens when the disk or the record fails."""

import asyncio
import json
import os
from pathlib import Path

import pytest
from mock_llm import call, due, move, reply, valid

import wolfagents
from wolfagents.match.replay import fork
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents.store import Store
from wolfagents_ui import __main__ as entry
from wolfagents_ui import cli
from wolfagents_ui.dashboard.export import html_replay


def rows(store, table):
    return store.query(f"SELECT count(*) FROM {table}")[0][0]


def test_deleting_frees_the_space_and_leaves_forks_whole(wolfagents_cli, home, record):
    game_id = wolfagents.play(seed=5).game_id
    vote = next(row for row in record.decisions(game_id) if row.decision.move.tool == "vote")
    forks = [fork(record, game_id, vote.step, vote.decision.seat) for _ in range(2)]
    asyncio.run(Match(record, forks[0], Servers()).run())
    prompts = html_replay(record, forks[0]).count("wolfagents.request")
    assert wolfagents_cli("delete", game_id, forks[1]).returncode == 0
    assert [game.id for game in record.games()] == forks[:1]
    assert html_replay(record, forks[0]).count("wolfagents.request") == prompts
    size = (home / "games.sqlite3").stat().st_size
    wolfagents_cli("delete", forks[0])
    assert [rows(record, table) for table in ("events", "decisions", "spans")] == [0, 0, 0]
    assert (home / "games.sqlite3").stat().st_size < size / 2


def test_a_tournament_goes_with_its_games_by_id_or_by_age(wolfagents_cli, record):
    line = ["tournament", "--games", 1, "--model", "random", "--json"]
    first, second = (json.loads(wolfagents_cli(*line).stdout) for _ in range(2))
    old, new = (create(record, Config.load()) for _ in range(2))
    assert "1 game(s) and 1 tournament" in wolfagents_cli("delete", first["tournament_id"]).stdout
    record.write("UPDATE tournaments SET created = 0", [()])
    record.update_game(old, created=0)
    wolfagents_cli("delete", "--older-than", 30)
    assert {game.id for game in record.games()} == {new, second["results"][0]["game_id"]}
    record.update_game(second["results"][0]["game_id"], created=0)
    wolfagents_cli("delete", "--older-than", 30)
    assert ([game.id for game in record.games()], rows(record, "tournaments")) == ([new], 0)


def test_nothing_is_deleted_if_one_id_is_unknown_or_being_played(wolfagents_cli, record):
    idle, running = (create(record, Config.load()) for _ in range(2))
    assert wolfagents_cli("delete", idle, "nothing").returncode == 2
    with record.playing(running):
        assert "being played" in wolfagents_cli("delete", idle, running).stderr
    assert wolfagents_cli("delete").returncode == 2
    assert rows(record, "games") == 2


def test_a_failed_export_leaves_the_old_file(wolfagents_cli, monkeypatch):
    def disk_full(rows):
        yield b"half a file"
        raise OSError(28, "No space left on device")

    game_id = wolfagents.play(seed=1).game_id
    Path("game.jsonl").write_text("precious")
    monkeypatch.setattr("wolfagents.lab.tables.as_json_lines", disk_full)
    assert wolfagents_cli("export", game_id, "--output", "game.jsonl", "--rows").returncode == 2
    assert Path("game.jsonl").read_text() == "precious"
    assert sorted(os.listdir()) == ["game.jsonl", "home"]  # noqa: PTH208


def test_a_damaged_record_is_one_line(wolfagents_cli, home):
    game_id = wolfagents.play(seed=1).game_id
    file = home / "games.sqlite3"
    whole = file.read_bytes()
    file.write_bytes(whole[:8192] + b"\xff" * (len(whole) - 8192))
    for line in ("list", f"show {game_id}", f"export {game_id} --output a.jsonl", "play"):
        done = wolfagents_cli(*line.split())
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_an_unwritable_folder_of_locks_is_one_line(wolfagents_cli, home):
    home.mkdir()
    (home / "locks").write_text("a file in its place")
    done = wolfagents_cli("play")
    assert (done.returncode, done.stderr.count("\n"), "locks" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), SystemExit(130)])
def test_ctrl_c_is_one_line(monkeypatch, capsys, stop):
    def interrupted():
        raise stop

    monkeypatch.setattr(cli, "main", interrupted)
    with pytest.raises(SystemExit) as stopped:
        entry.main()
    assert (stopped.value.code, capsys.readouterr().err) == (2, "Stopped.\n")


def test_json_lines_escape_what_a_reader_would_obey(wolfagents_cli, llm):
    words = "Mine\u2028\x9b\u202e."
    checks = reply(call("check_identity", move(target="P1", reasoning=words)))
    llm.answer = lambda request: checks if due(request)[0] == "check_identity" else valid(request)
    printed = wolfagents_cli("play", "--seed", 3, "--model", "m", "--base-url", llm.url, "--json")
    lines = [json.loads(line) for line in printed.stdout.splitlines()]
    wolfagents_cli("export", lines[0]["game_id"], "--output", "game.jsonl")
    assert not set(words[4:7]) & set(printed.stdout + Path("game.jsonl").read_text("utf-8"))
    assert words in [line.get("data", {}).get("reasoning") for line in lines]


def test_the_list_does_not_tell_a_persons_role_by_its_missing_model(wolfagents_cli):
    with Store() as store:
        create(store, Config.load(humans="seer", roles={"seer": {"model": "random"}}))
    assert json.loads(wolfagents_cli("list", "--json").stdout)["models"] == ["offline", "random"]
