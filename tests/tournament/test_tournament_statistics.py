"""The statistics, on simulated players whose strength is known."""

import json
import subprocess
import sys
from collections import Counter
from math import exp, log
from random import Random

import pytest

from wolfagents.engine.asks import Move
from wolfagents.engine.decisions import Decision, Intervention
from wolfagents.intervals import wilson
from wolfagents.match.seating import create
from wolfagents.settings import Config
from wolfagents.store.record import Store
from wolfagents.store.rows import DecisionRow
from wolfagents.tournament import figures, report, stored, tally
from wolfagents.tournament.rates import rate
from wolfagents.tournament.ratings import Fit
from wolfagents.tournament.schedule import Held, draw_up
from wolfagents_evals.bench.offline import play_out
from wolfagents_ui.standings import standings_texts, verdicts


@pytest.fixture
def store():
    with Store() as store:
        yield store


def reported(store, entrants, games, won, held=None):
    """The report of a tournament in which `won(fixture)` gives each game's winning side."""
    schedule = draw_up(Config.load(), ["random"], games)
    schedule.models, schedule.held = list("abcd"[:entrants]), held
    tournament_id = stored.add(store, schedule)
    for number in range(games):
        result = tally.GameResult(winner="x", won=won(schedule.fixture(number)), tallies={})
        stored.put_slot(store, tournament_id, stored.Slot(number, str(number), result))
    return report(store, tournament_id)


def of_strength(points, seed):
    """Elo players, on deals that favour the hidden side, some far more than others."""
    rng = Random(seed)

    def won(fixture):
        luck = Random(f"{seed}/{fixture.deal}").gauss(1, 1)
        edge = (points[fixture.hidden] - points[fixture.open]) * log(10) / 400
        return "hidden" if rng.random() < 1 / (1 + exp(-edge - luck)) else "open"

    return won


def test_ratings_find_known_strengths_despite_the_sides_advantage(store):
    standings = reported(store, 3, 3000, of_strength([1350, 1650, 1500], seed=0))
    assert [entrant["name"] for entrant in standings["entrants"]] == ["b", "c", "a"]
    ratings = [entrant["rating"]["value"] for entrant in standings["entrants"]]
    assert ratings == pytest.approx([1650, 1500, 1350], abs=30)
    assert all(pair["told_apart"] for pair in standings["comparisons"])
    assert standings["hidden_win_rate"]["low"] > 0.6


def test_offline_ranks_above_random(store):
    game, players = Config.load().rules(), ["random", "offline"]

    def won(fixture):
        winner, _ = play_out(game, fixture.deal, players[fixture.hidden], players[fixture.open])
        return {"werewolves": "hidden", "village": "open"}.get(winner)

    (pair,) = reported(store, 2, 80, won)["comparisons"]
    assert (pair["first"], pair["told_apart"]) == ("b", True)


def test_intervals_cover_the_truth(store):
    runs = [reported(store, 2, 80, of_strength([100, 0], seed)) for seed in range(100)]
    ratings = [next(e["rating"] for e in run["entrants"] if e["name"] == "a") for run in runs]
    assert sum(rating["low"] < 1550 < rating["high"] for rating in ratings) >= 90


def test_equal_players_are_seldom_told_apart(store):
    runs = [reported(store, 3, 90, of_strength([0, 0, 0], seed)) for seed in range(100)]
    assert sum(any(pair["told_apart"] for pair in run["comparisons"]) for run in runs) <= 5


