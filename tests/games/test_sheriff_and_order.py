from random import Random

import pytest
from tables import Village, play_randomly, replay, rules

from wolfagents.engine.asks import Move
from wolfagents.engine.table import Table

NINE = "werewolf werewolf werewolf seer witch hunter villager villager villager"


def election(standing, *ballots, withdrawing=(), kill="P9", **options):
    """Each ballot is {voter: candidate}. Stops at the first ask after the election."""
    table, ballots = Village(NINE, sheriff=True, **options).night(kill), list(ballots)

    def orders(ask):
        if ask.prompt == "stand":
            return Move("stand" if ask.seat in standing else "stay_out", {})
        if ask.prompt == "withdraw":
            return Move("withdraw" if ask.seat in withdrawing else "stand", {})
        return {"target": ballot.get(ask.seat)} if ask.prompt == "elect" else None

    while not table.said("dawn"):
        ballot = ballots.pop(0) if table.asks[0].prompt == "elect" else {}
        table.answer(orders)
    return table


def sheriff(table):
    return next((elected["seat"] for elected in table.said("sheriff_elected")), None)


def test_twelve_seats_have_a_sheriff_unless_told_otherwise():
    assert [rules(board=board).options.sheriff for board in ("six", "nine", "Twelve")] == [0, 0, 1]
    assert not rules(board="twelve", sheriff=False).options.sheriff


def test_those_who_never_stood_vote_and_the_nights_dead_are_among_them():
    table = election({"P1", "P4", "P5"}, {"P9": "P4"}, withdrawing={"P5"})
    assert table.was_asked("campaign") == ["P1", "P4", "P5"]
    assert table.was_asked("elect") == ["P2", "P3", "P6", "P7", "P8", "P9"]
    assert (sheriff(table), table.view("P2").cards["P4"].facts) == ("P4", {"badge": "sheriff"})


TIE = {"P2": "P1", "P3": "P4"}


@pytest.mark.parametrize(
    ("standing", "ballots", "withdrawing", "winner"),
    [
        ((), [], (), None),
        (("P4",), [], (), "P4"),
        (("P1", "P4"), [], ("P1",), "P4"),
        (("P1", "P4"), [], ("P1", "P4"), None),
        (("P1", "P4"), [{}], (), None),
        (("P1", "P4"), [TIE, {"P2": "P1"}], (), "P1"),
        (("P1", "P4"), [TIE, TIE], (), None),
        ([f"P{n}" for n in range(1, 10)], [], (), None),
    ],
)
def test_how_an_election_ends(standing, ballots, withdrawing, winner):
    assert sheriff(election(standing, *ballots, withdrawing=withdrawing)) == winner


def test_the_victim_is_a_secret_during_the_election():
    table = Village(NINE, sheriff=True).night("P9")
    assert table.game.secrets(table.view("P1")).unannounced == "P9"


@pytest.mark.parametrize(("first", "order"), [("P2", "23456781"), ("P8", "87654321")])
def test_the_sheriff_sets_the_direction_and_speaks_last(first, order):
    table = election({"P1"}).until("open_talk")
    assert table.asks[0].targets == ["P2", "P8"]
    table.answer(lambda ask: {"target": first})
    assert table.until("vote").was_asked("speak") == [f"P{n}" for n in order]


def test_the_sheriffs_vote_breaks_a_tie_but_loses_to_two():
    assert election({"P4"}).day({"P4": "P1", "P1": "P7"}).dead["P1"] == "exiled"
    assert election({"P4"}).day({"P4": "P1", "P1": "P7", "P2": "P7"}).dead["P7"] == "exiled"


@pytest.mark.parametrize("heir", ["P4", None])
def test_a_dead_sheriff_hands_the_badge_on_or_tears_it_up(heir):
    table = election({"P9"})
    assert (table.asks[0].seat, table.asks[0].prompt) == ("P9", "pass_badge")
    table.answer(lambda ask: {"target": heir})
    assert table.until("vote").was_asked("open_talk") == ([heir] if heir else [])


def test_the_opener_is_drawn_by_lot_and_moves_on_each_day():
    openers = set()
    for seed in range(40):
        table = Village(NINE, seed=seed, speaking_order="rotating").night("P9", heal=True).day()
        first, second = (each["order"] for each in table.night("P9").said("speaking_order"))
        assert table.was_asked("speak") == first
        assert second[0] == next(seat for seat in first[1:] if seat != "P9")
        openers.add(first[0])
    assert len(openers) == 9


def by_bids(table, urgency, text=""):
    while table.asks[0].prompt != "vote":
        table.answer(
            lambda ask: {"urgency": urgency(ask.seat)} if ask.prompt == "bid" else {"text": text}
        )
    return table.was_asked("speak")


def test_the_highest_bid_speaks_but_never_twice_running():
    table = Village(speaking_order="bids").night("P5", heal=True)
    assert by_bids(table, lambda seat: {"P3": 4, "P6": 2}.get(seat, 0)) == ["P3", "P6"] * 3
    assert not table.view("P1").all("bids")


def test_a_tied_bid_favours_whoever_was_named():
    for seed in range(5):
        table = Village(speaking_order="bids", seed=seed, names="Ada,Bo").night("P5", heal=True)
        assert by_bids(table, lambda seat: 4 * (seat == "P3"), "Well, Bo?") == ["P3", "P2"] * 3


def test_with_bids_the_sheriff_still_closes():
    spoke = by_bids(election({"P4"}, speaking_order="bids"), lambda seat: 4 * (seat == "P4"))
    assert (len(spoke), spoke[-1]) == (8, "P4")
    assert spoke[-2] != "P4"


@pytest.mark.parametrize("order", ["rotating", "bids"])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_random_games_end_and_replay_and_the_offline_model_has_an_answer(order, lang):
    game = rules(lang=lang, board="nine", self_destruct=True, sheriff=True, speaking_order=order)
    for seed in range(3):
        played, batches = play_randomly(game, seed)
        assert replay(game, seed, batches).events == played.events
        assert all(game.texts.event(event) for event in played.events)
        table = Table(game, seed)
        for batch in batches:
            ask = table.asks[-1]
            assert ask.forced or ask.allows(game.offline(table.view(ask.seat), ask, Random(0)).move)
            table.apply(batch)
