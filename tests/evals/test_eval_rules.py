import json
from math import comb
from pathlib import Path

import pytest

from wolfagents.intervals import wilson
from wolfagents_evals.report import THRESHOLDS
from wolfagents_evals.rules.cases import RecordedGame
from wolfagents_evals.rules.recorded import first_difference
from wolfagents_evals.rules.suite import CONFIDENCE
from wolfagents_evals.rules.win_rates import EXACT

RECORDED = Path(__file__).with_name("recorded.jsonl")


def game(number=0):
    return json.loads(RECORDED.read_text("utf-8").splitlines()[number])


def difference(record):
    return first_difference(RecordedGame.model_validate(record))


def test_recorded_games_pass_unless_the_rules_are_sabotaged(wolfagents_cli):
    for flags, expected in [((), (0, 2, 0)), (("--guard-off",), (1, 0, 2))]:
        done = wolfagents_cli("eval", "rules", "--cases", RECORDED, "--json", *flags)
        report = json.loads(done.stdout)
        assert (done.returncode, report["passed"], report["failed"]) == expected


@pytest.mark.parametrize(
    ("round", "part", "change", "said"),
    [
        (0, "night", {"deaths": ["P3"]}, "night 1: deaths: the record has P3, the engine nobody"),
        (1, "night", {"deaths": ["P3"]}, "night 2: deaths: the record has P3, the engine P2, P3"),
        (0, "day", {"exiled": "P3"}, "day 1: exiled: the record has P3, the engine P1"),
        (0, "day", {"runoff": {}}, "day 1: exiled: the record has P1, the engine nobody"),
        (1, "night", {"kill": "P1"}, "night 2: P4's move 'kill P1' isn't legal"),
        (1, "night", {"heal": "P3"}, "night 2: P5's move 'use_potion heal P3' isn't legal"),
        (0, "night", {"poison": "P2"}, "night 1: the record has poison = P2"),
        (0, "day", {"runoff": {"P1": "P3"}}, "day 1: the record has runoff.P1 = P3"),
        (1, "day", {"self_destruct": "P6"}, "day 2: the record has self_destruct = P6"),
        (1, "day", {"votes": {"P1": "P5"}}, "day 2: the record has "),
    ],
)
def test_the_first_difference_is_named(round, part, change, said):
    record = game()
    record["rounds"][round][part] |= change
    assert difference(record).startswith(said)


def test_the_winner_and_the_last_round_must_match():
    rounds = game()["rounds"]
    assert difference(game() | {"winner": "werewolves"}).startswith("the end: winner")
    assert "the engine goes on to night 2" in difference(game() | {"rounds": rounds[:1]})
    assert "the engine goes on to night 1" in difference(game() | {"rounds": []})
    assert "night 3: the record goes on" in difference(game() | {"rounds": [*rounds, rounds[1]]})
    no_day = [rounds[0], rounds[1] | {"day": None}]
    assert "day 2: the record has no day" in difference(game() | {"rounds": no_day})
    extra_day = [game(1)["rounds"][0] | {"day": {}}]
    assert "day 1: the record goes on" in difference(game(1) | {"rounds": extra_day})


def test_an_absent_move_is_a_pass():
    record = game()
    del record["rounds"][0]["day"]["votes"]["P7"], record["rounds"][1]["night"]["check"]
    assert difference(record) is None


def test_win_rates_pass_unless_the_rules_are_sabotaged(wolfagents_cli):
    assert wolfagents_cli("eval", "rules", "--games", 100).returncode == 0
    assert wolfagents_cli("eval", "rules", "--games", 60, "--guard-off").returncode == 1


def test_a_correct_engine_rarely_fails_by_chance():
    n, chance = THRESHOLDS["rules"]["games"], 0
    for p in EXACT.values():
        intervals = ((wins, *wilson(wins, n, CONFIDENCE)) for wins in range(n + 1))
        inside = [wins for wins, low, high in intervals if low <= p <= high]
        win, loss = p.numerator, p.denominator - p.numerator
        chance += 1 - sum(comb(n, k) * win**k * loss ** (n - k) for k in inside) / p.denominator**n
    assert 0 < chance < THRESHOLDS["rules"]["false_alarms"]


def test_wilson_matches_published_values():
    # Newcombe (1998), Statistics in Medicine 17, table II.
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert wilson(0, 0) == (0, 1)
