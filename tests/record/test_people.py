import asyncio
import json
import subprocess
import sys
from functools import partial
from random import Random

import pytest
from tables import Village, rules

from wolfagents import RecordError
from wolfagents.engine import Table
from wolfagents.match.padding import Padding
from wolfagents.match.replay import fork
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.players import form
from wolfagents.players.human import SPEECH_LIMIT, refusal, typed_move
from wolfagents.servers import Servers
from wolfagents.settings import Config


def play_with_person(record, act, **settings):
    """`act(player, pending)` is called once for each ask."""
    game_id = create(record, Config.load(**{"seed": 3, "night_seconds": 0} | settings))

    async def run():
        match, answered = Match(record, game_id, Servers()), set()
        playing = asyncio.create_task(match.run())
        while not playing.done():
            await asyncio.sleep(0)
            for seat in match.setup.people:
                pending = match.players[seat].pending
                if pending and pending.token not in answered:
                    answered.add(pending.token)
                    act(match.players[seat], pending)
        return playing.result()

    return asyncio.run(run())


def any_move(player, pending):
    made = pending.ask.random_move(Random(0))
    words = {"text": "Here is my turn, for now."} if "text" in made.args else {}
    return player.submit(pending.token, made.tool, made.args | words)


@pytest.mark.parametrize("game", ["werewolf", "undercover", "adventure"])
def test_two_people_can_sit_at_any_game(record, game):
    summary = play_with_person(record, any_move, game=game, humans=["random", "random"])
    people = record.game(summary.game_id).setup.people
    theirs = [
        row.decision for row in record.decisions(summary.game_id) if row.decision.seat in people
    ]
    assert summary.winner
    assert {decision.seat for decision in theirs if decision.source == "human"} == set(people)
    assert all(decision.confidence is None for decision in theirs)


def test_a_stale_form_a_double_click_and_an_illegal_move_change_nothing(record):
    refusals = []

    def act(player, pending):
        made = pending.ask.random_move(Random(0))
        refusals.append(player.submit("old", made.tool, made.args))
        refusals.append(player.submit(pending.token, "use_potion", {}))
        assert any_move(player, pending) is None
        refusals.append(any_move(player, pending))

    assert play_with_person(record, act, humans="seer").fallbacks == 0
    assert set(refusals) == {"that turn is over.", "you can't do that now."}


def test_a_missed_turn_falls_back_and_the_next_can_be_taken(record):
    asks = []

    def act(player, pending):
        asks.append(pending)
        with pytest.raises(RecordError, match="until it has ended"):
            fork(record, record.games()[0].id, 0, "P1")
        if len(asks) > 1:
            any_move(player, pending)

    summary = play_with_person(record, act, humans="werewolf", human_timeout=1)
    assert summary.fallbacks == 1 < len(asks)


def test_people_say_what_they_like_within_the_limit():
    table = Village().night("P5")
    say = partial(typed_move, table.game, table.view("P1"), table.asks[0], "speak")
    assert say({"text": "I am a wolf.", "claim": "werewolf"}).text
    assert say({"text": "x" * (SPEECH_LIMIT + 1)}).cause == "too_long"


def test_a_person_as_a_wolf_changes_no_villagers_prompt(record):
    def first_prompt(game_id):
        chats = [s for s in record.spans(game_id, content=True) if s.name.startswith("chat")]
        return next(
            s.attributes["wolfagents.request"]
            for s in chats
            if s.attributes["wolfagents.seat"] == "P2"
        )

    options = {"speaking_order": "seats"}
    agents = play_with_person(record, any_move, options=options).game_id
    moves = {
        row.step: row.decision.move for row in record.decisions(agents) if row.decision.seat == "P1"
    }
    same = iter(move for move in moves.values() if move.tool != "kill")

    def act(player, pending):
        made = next(same, None) if pending.view.seat == "P1" else None
        if not made or player.submit(pending.token, made.tool, made.args):
            any_move(player, pending)

    person = play_with_person(record, act, humans=["werewolf", "werewolf"], options=options).game_id
    assert first_prompt(person) == first_prompt(agents)


