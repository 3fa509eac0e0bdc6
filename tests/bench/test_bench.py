"""That the benchmark counts rightly. How fast anything is isn't tested."""

import asyncio
import json
from random import Random

import pytest
from typer.testing import CliRunner

from wolfagents import ConfigError
from wolfagents.engine.words import words
from wolfagents_evals.bench import cpu, offline, suite
from wolfagents_evals.bench.replies import speech
from wolfagents_evals.bench.rig import Sizes, set_up
from wolfagents_evals.bench.row import Row
from wolfagents_evals.bench.traffic import Call, reuse, waits
from wolfagents_ui.bench_view import print_rows
from wolfagents_ui.cli import app

SMALL = Sizes(
    prompt_games=1,
    games=1,
    delay=0.001,
    parallel_games=2,
    parallel_delay=0.001,
    rounds=1,
    memory_games=(1, 2),
    offline_games=5,
    timed_offline_games=1,
)


def test_reuse_counts_whole_leading_messages_only():
    prompts = [["ab", "cd"], ["ab", "cde"], ["ab", "cd", "e"], ["z", "cd"]]
    assert reuse(prompts, set()) == (0 + 2 + 4 + 0, 17)


def test_the_tools_go_with_the_first_message():
    body = json.dumps({"messages": ["m", "n"], "temperature": 1, "tools": ["t"]})
    assert Call(0, 0, body).prompt == ['[["t"],"m"]', '"n"']


def test_simultaneous_calls_are_one_wait():
    times = [(0, 1), (0.1, 1.1), (1.2, 2.2), (2.3, 3.3), (2.4, 3.4), (2.4, 3.5)]
    assert waits(Call(*pair, "") for pair in times) == 3


def test_speeches_are_distinct_and_have_sixty_words():
    speeches = {speech(["P1", "P2"], Random(seed)) for seed in range(200)}
    assert len(speeches) == 200
    assert {len(words(said)) for said in speeches} == {60}


def test_the_endpoints_moves_pass_the_guards_and_carry_beliefs():
    with set_up(SMALL) as rig:
        summary = asyncio.run(rig.play(0, seed=1))
        made = [row.decision for row in rig.store.decisions(summary.game_id)]
        assert len(rig.drain()) == summary.model_calls == summary.decisions
    assert not any(decision.interventions for decision in made)
    assert {d.move.tool for d in made if d.beliefs} == {"speak", "vote"}


def test_every_measure_runs_and_prints_outside_the_users_record(home, capsys, monkeypatch):
    monkeypatch.setattr(cpu, "_GAMES_PER_ROUND", 1)
    rows = list(suite.measure(list(suite.MEASURES), SMALL))
    assert {row.name for row in rows} == {*suite.MEASURES, "growth", "thinking"}
    assert not home.exists()
    for lang in ("en", "zh"):
        print_rows(rows, lang)
        shown = capsys.readouterr().out
        assert all(f"{row.name}:" in shown for row in rows)


def test_offline_beats_random_in_the_same_seats():
    for row in offline.strength(30):
        assert row.details["offline"]["value"] > row.details["random"]["value"]


@pytest.mark.parametrize(("value", "status"), [(1.05, 0), (1.06, 1)])
def test_a_miss_sets_the_exit_status(monkeypatch, value, status):
    rows = [Row("calls", value, "at most", 1.05), Row("memory", None, "at most", 500)]
    monkeypatch.setattr(suite, "measure", lambda only, sizes: rows)
    done = CliRunner().invoke(app, ["bench", "--json"])
    assert done.exit_code == json.loads(done.stdout)["failed"] == status


def test_an_unknown_measure_is_refused():
    with pytest.raises(ConfigError, match="use one of"):
        list(suite.measure(["speed"], SMALL))
