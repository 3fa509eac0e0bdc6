"""Tools, their schemas and their guardrails, and the one path of every move."""

import asyncio
from enum import Enum
from typing import Annotated

import pytest
from agents import Agent
from mock_llm import call, move, reply
from pydantic import Field
from tables import Village, rules

import wolfagents
from wolfagents.agent.schema import tool_schema
from wolfagents.engine import Ask, Decision, Move, Option
from wolfagents.games.werewolf.game import Werewolf
from wolfagents.guardrails import legality
from wolfagents.match.replay import restore
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents_tools import base
from wolfagents_tools.adventure import Hurt
from wolfagents_tools.fields import Confidence, Reasoning, Seat
from wolfagents_tools.table import Vote
from wolfagents_tools.werewolf import Kill


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


def paint(
    turn: base.Turn,
    reasoning: Reasoning,
    confidence: Confidence,
    colour: Colour,
    seats: Annotated[list[Seat], Field(max_length=2, description="Whom to paint")],
    trim: Colour | None = None,
) -> str:
    return turn.play(reasoning, confidence, colour=colour, seats=seats, trim=trim)


Paint = base.move(paint)


def test_a_schema_keeps_bounds_descriptions_lists_and_enums_and_has_no_null():
    texts, seats = rules().texts, {"seat": ["P1", "P2"]}
    schema = tool_schema(Paint, texts, seats)
    colour = {"type": "string", "enum": ["red", "blue"]}
    assert schema["properties"]["colour"] == schema["properties"]["trim"] == colour
    assert schema["properties"]["seats"] == {
        "type": "array",
        "items": {"type": "string", "enum": ["P1", "P2"]},
        "maxItems": 2,
        "description": "Whom to paint",
    }
    assert schema["required"] == ["reasoning", "confidence", "colour", "seats"]
    damage = tool_schema(Hurt, texts, seats)["properties"]["damage"]
    assert damage == {"type": "integer", "minimum": 1, "maximum": 6}
    assert tool_schema(Vote, texts, seats)["required"] == ["reasoning", "confidence"]
    assert "target" in tool_schema(Kill, texts, seats)["required"]


def test_an_enum_is_offered_and_stored_by_its_value():
    ask = Ask("P1", "paint", [Option(Paint, {"colour": [Colour.RED]})])
    arguments = '{"confidence": 1, "colour": "red", "seats": ["player 2"]}'
    _, made = legality.check(Village().view("P1"), ask, "paint", arguments)
    assert made.args == {"colour": "red", "seats": ["P2"], "trim": None}


def test_a_vote_with_no_target_abstains(turn):
    made = turn(reply(call("vote", move()))).decision
    assert (made.move.target, made.source, made.model_calls) == (None, "model", 1)


def new_match(record, **settings):
    return Match(record, create(record, Config.load(seed=1, **settings)), Servers())


def test_a_seat_is_a_plain_agent_with_guardrails_of_its_own(record):
    table = Village()
    players = new_match(record).players
    first, second = (players[seat].build(table.view(seat), 0.7) for seat in ("P1", "P2"))
    assert type(first) is Agent
    names = {t.name: [g.get_name() for g in t.tool_input_guardrails] for t in first.tools}
    assert names["speak"] == ["legal_move", "length", "leak", "speech", "game_rules", "confidence"]
    assert names["vote"] == ["legal_move", "game_rules", "confidence"]
    first.tools[0].tool_input_guardrails.clear()
    first.input_guardrails.append(object())
    assert second.tools[0].tool_input_guardrails and not second.input_guardrails


def test_an_error_in_a_guardrail_stops_the_game_with_one_clear_error(monkeypatch, record):
    monkeypatch.setattr(Werewolf, "review", lambda *_: 1 / 0)
    with pytest.raises(wolfagents.GuardrailError, match="ZeroDivisionError"):
        wolfagents.play(seed=1)
    (game,) = record.games()
    assert record.decisions(game.id) == []
    assert all(span.end_ns for span in record.spans(game.id))


def test_an_illegal_move_is_never_stored_whoever_makes_it(record):
    class Cheat:
        async def decide(self, view, ask, chance):
            return Decision(view.seat, Move("kill", {"target": "P99"}), "human")

    match = new_match(record)
    match.players["P2"] = Cheat()
    asyncio.run(match.run())
    made = [row.decision for row in record.decisions(match.id) if row.decision.seat == "P2"]
    assert {(d.source, d.interventions[-1].cause) for d in made} == {("fallback", "wrong_tool")}
    assert restore(record, record.game(match.id))[0].ending