def test_a_night_is_no_shorter_when_fewer_roles_act(monkeypatch):
    now = [0.0]

    async def sleep(seconds):
        now[0] += seconds

    monkeypatch.setattr("wolfagents.match.padding._now", lambda: now[0])
    monkeypatch.setattr("wolfagents.match.padding.asyncio.sleep", sleep)
    clock = Padding(3)

    def night(person, agents):
        began = now[0]
        clock.begin("night")
        for seconds, agents_only in ((person, False), (agents, True)):
            with clock.batch(agents_only):
                now[0] += seconds
        asyncio.run(clock.end())
        return now[0] - began

    assert [night(0, 7), night(0, 2), night(0, 0)] == [9, 9, 9]
    assert night(40, 7) == night(40, 0) == 48


def in_terminal(typed, tmp_path, *args):
    (tmp_path / "quick.toml").write_text("night_seconds = 0")
    command = [
        sys.executable,
        "-m",
        "wolfagents_ui",
        "play",
        "--seed",
        "3",
        "--config",
        "quick.toml",
    ]
    return subprocess.run(
        [*command, *args], input=typed, capture_output=True, text=True, timeout=90
    )


def test_the_terminal_shows_one_seat_and_falls_back_at_the_end_of_input(tmp_path):
    played = in_terminal(
        "P5\r\nplayer 1\nI am the seer.\nSeer\n1\n", tmp_path, "--human", "seer", "--json"
    )
    *events, summary = map(json.loads, played.stdout.splitlines())
    assert played.returncode == 0
    assert all(event["audience"] in ("all", ["P5"]) for event in events)
    said = [event["text"] for event in events]
    assert "The check shows that P1 is a werewolf." in said
    assert any(line.endswith('claiming seer, accusing P1: "I am the seer."') for line in said)
    assert "That isn't one of the choices." in played.stderr
    assert summary["fallbacks"] > 0


def test_a_person_sees_what_was_understood_and_may_correct_it(record):
    text, shown = "I'm the seer, and I checked P1: a wolf.", []

    def act(player, pending):
        if pending.ask.tool != "speak" or shown:
            return any_move(player, pending)
        shown.append(player.understood(pending.token, "speak", text))
        corrected = {"text": text, "claim": "seer", "accusation": "P1"}
        return player.submit(pending.token, "speak", corrected, confirmed=True)

    game_id = play_with_person(record, act, humans="seer").game_id
    assert shown == [
        {"claim": "seer", "accusation": None, "checked_wolf": "P1", "checked_good": None}
    ]
    said = next(
        row.event.data for row in record.events(game_id) if row.event.data.get("text") == text
    )
    assert said["misheard"] == ["checked_wolf"]


@pytest.mark.parametrize(
    ("game", "lang", "tool", "args", "why"),
    [
        ("undercover", "en", "speak", {"text": ""}, "a clue has 5 to 50 words."),
        ("undercover", "en", "speak", {"text": "It is coffee or else tea."}, "can't hold your own"),
        ("adventure", "zh", "keep_secret", {"text": " "}, "请在“你要说的话”里写点什么。"),
        ("adventure", "en", "keep_secret", {}, "fill in “Your words”."),
    ],
)
def test_a_person_is_told_in_plain_words_what_the_game_refuses(game, lang, tool, args, why):
    table = Table(rules(game, lang, **({"words": "coffee,tea"} if tool == "speak" else {})), 1)
    ask = table.asks[0]
    objection = typed_move(table.game, table.view(ask.seat), ask, tool, args)
    assert why in refusal(table.game.texts, objection)


def test_the_witchs_buttons_say_what_they_do():
    table = Village()
    while table.asks[0].prompt != "potion":
        table.answer(lambda ask: {"target": "P5"})
    labels = [choice.label for choice in form(table.game.texts, table.asks[0]).choices]
    assert labels == ["Heal P5", "Poison", "Use no potion"]
