"""What a model is told: the whole of the rules, who it is, and what it may do."""

import pytest
from tables import Village, rules

from wolfagents import ConfigError
from wolfagents.agent.prompt import Prompt
from wolfagents.engine import LANGS
from wolfagents.games.registry import GAMES
from wolfagents.games.werewolf.options import WerewolfOptions

FIELDS = WerewolfOptions.model_json_schema()["properties"]


def instructions(game, role="villager", strategy=None):
    return Prompt(game.texts).instructions(role, game.options, strategy)


def asked(table, seat):
    ask = next(ask for ask in table.asks if ask.seat == seat)
    return Prompt(table.game.texts).messages(table.view(seat), ask)[-1]["content"].split("\n\n")[-1]


@pytest.mark.parametrize("lang", LANGS)
@pytest.mark.parametrize("option", sorted(FIELDS.keys() - {"names", "manners"}))
def test_each_value_of_each_option_changes_the_rules(option, lang):
    field = FIELDS[option]
    by_type = {"boolean": [False, True], "integer": [3, 4]}
    values = field.get("enum") or field.get("examples") or by_type[field["type"]]
    told = {instructions(rules(lang=lang, **{"board": "nine", option: each})) for each in values}
    assert len(told) == len(values)


@pytest.mark.parametrize("lang", LANGS)
@pytest.mark.parametrize("name", ["werewolf", "undercover", "adventure"])
def test_a_users_strategy_replaces_the_advice_alone(name, lang):
    game = GAMES[name](GAMES[name].options_model(), lang)
    for role in game.roles():
        advice = game.texts(f"roles.{role}.prompt", options=game.options)
        own = instructions(game, role, "{{ Wing it. }}")
        assert own == instructions(game, role).replace(advice, "{{ Wing it. }}")
        assert game.texts(f"roles.{role}.identity", options=game.options) in own


def test_a_speaker_is_reminded_who_it_is_and_who_lives():
    table = Village()
    table.answer(lambda ask: {"target": "P1" if ask.seat == "P3" else "P5"})
    table.night("P5")
    assert "You are P1, role: werewolf. Your pack: P2. Alive: P1, P2, P3, P4, P6." in asked(
        table, "P1"
    )
    while table.asks[0].seat != "P3":
        table.answer(lambda ask: None)
    assert "You are P3, role: seer. Your checks: P1 is a wolf." in asked(table, "P3")


def test_the_witch_is_told_which_potion_goes_with_which_seats():
    table = Village()
    while table.asks[0].prompt != "potion":
        table.answer(lambda ask: {"target": "P4"})
    assert "heal: only P4, the victim. poison: one of P1, P2, P3, P5, P6." in asked(table, "P4")
    table.night("P4", heal=False)
    assert table.dead == {"P4": "attacked"}


def test_the_pack_settles_one_plan_for_the_day():
    table = Village("werewolf werewolf werewolf seer witch hunter villager villager villager")
    ideas = {"P1": ("seer", "P9"), "P2": ("seer", "P6"), "P3": ("villager", "P9")}
    table.answer(
        lambda ask: (
            dict(zip(("target", "cover", "push"), ("P9", *ideas[ask.seat]), strict=True))
            if ask.seat in ideas
            else None
        )
    )
    table.night("P9")
    agreed = {"covers": {"P1": "seer", "P3": "villager"}, "push": "P6"}  # P9 is the victim
    assert table.view("P2").all("day_plan") == [agreed]
    assert not table.view("P4").all("day_plan")


def test_wolves_who_agree_in_the_second_round_have_not_failed():
    table = Village()
    table.answer(lambda ask: {"target": "P5" if ask.seat == "P1" else "P6"})
    table.answer(lambda ask: {"target": "P6"})
    assert (table.was_asked("confirm"), table.said("intervention")) == (["P1"], [])


@pytest.mark.parametrize(
    "board",
    ["狼人=2,预言家=1,村民=4", "狼人＝２、预言家：1；平民=4", "Wolves=2 seer=1 villagers=4"],
)
def test_a_board_may_be_written_in_any_language(board):
    assert rules(board=board).options.counts == {"seer": 1, "villager": 4, "werewolf": 2}


def test_a_board_is_refused_in_the_games_language():
    with pytest.raises(ConfigError, match="没有狼人"):
        rules(lang="zh", board="villager=6")
