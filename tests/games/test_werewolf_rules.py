import os
import subprocess
import sys

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from tables import SIX, Village, play_randomly, replay, rules

from wolfagents import ConfigError
from wolfagents.engine.asks import Move
from wolfagents.engine.decisions import Decision
from wolfagents.engine.table import IllegalMove
from wolfagents.games.werewolf.roles import ROLES

NINE = "werewolf werewolf werewolf seer witch hunter villager villager villager"
ALL = "werewolf werewolf seer witch hunter guard idiot cupid villager villager villager villager"


def texts_seen(table, seat):
    return [table.game.texts.event(event) for event in table.view(seat).events]


# Faults that other engines have


def test_a_healed_victim_stays_a_choice_and_a_secret():
    table = Village().night("P5", heal=True)
    assert table.dead == {}
    other = Village().night("P6", heal=True)
    for seat in ("P3", "P5", "P6"):
        assert texts_seen(table, seat) == texts_seen(other, seat)
    assert all("P5" in ask.targets for ask in table.until("vote").asks if ask.seat != "P5")
    assert all("P5" in ask.targets for ask in table.day().asks)


def test_an_attacked_witch_still_has_her_turn():
    table = Village(NINE).night("P5", poison="P1")
    assert table.dead == {"P1": "poisoned", "P5": "attacked"}


def test_poison_with_no_attack_is_one_death():
    assert Village(NINE, rules="tournament").night(None, poison="P7").dead == {"P7": "poisoned"}


def test_the_kill_happens_with_seer_and_witch_dead():
    table = Village(SIX + " villager villager villager").night("P3").day("P4").night("P5")
    assert table.dead["P5"] == "attacked"


def test_exiling_the_last_wolf_ends_the_game_before_night():
    table = Village().night("P5", poison="P1").day("P2")
    assert (table.winner, table.round, table.asks) == ("village", 1, [])
    assert table.events[-1].type == "game_ended"


def test_two_against_two_at_the_first_dawn_is_a_win():
    table = Village().night("P5", poison="P6")
    assert table.winner == "werewolves"
    assert not table.was_asked("last_words")


def test_each_death_is_announced_as_what_it_was():
    seen = texts_seen(Village(NINE).night("P8", poison="P2").day("P7"), "P9")
    assert "P2, P8 died in the night." in seen
    assert "P7 is exiled." in seen
    assert not any("poison" in text for text in seen)


def test_a_hunter_with_nobody_left_is_not_asked():
    table = Village("werewolf hunter witch cupid villager")
    table.night("P5", link=("P3", "P1")).day("P4").night("P2", poison="P1")
    assert len(table.dead) == 5
    assert (table.was_asked("shoot"), table.winner) == ([], "village")


def test_ties_do_not_depend_on_the_hash_seed():
    code = (
        "from tables import *\n"
        "for game in (rules(board='twelve'), rules('undercover', players=8)):\n"
        "    for seed in range(20): print(play_randomly(game, seed)[0].events)"
    )
    path = {"PYTHONPATH": os.pathsep.join(sys.path)}
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | path | hashing)
        for hashing in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    }
    assert len(outputs) == 1
    assert b"deadlock" in outputs.pop()


@pytest.mark.parametrize("move", [Move("vote", {"target": "P5"}), Move("kill", {"target": "P6"})])
def test_a_dead_target_or_a_late_move_changes_nothing(move):
    table = Village().night("P5").until("vote")
    before = (list(table.events), list(table.asks), table.step)
    with pytest.raises(IllegalMove):
        table.apply({ask.seat: Decision(ask.seat, move) for ask in table.asks})
    assert (table.events, table.asks, table.step) == before


# The pack


def test_wolves_propose_while_the_seer_and_guard_act():
    table = Village(ALL.replace("cupid", "villager"))
    assert [ask.prompt for ask in table.asks] == ["negotiate", "negotiate", "check", "protect"]


def test_a_wolf_who_gives_way_ends_the_second_round():
    table = Village()
    table.answer(lambda ask: {"target": {"P1": "P5", "P2": "P6"}.get(ask.seat, "P1")})
    table.answer(lambda ask: {"target": "P6"})
    assert [(ask.seat, ask.prompt, ask.targets) for ask in table.asks] == [("P1", "kill", ["P6"])]


def test_wolves_who_still_differ_draw_from_their_proposals():
    victims = set()
    for seed in range(12):
        table = Village(seed=seed)
        for _ in range(3):
            table.answer(lambda ask: {"target": {"P1": "P5", "P2": "P6"}.get(ask.seat, "P1")})
        victims.update(table.asks[0].targets)
        assert [i["outcome"] for i in table.said("intervention")] == ["drawn"]
    assert victims == {"P5", "P6"}


