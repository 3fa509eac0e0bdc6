from dataclasses import replace
from random import Random

import pytest
from mock_llm import call, due, move, reply, valid
from tables import play_randomly, random_decisions, rules

import wolfagents
from wolfagents.engine.asks import Move
from wolfagents.engine.decisions import Decision
from wolfagents.engine.table import Table
from wolfagents.games.undercover.wordbank import bank
from wolfagents.guardrails.leaks import find_leak


def say(table, *clues):
    for text in clues:
        seat = table.asks[0].seat
        table.apply({seat: Decision(seat, Move("speak", {"text": text}), "human")})
    return table


def coffee_table(odd="P4", **options):
    roles = {f"P{n}": "undercover" if f"P{n}" == odd else "civilian" for n in range(1, 5)}
    return Table(rules("undercover", words="coffee, tea", **options), 1, roles)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_trait_in_the_bank_trips_the_leak_guard(lang):
    game = rules("undercover", lang)
    secrets = game.secrets(coffee_table().view("P1"))
    assert len(bank(lang).pairs) >= 60
    for word, traits in bank(lang).traits.items():
        for trait in traits.vague + traits.telling:
            assert not find_leak(type(game), replace(secrets, lang=lang, word=word), trait), word


@pytest.mark.parametrize(("players", "spies"), [(4, 1), (7, 3), (12, 2)])
def test_the_winner_and_the_order(players, spies):
    for seed in range(20):
        table, _ = play_randomly(rules("undercover", players=players, undercover=spies), seed)
        end = table.events[-1].data
        left = spies - sum(table.roles[seat] == "undercover" for seat in end["order"])
        assert end["rounds"] == len(end["order"])
        assert left == 0 if end["winner"] == "civilians" else 2 * left == players - end["rounds"]


def test_a_blind_seat_cannot_tell_its_side():
    views = [coffee_table(odd, blind=True).view("P1") for odd in ("P1", "P4")]
    assert len({view.role for view in views}) == 1
    assert [e.type for e, f in zip(*(v.events for v in views), strict=True) if e != f] == [
        "your_word"
    ]


def test_clues_must_be_new_and_of_a_fitting_length():
    table = say(coffee_table(), "It is usually served hot.")

    def cause(text):
        objection = table.game.review(table.view("P2"), Move("speak", {"text": text}))
        return objection and objection.cause

    assert cause("it is usually served HOT") == "copied"
    assert cause("Very hot.") == cause("word " * 51) == "clue_length"
    assert cause("It is usually poured into a mug.") is None


def test_offline_votes_follow_the_clues_and_not_the_deal():
    for odd in ("P3", "P4"):
        table = coffee_table(odd)
        say(
            table,
            "It is served hot.",
            "It is made by steeping leaves.",
            *["It comes from roasted beans."] * 2,
        )
        assert table.game.offline(table.view("P1"), table.asks[0], Random(0)).move.target == "P2"


def test_twelve_offline_players_keep_finding_new_clues():
    result = wolfagents.play("undercover", seed=3, options={"players": 12, "undercover": 3})
    assert result.fallbacks == 0


def test_offline_players_refuse_unknown_words_before_the_game(record):
    with pytest.raises(wolfagents.ConfigError, match=r"can't describe 'quasar'.*coffee,tea"):
        wolfagents.play("undercover", options={"words": ["quasar", "pulsar"]})
    assert record.games() == []


@pytest.mark.parametrize(
    ("picked", "players", "kept"),
    [
        (("quasar", "pulsar"), "m", True),
        (("same", "Same"), "m", False),
        (("quasar", "pulsar"), "offline", False),
    ],
)
def test_the_bank_stands_in_for_a_host_that_fails(llm, picked, players, kept):
    words = dict(zip(("civilian_word", "undercover_word"), picked, strict=True))
    picks = reply(call("pick_words", move(**words)))
    llm.answer = lambda request: picks if due(request)[0] == "pick_words" else valid(request)
    result = wolfagents.play(
        "undercover", model=players, base_url=llm.url, roles={"host": {"model": "m"}}
    )
    assert (f'"{picked[0]}"' in result.events[-1].text) is kept
    assert result.fallbacks == (not kept)


def test_a_tie_is_drawn_by_lot():
    outs = set()
    for seed in range(20):
        table = Table(rules("undercover", words="coffee,tea"), seed)
        while table.asks[0].prompt != "vote":
            table.apply(random_decisions(table, Random(0)))
        votes = {"P1": "P2", "P2": "P1", "P3": "P1", "P4": "P2"}
        table.apply(
            {s: Decision(s, Move("vote", {"target": t}), "human") for s, t in votes.items()}
        )
        outs.add(table.view("P3").last("voted_out")["seat"])
    assert outs == {"P1", "P2"}


@pytest.mark.parametrize(
    ("lang", "pair", "clue"),
    [
        ("en", "cat,dog", "It purrs when you stroke it"),
        ("en", "cat,dog", "Mine knocks things off the table at night"),
        ("en", "coffee,tea", "I can't start work without a mug of it"),
        ("zh", "饺子,馄饨", "我奶奶每到冬至都要包上一大盘"),
    ],
)
def test_a_true_clue_in_a_persons_own_words_is_voted_out_no_more_than_by_chance(lang, pair, clue):
    game, out = rules("undercover", lang, words=pair), 0
    for seed in range(100):
        table = Table(game, seed)
        person = Random(seed).choice([s for s, role in table.roles.items() if role == "civilian"])
        while table.round == 1 and table.asks:
            moves = {
                ask.seat: game.offline(table.view(ask.seat), ask, table.chance(ask.seat, "")).move
                for ask in table.asks
            }
            if table.asks[0].prompt == "describe" and person in moves:
                moves[person] = Move("speak", {"text": clue})
            table.apply({seat: Decision(seat, move) for seat, move in moves.items()})
        out += table.view(person).all("voted_out")[0]["seat"] == person
    assert out <= 33  # a quarter, and two standard errors


def test_the_host_is_known_to_all():
    cards = Table(rules("undercover"), 1).view("P1").cards
    assert (cards["host"].role, cards["P2"].role) == ("host", None)