def test_equals_are_called_different_under_one_time_in_twenty_however_often_one_looks():
    """Exactly: the chance of every record that equals can reach, with a look after each deal."""

    def apart(won, lost):
        return Fit(2, [(0, 1)] * won + [(1, 0)] * lost, swapped=True).all_apart()

    open_records, called, lead = {0: 1.0}, 0.0, 1  # by the first's lead; the least that counts
    for deals in range(1, 201):
        reached = Counter()
        for ahead, chance in open_records.items():
            reached.update({ahead - 1: chance / 2, ahead + 1: chance / 2})
        lead = max(lead - 1, deals % 2)
        while lead <= deals and not apart((deals + lead) // 2, (deals - lead) // 2):
            lead += 2
        open_records = {ahead: chance for ahead, chance in reached.items() if abs(ahead) < lead}
        called += sum(chance for ahead, chance in reached.items() if abs(ahead) >= lead)
    assert 0.01 < called < 0.05


def test_an_open_comparison_says_how_many_more_games_would_settle_it(store):
    def first_wins_two_in_three(fixture):
        return "hidden" if (fixture.deal % 3 == 0) == bool(fixture.hidden) else "open"

    (sweep,) = reported(store, 2, 12, lambda f: "open" if f.hidden else "hidden")["comparisons"]
    assert (sweep["deals_won"], sweep["told_apart"], sweep["more_games"]) == (6, False, 2)
    more = reported(store, 2, 60, first_wins_two_in_three)["comparisons"][0]["more_games"]
    for games, settled in ((60 + more * 3 // 4, False), (84 + more, True)):
        assert reported(store, 2, games, first_wins_two_in_three)["settled"] == settled


@pytest.mark.parametrize("side", ["hidden", "open"])
def test_against_a_held_side_ratings_find_known_strengths(store, side):
    won = of_strength([1400, 1600, 1500], seed=0)
    standings = reported(store, 2, 3000, won, Held(side=side, model="offline"))
    assert {game[side] for game in standings["results"]} == {"offline"}
    ratings = {entrant["name"]: entrant["rating"]["value"] for entrant in standings["entrants"]}
    assert ratings == pytest.approx({"a": 1400, "b": 1600}, abs=25)


@pytest.mark.parametrize(
    ("games", "told_apart"), [(2, False), (10, False), (14, True), (400, True)]
)
def test_a_clean_sweep_is_finite_and_counts_once_it_is_long(store, games, told_apart):
    standings = reported(store, 2, games, lambda fixture: "open" if fixture.hidden else "hidden")
    json.dumps(standings, allow_nan=False)
    (pair,) = standings["comparisons"]
    assert (pair["first"], pair["deals_won"], pair["told_apart"]) == ("a", games / 2, told_apart)


@pytest.mark.parametrize("won", ["hidden", None])
def test_split_and_drawn_deals_separate_nobody(store, won):
    standings = reported(store, 2, 40, lambda fixture: won)
    assert [entrant["rating"]["value"] for entrant in standings["entrants"]] == [1500, 1500]
    assert not standings["comparisons"][0]["told_apart"]
    assert standings["draws"] == (0 if won else 40)


def test_whoever_has_played_no_whole_deal_has_no_rating(store):
    standings = reported(store, 3, 3, lambda fixture: "hidden")
    assert [entrant["rating"] is None for entrant in standings["entrants"]] == [False, False, True]
    assert reported(store, 2, 0, None)["hidden_win_rate"] is None
    assert [row.played for row in stored.tournaments(store)] == [0, 3]


@pytest.mark.parametrize("entrants", [2, 3, 5, 6, 9, 32])
def test_every_pair_meets_and_an_early_stop_favours_nobody(entrants):
    schedule = draw_up(Config.load(), ["random"] * entrants, 1)
    played, met = [0] * entrants, set()
    for slot in range(schedule.games_for_all_pairs):
        fixture = schedule.fixture(slot)
        met.add((fixture.hidden, fixture.open))
        played[fixture.hidden] += 1
        assert max(played) - min(played) <= 2
        assert slot < entrants or min(played) > 0
    assert len(met) == entrants * (entrants - 1)


def test_among_many_entrants_only_the_gaps_that_show_are_spelled_out(store):
    standings = reported(store, 4, 600, of_strength([600, 0, 0, 0], seed=0))
    first, rest = verdicts(standings_texts("en"), standings)
    assert first.startswith("a is stronger than ") and {"b", "c", "d"} <= set(first[19:])
    assert rest == "No other two entrants can be told apart."


def test_games_that_always_agree_count_as_one_per_deal():
    paired = rate([(2, 2), (0, 2)] * 25)
    assert (paired["low"], paired["high"]) == pytest.approx(wilson(25, 50))


def test_a_rate_covers_the_truth_when_a_deals_trials_go_together():
    rng, covered = Random(0), 0
    for _ in range(400):
        chances = (rng.choice([0.1, 0.7]) for _ in range(20))
        found = rate((sum(rng.random() < chance for _ in range(8)), 8) for chance in chances)
        covered += found["low"] < 0.4 < found["high"]
    assert 0.93 <= covered / 400 <= 0.99


def test_figures_of_a_game_worked_by_hand(store):
    game_id = create(store, Config.load(seed=1))
    store.update_game(game_id, winner="village")
    seats = store.game(game_id).setup.seats
    wolf, partner, me, friend, *_ = sorted(seats, key=lambda seat: seats[seat].role != "werewolf")

    def vote(seat, target, source="model", *said, beliefs=None):
        said = [Intervention(mode, cause, "asked_again") for mode, cause in said]
        move = Move("vote", {"target": target})
        return Decision(seat, move, source, beliefs=beliefs, interventions=said, model="m")

    made = [
        vote(me, wolf, beliefs={me: 0.0, wolf: 1.0, partner: 0.5, friend: 0.5}),
        vote(me, friend, "model", ("illegal", "bad_choice")),
        vote(me, None, "model", ("leak", "scaffolding"), ("leak", "judge_failed")),
        vote(me, wolf, "fallback", ("timeout", "timed_out")),
        vote(wolf, partner, beliefs={me: 0.9}),
    ]
    store.add_decisions(game_id, [DecisionRow(*row) for row in enumerate(made)])
    result = tally.result(store, game_id)
    found = figures.play([figures.total(result.tallies.values())])
    assert result.won == "open"
    assert (found["vote_accuracy"]["count"], found["vote_accuracy"]["total"]) == (1, 2)
    assert (found["valid_first_try"]["count"], found["valid_first_try"]["total"]) == (2, 5)
    assert (found["abstentions"], found["leaks_blocked"], found["fallbacks"]) == (1, 1, 1)
    assert found["brier"] == pytest.approx(0.5 / 3)
    assert [(b["low"], b["count"], b["observed"]) for b in found["calibration"]] == [
        (0.5, 2, 0.5),
        (0.9, 1, 1.0),
    ]


def test_a_report_loads_neither_the_sdk_nor_gradio():
    code = "import sys, wolfagents.tournament; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "wolfagents.tournament.ratings" in loaded and not {"agents", "gradio"} & set(loaded)


def test_a_single_game_loads_no_scipy():
    code = "import sys, wolfagents; wolfagents.play(seed=1); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "wolfagents.lab.rows" in loaded and "scipy" not in loaded
