import json
from collections import Counter

import pytest
from tables import Village, play_randomly, rules

from wolfagents import ConfigError
from wolfagents.agent.prompt import Prompt
from wolfagents.engine.mentions import with_seat_ids
from wolfagents.engine.table import Table
from wolfagents.guardrails import legality
from wolfagents.guardrails.leaks import find_leak
from wolfagents.guardrails.speech import unfit
from wolfagents.guardrails.tidying import tidied

NAMES = "Ada,Bo,Will,Mary Ann,阿岚,Mary"


def test_characters_change_nothing_else_in_a_seeds_game():
    def facts(**options):
        table, _ = play_randomly(rules(**options), 5)
        return [event for event in table.events if event.type != "cast"]

    assert facts() == facts(characters=False)


def test_a_name_says_nothing_of_a_role():
    game, dealt = rules(), Counter()
    for seed in range(1200):
        table = Table(game, seed)
        dealt.update(
            (name, table.roles[s] == "werewolf") for s, name in table.view("P1").names.items()
        )
    shares = [dealt[n, True] / (dealt[n, True] + dealt[n, False]) for n, _ in dealt]
    assert 0.23 < min(shares) < max(shares) < 0.44  # a third, give or take four standard errors


def test_a_user_sets_some_and_the_rest_are_drawn():
    table = Village(names=["Ada", "", "mira"], manners="; {{ 7 * 7 }} <b>").night("P5", heal=True)
    cast = table.said("cast")[0]
    assert [cast["names"][seat] for seat in ("P1", "P3")] == ["Ada", "mira"]
    assert len({name.lower() for name in cast["names"].values()}) == 6
    table.answer(lambda ask: {"text": "Hello."})
    asked = Prompt(table.game.texts).messages(table.view("P2"), table.asks[0])[-1]["content"]
    assert 'P1 (Ada) says: "Hello."' in asked
    assert 'Your manner: "{{ 7 * 7 }} ‹b›"' in asked


@pytest.mark.parametrize(
    "names",
    [
        "P2",
        "3号",
        "nobody",
        "Ada,ada",
        "A",
        "{{ x }}",
        "Seer",
        "wolf",
        "狼人",
        "We",
        "Aa,Bb,Cc,Dd,Ee,Ff,Gg",
    ],
)
def test_a_name_that_would_be_misread_is_refused(names):
    with pytest.raises(ConfigError, match=r"name|characters"):
        rules(names=names)


def test_a_replay_keeps_the_stored_cast():
    stored = Table(rules(names=NAMES), 1).events
    assert Table(rules(), 1, stored=stored).events == stored


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ("ada and BO's vote", "P1 and P2's vote"),
        ("Ada (P1), P2 (Bo) and player 1 Ada", "P1, P2 and P1"),
        ("I will ask Will about the boat in Canada", "I will ask P3 about the boat in Canada"),
        ("Mary Ann, not Mary", "P4, not P6"),
        ("5号阿岚2票，阿岚Bo都可疑", "P5 2票，P5 P2都可疑"),
    ],
)
def test_names_are_read_as_seats(said, read):
    assert with_seat_ids(said, Village(names=NAMES).view("P1").names) == read


@pytest.mark.parametrize(
    ("target", "seat"),
    [("bo", "P2"), ("Bo (P2)", "P2"), ("P4 Mary Ann", "P4"), ("Mary", "P6"), ("Bo (P3)", None)],
)
def test_names_are_understood_in_arguments(target, seat):
    table = Village(names=NAMES).night("P5").until("vote")
    arguments = json.dumps({"confidence": 1, "target": target})
    checked = legality.check(table.view("P1"), table.asks[0], "vote", arguments)
    assert checked[1].target == seat if seat else checked.cause == "bad_choice"


def test_the_guards_read_names():
    table = Village(names=NAMES)
    table.answer(lambda ask: {"target": "P6", "text": "Mary first."} if ask.seat < "P3" else None)
    view, game = table.night("P6").view("P1"), table.game
    secrets = game.secrets(view).thinking("Shield Bo.")
    assert secrets.private[-2:] == ("P2: P6 first.", "Shield P2.")
    slip = "Please leave Bo alone, that is my fellow werewolf."
    read = []

    class Reader:
        find_leak = staticmethod(lambda secrets, text: read.append(text))

    find_leak(Reader, secrets, slip)
    assert read == [slip.replace("Bo", "P2")]
    assert unfit(view, "Let's vote for Mary.", game.texts).cause == "dead_player"
    assert tidied("Ada: I am good.", "P1", view.names) == "I am good."
