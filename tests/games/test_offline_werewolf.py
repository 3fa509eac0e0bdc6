from itertools import combinations
from math import prod
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import Village, rules

from wolfagents.engine.decisions import Decision
from wolfagents.engine.table import Table
from wolfagents.games.werewolf.offline.odds import wolf_weights
from wolfagents.guardrails.leaks import find_leak
from wolfagents_evals.bench import hearing, sense

weight = st.floats(0.01, 10)


@given(
    st.lists(st.tuples(weight, weight), min_size=5, max_size=8),
    st.integers(1, 3),
    st.integers(0, 2),
)
def test_the_odds_equal_those_from_listing_every_deal(pairs, wolves, deaths):
    weights = {f"P{n}": pair for n, pair in enumerate(pairs)}
    alive = list(weights)[deaths:]
    deals = {
        deal: prod(pair[seat in deal] for seat, pair in weights.items())
        for deal in combinations(weights, wolves)
        if 1 <= len(set(deal) & set(alive)) <= 2
    }
    total, by_seat = wolf_weights(weights, alive, wolves, most_alive=2)
    assert total == pytest.approx(sum(deals.values()))
    assert by_seat == pytest.approx(
        {s: sum(w for d, w in deals.items() if s in d) for s in weights}
    )


def suspicion_after(speech, lang="en"):
    """How much the villager P6 suspects P2 once P3 has spoken, and the rest have said nothing."""
    table = Village(lang=lang, names="Ada,Bo").night("P5", heal=True)
    while table.asks[0].seat != "P6":
        table.answer(lambda ask: speech if ask.seat == "P3" else None)
    return table.game.offline(table.view("P6"), table.asks[0], Random(0)).beliefs["P2"]


@pytest.mark.parametrize(
    ("lang", "speech"),
    [
        ("en", {"text": "Trust me.", "claim": "seer", "checked_wolf": "P2"}),
        ("en", {"text": "Seer here. Last night I looked at P2 and saw a werewolf"}),
        ("en", {"text": "I'm the seer, P2 is a wolf"}),
        ("en", {"text": "i am the seer. i checked player 2 and they are a werewolf!"}),
        ("en", {"text": "Seer here: Bo came back wolf."}),
        ("zh", {"text": "我是预言家，2号是狼人。"}),
        ("zh", {"text": "我跳预言家，昨晚查杀二号"}),
    ],
)
def test_it_believes_an_unopposed_seer(lang, speech):
    assert suspicion_after(speech, lang) > 0.65


@pytest.mark.parametrize(
    ("lang", "text"),
    [("en", "I'm the seer and P2 is not a wolf."), ("zh", "我是预言家，P2 不是狼。")],
)
def test_it_hears_a_clear(lang, text):
    assert suspicion_after({"text": text}, lang) < 0.2


@pytest.mark.parametrize(
    "text", ["If I'm the seer, P2 is a wolf.", "I'm not the seer.", "I don't suspect P2."]
)
def test_it_takes_no_claim_from_a_supposition_or_denial(text):
    assert suspicion_after({"text": text}) == suspicion_after({"text": "Hello."}) == 0.4


@pytest.mark.parametrize(
    "speech", [{"text": "I suspect P2."}, {"text": "Hm.", "claim": "seer", "accusation": "P2"}]
)
def test_an_accusation_counts_for_a_little_and_is_no_check(speech):
    assert 0.4 < suspicion_after(speech) < 0.6


def test_what_a_person_says_was_misheard_is_not_heard():
    said = {"text": "I'm the seer, P2 is a wolf", "misheard": ["claim", "checked_wolf"]}
    assert suspicion_after(said) == 0.4


def test_it_still_hears_the_wordings_that_it_was_tuned_on():
    verdicts = [wording.verdict() for wording in hearing.load()]
    assert verdicts.count("understood") > 0.97 * len(verdicts)
    assert verdicts.count("reversed") < 0.005 * len(verdicts)


@pytest.mark.parametrize(("board", "games", "lang"), [("six", 30, "en"), ("nine", 15, "zh")])
def test_its_games_make_sense(board, games, lang):
    rates = {name: fmean(cases) for name, cases in sense.rates(board, games, lang).items()}
    assert 0.03 < rates.pop("a decision looks something up") < 0.15
    assert 0.2 < rates.pop("a decision notes a plan") < 0.6
    assert 0.2 < rates.pop("the village wins") < 0.8
    always = {name for name, rate in rates.items() if rate}
    assert {rates[name] for name in always} == {1}
    assert always == {
        "a runoff speech is against a tied seat",
        "a speaker answers whoever just accused it",
        "the day's first speech names the dead seers",
    }


def test_wolves_follow_a_teammates_plan():
    table = Village()
    plan = {"target": "P5", "cover": "seer", "push": "P6"}
    table.answer(lambda ask: {"P1": plan, "P2": {"target": "P5"}}.get(ask.seat))
    table.night("P5", heal=True)
    played = table.game.offline(table.view("P1"), table.asks[0], Random(0))
    assert (played.move.args["claim"], played.agenda.goal) == ("seer", "Steer the vote onto P6")


def play(game, seed, reasoners):
    table, rng = Table(game, seed), Random(seed)
    while table.asks:
        decisions = {}
        for ask in table.asks:
            decisions[ask.seat] = Decision(ask.seat, ask.random_move(rng), "forced")
            if game.side(table.roles[ask.seat]) in reasoners and not ask.forced:
                plan = game.offline(table.view(ask.seat), ask, rng)
                decisions[ask.seat] = Decision(ask.seat, plan.move, "model", plan.reasoning, 0.5)
        table.apply(decisions)
    return table


@pytest.mark.parametrize("side", ["village", "werewolves"])
def test_it_wins_more_than_a_random_player(side):
    def wins(reasoners):
        return sum(play(rules(), seed, reasoners).ending.winner == side for seed in range(80))

    assert wins({side}) > wins(set()) + 8


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_wolves_bluff_and_every_role_can_play(lang):
    board = "werewolf=5,seer=2,witch=2,hunter=2,guard=2,cupid=1,idiot=1,villager=3"
    tables = [play(rules(lang=lang, board=board), s, {"village", "werewolves"}) for s in range(1)]
    tables += [play(rules(lang=lang), seed, {"village", "werewolves"}) for seed in range(15)]
    speeches = [(t, e.data) for t in tables for e in t.events if e.type == "speech"]
    assert any(
        t.roles[said["speaker"]] == "werewolf" and said["claim"] == "seer" for t, said in speeches
    )
    assert len({said["text"] for _, said in speeches}) > 0.9 * len(speeches)


def test_a_wolfs_secrets_hold_the_pack_and_the_saved_victim():
    table = Village().night("P5", heal=True)
    secrets = table.game.secrets(table.view("P1"))
    assert (secrets.teammates, secrets.unannounced) == (("P2",), "P5")
    assert all(
        find_leak(type(table.game), secrets, t) for t in table.game.planted_leaks(table.view("P1"))
    )
    assert table.game.secrets(table.view("P6")).unannounced is None
    assert table.game.secrets(Village().night("P5").view("P1")).unannounced is None