def test_a_lone_wolf_just_kills():
    table = Village("werewolf seer villager villager villager")
    assert (table.asks[0].prompt, table.asks[0].targets) == ("kill", ["P2", "P3", "P4", "P5"])


def test_self_destruct_ends_the_day_with_no_vote():
    table = Village(NINE, rules="tournament").night("P7")
    table.answer(lambda ask: Move("self_destruct", {}))
    assert (table.dead["P1"], table.round, table.said("votes")) == ("self_destructed", 2, [])
    assert list(Village().night("P5").asks[0].tools) == ["speak"]


# The day


def test_only_the_first_nights_dead_and_the_exiled_have_last_words():
    table = Village(NINE).night("P7").day("P1").night("P8")
    assert table.was_asked("last_words") == ["P7", "P1"]


def test_a_second_tie_exiles_nobody():
    split = {"P1": "P3", "P3": "P1"}
    table = Village().night("P5").day(split, split)
    assert table.was_asked("runoff_speak") == table.was_asked("runoff_vote")
    assert table.was_asked("runoff_vote") == ["P1", "P2", "P3", "P4", "P6"]
    assert [i["outcome"] for i in table.said("intervention")] == ["runoff", "no_exile"]
    assert list(table.dead) == ["P5"]


def test_in_a_tournament_runoff_the_tied_speak_and_the_others_vote():
    table = Village(rules="tournament").night("P5").day({"P1": "P3", "P3": "P1"}, {"P4": "P1"})
    assert table.was_asked("runoff_speak") == ["P1", "P3"]
    assert table.was_asked("runoff_vote") == ["P2", "P4", "P6"]
    assert table.dead["P1"] == "exiled"


def test_a_runoff_with_no_voters_exiles_nobody():
    table = Village(rules="tournament").night(None).day({f"P{n}": f"P{n}" for n in range(1, 7)})
    assert (table.dead, table.round, table.was_asked("runoff_vote")) == ({}, 2, [])


def test_the_round_limit_is_a_draw():
    table = Village(free_attack=True, round_limit=2).night(None).day().night(None).day()
    assert (table.winner, table.round) == ("draw", 2)


def test_roles_are_shown_at_death_only_by_option():
    assert Village().night("P3").view("P5").cards["P3"].role is None
    assert Village(reveal_roles=True).night("P3").view("P5").cards["P3"].role == "seer"


# Roles, and how they meet


def potions(table):
    return [option.choices["potion"][0] for option in table.asks[0].options]


@pytest.mark.parametrize(
    ("option", "first", "second"),
    [("never", False, False), ("first_night", True, False), ("always", True, True)],
)
def test_the_witch_heals_herself(option, first, second):
    def offered(table):
        while table.asks[0].prompt != "potion":
            table.answer(lambda ask: {"target": "P5"} if ask.prompt != "check" else None)
        return "heal" in potions(table)

    assert offered(Village(NINE, witch_self_heal=option)) is first
    assert offered(Village(NINE, witch_self_heal=option).night("P7").day()) is second


@pytest.mark.parametrize(("always", "shown"), [(False, 1), (True, 2)])
def test_the_witch_sees_the_victim_while_she_holds_the_heal(always, shown):
    table = Village(NINE, witch_always_sees_victim=always).night("P7", heal=True).day()
    assert potions(table.until("potion")) == ["poison", "none"]
    assert len(table.view("P5").all("victim_shown")) == shown


@pytest.mark.parametrize(("both", "dead"), [(False, {}), (True, {"P1": "poisoned"})])
def test_both_potions_in_one_night(both, dead):
    assert Village(witch_both_potions=both).night("P5", heal=True, poison="P1").dead == dead


@pytest.mark.parametrize(
    ("night", "dead"),
    [
        ({"protect": "P9"}, {}),
        ({"protect": "P9", "heal": True}, {"P9": "attacked"}),
        ({"protect": "P10", "heal": True}, {}),
        ({"protect": "P9", "poison": "P9"}, {"P9": "poisoned"}),
    ],
)
def test_guard_and_witch(night, dead):
    assert Village(ALL).night("P9", link=("P11", "P12"), **night).dead == dead


def test_the_guard_never_protects_the_same_seat_twice_running():
    table = Village(ALL).night("P9", protect="P3", link=("P11", "P12")).day()
    assert "P3" not in table.asks[-1].targets
    assert "P3" in table.night("P10", protect="P6").day().asks[-1].targets


def test_an_attacked_seer_still_learns_the_answer():
    table = Village()
    table.answer(lambda ask: {"target": "P2" if ask.seat == "P3" else "P3"})
    assert table.night("P3").view("P3").last("check_result")["wolf"] is True


