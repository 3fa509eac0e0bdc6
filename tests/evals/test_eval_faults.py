"""Each check of the suite is shown to fail when the library breaks that promise."""

import asyncio
import json

import pytest
from mock_llm import error, reply, valid

from wolfagents.agent.turn import Turn
from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.texts import LANGS
from wolfagents.games.registry import GAMES
from wolfagents.models import FaultyModel
from wolfagents.servers import deadline
from wolfagents.settings import Config
from wolfagents.testing.sandbox import on_virtual_clock
from wolfagents_evals import seeded
from wolfagents_evals.faults import suite
from wolfagents_evals.report import THRESHOLDS
from wolfagents_evals.variety import varied


@pytest.fixture
def failing(monkeypatch):
    """The checks that fail in one short game with a fault in most calls."""
    board = {"werewolf": 1, "witch": 1, "villager": 3}
    config = Config.load(seed=1, board=board, options={"round_limit": 1})
    monkeypatch.setattr(seeded, "varied", lambda seed: config)
    monkeypatch.setattr(suite, "_RATES", {0.8: 1})
    return lambda: [check.name for check in suite.run(1, 1, False).checks if not check.ok]


def test_seeds_cover_every_game_and_language():
    configs = [varied(seed) for seed in range(2 * (len(GAMES) + 1))]
    assert {(c.game, c.lang) for c in configs} == {(g, lang) for g in GAMES for lang in LANGS}
    assert varied(3) == varied(3)


def test_with_the_guard_off_it_fails_and_the_command_repeats_it(wolfagents_cli, monkeypatch):
    monkeypatch.setattr(suite, "_RATES", {1.0: 1})

    def leaks(*args):
        done = wolfagents_cli(*args, "--json")
        assert done.returncode == 1
        checks = json.loads(done.stdout)["checks"]
        return next(check["failures"] for check in checks if "leak" in check["name"])

    failure = leaks("eval", "faults", "--games", 2, "--guard-off")[-1]
    assert leaks(*failure.split("Repeat it: wolfagents ")[1].split()) == [failure]


def test_the_library_as_it_is_passes(failing):
    assert failing() == []


def test_a_fallback_that_spends_a_power_is_found(failing, monkeypatch):
    monkeypatch.setattr(Ask, "fallback", lambda ask, rng: ask.options[0].draw(rng))
    monkeypatch.setattr(FaultyModel, "respond", lambda model, request: model._fail())
    assert "no fallback spends a power" in failing()


def test_an_illegal_move_is_found(failing, monkeypatch):
    monkeypatch.setattr(Ask, "fallback", lambda ask, rng: Move("vote", {"target": "P99"}))
    monkeypatch.setattr("wolfagents.agent.turn.ATTEMPTS", 1)  # so that a fallback is needed
    assert {"every move is legal", "the game ends"} <= set(failing())


def test_a_turn_without_a_deadline_is_found(failing, monkeypatch):
    async def hang(self, request):
        self.context.exchange.injected = "hang"
        await asyncio.sleep(1000)

    monkeypatch.setattr(FaultyModel, "respond", hang)
    monkeypatch.setattr("wolfagents.models.provider.TRIES", {"timed_out": 6})
    assert failing() == []
    monkeypatch.setattr(deadline, "SILENCE_PER_TURN", 5)
    assert failing() == ["no decision outlasts 4 timeouts"]


def test_an_unlabelled_intervention_is_found(failing, monkeypatch):
    log = Turn.log

    def unlabelled(turn, save):
        log(turn, save)
        save.injected = False

    monkeypatch.setattr(Turn, "log", unlabelled)
    assert failing() == ["every injected fault is labelled"]


def test_an_injector_that_does_nothing_is_found(failing, monkeypatch):
    monkeypatch.setattr(suite, "_RATES", {0: 1})
    monkeypatch.setitem(THRESHOLDS["faults"], "all_modes_from", 1)
    assert failing() == ["every failure mode occurs"]


def test_the_virtual_clock_skips_waits_and_reports_a_stall():
    async def nap():
        await asyncio.sleep(86_400)
        return asyncio.get_running_loop().time()

    assert on_virtual_clock(nap()) == pytest.approx(86_400)
    with pytest.raises(RuntimeError, match="stalled"):
        on_virtual_clock(asyncio.Event().wait())


def test_a_model_is_graded_by_its_own_decisions(wolfagents_cli, llm):
    def graded():
        flags = "--model", "m", "--base-url", llm.url, "--games", 1, "--json"
        return wolfagents_cli("eval", "faults", *flags)

    llm.script = [reply(content="Let me think.")]
    done = graded()
    report = json.loads(done.stdout)
    assert (done.returncode, report["failed"], report["interventions"]) == (0, 0, {"illegal": 1})
    assert report["valid_first_tries"]["count"] == report["passed"] - 1

    def never_votes(request):
        voting = "Call vote" in request["messages"][-1]["content"]
        return reply(content="I pass.") if voting else valid(request)

    llm.answer = never_votes
    done = graded()
    assert done.returncode == 1
    assert list(json.loads(done.stdout)["fallback_causes"]) == ["no_call"]

    llm.answer = error(401, "bad key")
    done = graded()
    assert done.returncode == 2
    assert "resume" not in done.stderr
