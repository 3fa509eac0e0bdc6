import asyncio
import json
import subprocess
import sys
import threading

import pytest
from mock_llm import due, error, valid

import wolfagents
from wolfagents import ConfigError, RecordError
from wolfagents.errors import PlayerError
from wolfagents.match.padding import Padding
from wolfagents.match.replay import fork
from wolfagents.match.runner import Match
from wolfagents.servers import Servers
from wolfagents.settings import Route


def play_on(record, game_id):
    async def run():
        async with Servers() as servers:
            return await Match(record, game_id, servers).run()

    return asyncio.run(run())


def texts(record, game_id):
    return [row.text for row in record.events(game_id)]


def test_after_a_kill_nothing_shown_is_lost_and_only_open_asks_are_put_again(
    llm, record, wolfagents_cli
):
    whole = wolfagents.play(seed=3, model="m", base_url=llm.url)
    llm.requests.clear()
    stuck = threading.Event()

    def one_vote_hangs(request):
        if due(request)[0] == "vote" and "You are P5." in str(request):
            stuck.set()
            return llm.hang(request)
        return valid(request)

    llm.answer = one_vote_hangs
    command = ["play", "--json", "--seed", "3", "--model", "m", "--base-url", llm.url]
    with subprocess.Popen(
        [sys.executable, "-m", "wolfagents_ui", *command], stdout=subprocess.PIPE, text=True
    ) as game:
        first = game.stdout.readline()
        game_id = json.loads(first)["game_id"]
        assert stuck.wait(60)
        while sum(row.decision.move.tool == "vote" for row in record.decisions(game_id)) < 4:
            assert game.poll() is None
        assert record.status(record.game(game_id)) == "running"
        assert "being played" in wolfagents_cli("resume", game_id).stderr
        game.kill()
        shown = first + game.stdout.read()
    assert record.status(record.game(game_id)) == "stopped"

    llm.answer = valid
    resumed = wolfagents_cli("resume", game_id, "--json")
    assert resumed.stdout.startswith(shown)
    assert texts(record, game_id) == texts(record, whole.game_id)
    assert len(llm.requests) == whole.model_calls + 1
    spans = record.spans(game_id)
    assert [span.name for span in spans if span.parent_id is None] == ["game werewolf"]
    assert all(span.end_ns for span in spans)
    assert {span.error for span in spans if span.name == "execute_tool vote"} == {None}
    assert "invoke_agent P5" in {span.name for span in spans if span.error == "interrupted"}


def test_a_game_stopped_by_its_endpoint_goes_on_with_another_model(
    llm, record, wolfagents_cli, monkeypatch
):
    monkeypatch.setattr("wolfagents.models.provider.FIRST_PAUSE", 0.001)
    llm.answer = lambda request: error(500, "down") if "Day 1" in str(request) else valid(request)
    stopped = wolfagents_cli("play", "--seed", 3, "--model", "m", "--base-url", llm.url)
    (game,) = record.games()
    assert (stopped.returncode, game.winner, record.summary(game.id).fallbacks) == (2, None, 2)
    assert stopped.stderr.endswith(f"wolfagents resume {game.id}\n")
    assert wolfagents_cli("resume", game.id, "--model", "offline").returncode == 0
    assert {row.decision.model for row in record.decisions(game.id)} == {"m", "offline", None}
    assert record.game(game.id).error is None


def first_vote(record, game_id):
    return next(row for row in record.decisions(game_id) if row.decision.move.tool == "vote")


def test_a_fork_with_no_change_is_the_same_game(record):
    game_id = wolfagents.play(seed=5).game_id
    vote = first_vote(record, game_id)
    copy = fork(record, game_id, vote.step, vote.decision.seat)
    play_on(record, copy)
    assert texts(record, copy) == texts(record, game_id)
    assert [game.id for game in record.forks(game_id)] == [copy]


def test_a_fork_takes_a_move_and_another_model(record):
    game_id = wolfagents.play(seed=5).game_id
    before, vote = texts(record, game_id), first_vote(record, game_id)
    seat = vote.decision.seat
    other = fork(
        record,
        game_id,
        vote.step,
        seat,
        move=("vote", {"target": None}),
        route=Route(model="random"),
    )
    play_on(record, other)
    assert f"{seat} abstains" in next(
        text for text in texts(record, other) if text.startswith("Votes")
    )
    assert record.game(other).setup.models == ["offline", "random"]
    assert texts(record, game_id) == before
    with pytest.raises(ConfigError, match="other than yourself"):
        fork(record, game_id, vote.step, seat, move=("vote", {"target": seat}))
    with pytest.raises(ConfigError, match="no decision"):
        fork(record, game_id, 999, seat)


def test_a_record_from_a_newer_version_is_refused_untouched(record):
    record.query("PRAGMA user_version = 99")
    with pytest.raises(RecordError, match="newer wolfagents"):
        wolfagents.play()
    assert record.games() == []


def test_a_move_that_was_stopped_before_it_was_stored_is_traced_as_interrupted(record, monkeypatch):
    async def stop(*_, **__):
        raise PlayerError("stopped")

    monkeypatch.setattr(Padding, "after_turn", stop)
    with pytest.raises(PlayerError) as stopped:
        wolfagents.play(seed=3)
    game_id = stopped.value.game_id
    calls = [span for span in record.spans(game_id) if span.name == "execute_tool negotiate"]
    assert not record.decisions(game_id)
    assert {(span.error, span.end_ns is None) for span in calls} == {("interrupted", False)}