def test_the_hunter_shoots_when_attacked_or_exiled_but_not_poisoned():
    assert Village(NINE).night("P6", shoot="P1").dead["P1"] == "shot"
    assert Village(NINE).night("P7", heal=True).day("P6", shoot="P1").dead["P1"] == "shot"
    assert not Village(NINE).night("P7", poison="P6").was_asked("shoot")
    assert not Village(NINE).night("P6", poison="P6").was_asked("shoot")
    assert Village(NINE).night("P6").view("P9").cards["P6"].role is None


@pytest.mark.parametrize(
    ("preset", "winner"), [("casual", "village"), ("tournament", "werewolves")]
)
def test_the_shot_comes_before_or_after_the_win_check(preset, winner):
    table = Village("werewolf hunter villager villager villager", rules=preset)
    assert table.night("P2", shoot="P1").winner == winner


def test_a_tournament_wipe_out_outranks_the_last_wolfs_death():
    table = Village("werewolf witch seer hunter villager", rules="tournament")
    assert table.night("P5", poison="P1").winner == "werewolves"


def test_the_idiot_survives_once_then_speaks_but_cannot_vote():
    table = Village("werewolf idiot" + " villager" * 5).night("P3").day("P2")
    assert "P2" not in table.dead
    table.asked.clear()
    table.night("P4").day("P2")
    assert "P2" in table.was_asked("speak")
    assert "P2" not in table.was_asked("vote")
    assert table.dead["P2"] == "exiled"


def test_a_lover_follows_with_no_shot_and_no_cause_at_dawn():
    table = Village(ALL).night("P9", protect="P3", link=("P5", "P9"))
    assert table.dead == {"P5": "heartbreak", "P9": "attacked"}
    assert not table.was_asked("shoot")
    assert "P5, P9 died in the night." in texts_seen(table, "P10")


def test_lovers_die_together_after_cupid_and_by_a_shot():
    table = Village(ALL).night("P8", protect="P3", link=("P7", "P9")).day("P5", shoot="P9")
    assert table.dead == {"P8": "attacked", "P5": "exiled", "P9": "shot", "P7": "heartbreak"}


def test_an_idiot_who_escapes_keeps_the_lover_alive():
    table = Village(ALL).night("P10", protect="P10", link=("P7", "P9")).day("P7")
    assert table.dead == {}


def test_a_mixed_couple_wins_with_cupid_by_outliving_the_rest():
    table = Village("werewolf cupid villager villager villager")
    table.night("P4", link=("P1", "P3")).day("P5")
    assert (table.winner, table.ending.winners) == ("lovers", ["P1", "P2", "P3"])


def test_two_village_lovers_stay_with_the_village():
    table = Village("werewolf cupid villager villager villager")
    table.night("P5", link=("P3", "P4")).day("P1")
    assert (table.winner, table.ending.winners) == ("village", ["P2", "P3", "P4", "P5"])


# Boards


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"board": "seer=1,villager=5"}, "no wolves"),
        ({"board": "werewolf=3,villager=3"}, "already won"),
        ({"board": "werewolf=1,villager=5", "rules": "tournament"}, "already won"),
        ({"board": "werewolf=4,villager=15"}, "19 seats"),
        ({"board": "werewolf=1,villager=3"}, "4 seats"),
        ({"board": "werewolf=1,vampire=5"}, "no role 'vampire'"),
        ({"board": "werewolf=1,villager=3,villager=2"}, "twice"),
        ({"board": "seven"}, "unknown board"),
    ],
)
def test_an_unplayable_board_is_refused_with_the_reason(options, reason):
    with pytest.raises(ConfigError, match=reason):
        rules(**options)


def test_an_option_overrides_its_preset():
    options = rules(rules="Tournament", self_destruct="false").options
    assert (options.self_destruct, options.self_vote) == (False, True)


@st.composite
def any_rules(draw):
    roles = ["werewolf", *draw(st.lists(st.sampled_from(sorted(ROLES)), min_size=4, max_size=17))]
    options = {"board": {role: roles.count(role) for role in roles}}
    for name, field in rules().options.model_json_schema()["properties"].items():
        if values := field.get("enum") or (field["type"] == "boolean" and [False, True]):
            options[name] = draw(st.sampled_from(values))
    try:
        return rules(lang=draw(st.sampled_from(["en", "zh"])), **options)
    except ConfigError:
        assume(False)


@given(any_rules(), st.integers(0, 10**6))
def test_any_board_ends_replays_and_keeps_the_dead_out(game, seed):
    table, batches = play_randomly(game, seed)
    assert table.events[-1].type == "game_ended"
    assert replay(game, seed, batches).events == table.events
    dead = set()
    for event in table.events:
        assert game.texts.event(event)
        votes = event.data.get("votes", {})
        assert not dead & {*votes, *votes.values()}
        if event.public:
            assert not dead & event.data.get("out", {}).keys()
            dead |= event.data.get("out", {}).keys()
