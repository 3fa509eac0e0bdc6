"""The SDK's tool input guardrails, one for each concern. They run before a tool has any effect."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from agents import (
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    tool_input_guardrail,
)
from agents.tool_context import ToolContext

from wolfagents.agent.turn import TOO_MANY_QUERIES, Guards, Turn
from wolfagents.engine import Decision, Intervention
from wolfagents.engine.decisions import Objection
from wolfagents.engine.words import share_repeated
from wolfagents.guardrails import legality
from wolfagents.guardrails.confidence import confidence_drop
from wolfagents.guardrails.leaks import find_leak
from wolfagents.guardrails.speech import runaway, unfit
from wolfagents.guardrails.tidying import tidied
from wolfagents.models.repairing import UNREADABLE
from wolfagents_tools.base import Action, Query, Tool

Verdict = ToolGuardrailFunctionOutput


def guardrails_for(tool: type[Tool], guards: Guards) -> list[ToolInputGuardrail[Any]]:
    """In the order that they run. The first to object ends the call."""
    if not issubclass(tool, Action):
        return [readable, query_limit] if issubclass(tool, Query) else [readable]
    concerns = [
        (legal_move, True),
        (length, tool.words),
        (leak, tool.public and guards.leak),
        (speech, tool.public and guards.speech),
        (game_rules, True),
        (own, guards.own),
        (judge, tool.public and guards.judge),
        (confidence, True),
    ]
    return [guardrail for guardrail, applies in concerns if applies]


def verdict(turn: Turn, objection: Objection | None) -> Verdict:
    return Verdict.reject_content(turn.reject(objection)) if objection else Verdict.allow()


@tool_input_guardrail
def readable(data: ToolInputGuardrailData) -> Verdict:
    """Reads a note or a query into `turn.call`."""
    given: ToolContext[Turn] = data.context
    turn = given.context
    arguments = turn.begin(given.tool_name, given.tool_call_id, given.tool_arguments)
    tools = turn.guards.game.persona(turn.view.role).tools
    tool = next(each for each in tools if each.name == given.tool_name)
    call = legality.parse(tool, arguments, turn.view.names)
    if isinstance(call, Objection):
        return verdict(turn, call)
    turn.call = call
    return Verdict.allow()


@tool_input_guardrail
def legal_move(data: ToolInputGuardrailData) -> Verdict:
    """Reads a move into `turn.call` and `turn.draft`, if it is one that the ask allows."""
    given: ToolContext[Turn] = data.context
    turn = given.context
    arguments = turn.begin(given.tool_name, given.tool_call_id, given.tool_arguments)
    if turn.attempt.moved:  # the SDK runs every call in a reply
        return Verdict.reject_content(turn.ignore())
    sent, view = json.loads(given.tool_arguments), turn.view
    unstated = sent.get("confidence") is None and not turn.guards.needs_confidence
    if unstated and UNREADABLE not in sent:
        arguments = json.dumps(sent | {"confidence": 1})
    checked = legality.check(view, turn.ask, given.tool_name, arguments)
    if isinstance(checked, Objection):
        return verdict(turn, checked)
    call, move = checked
    if "text" in call.words:
        move.args["text"] = tidied(move.text, view.seat, view.names)
        call = call.model_copy(update={"text": move.text})
    stated, injected = None if unstated else call.confidence, turn.call_context.injected
    turn.draft = Decision(view.seat, move, "model", call.reasoning, stated, injected=injected)
    turn.call = call
    return Verdict.allow()


def check(objection: Callable[[Turn], Awaitable[Objection | None]]) -> ToolInputGuardrail[Any]:
    """A guardrail on the call that `readable` or `legal_move` has read."""

    async def run(data: ToolInputGuardrailData) -> Verdict:
        return verdict(data.context.context, await objection(data.context.context))

    return ToolInputGuardrail(run, objection.__name__)


@check
async def query_limit(turn: Turn) -> Objection | None:
    return TOO_MANY_QUERIES if turn.attempt.queries >= turn.queries_left else None


@check
async def length(turn: Turn) -> Objection | None:
    written = (turn.draft.move.args[name] for name in turn.call.words)
    return next(filter(None, map(runaway, written)), None)


@check
async def leak(turn: Turn) -> Objection | None:
    game, move, thoughts = turn.guards.game, turn.draft.move, [turn.draft.reasoning]
    if agenda := turn.attempt.agenda:  # noted in this reply, so not yet in the view
        thoughts.append(" ".join((agenda.goal, *agenda.steps)))
    secrets = game.secrets(turn.view)
    # The guard looks for a repeat of the latest thought, so the one most repeated comes last.
    for thought in sorted(thoughts, key=partial(share_repeated, move.text)):
        secrets = secrets.thinking(thought)
    kind = find_leak(type(game), secrets, move.text, move.args.get("claim"))
    return Objection("leak", kind) if kind else None


@check
async def speech(turn: Turn) -> Objection | None:
    return unfit(turn.view, turn.draft.move.text, turn.prompt.texts)


@check
async def game_rules(turn: Turn) -> Objection | None:
    objection = turn.guards.game.review(turn.view, turn.draft.move)
    switched_on = {"leak": turn.guards.leak, "off_topic": turn.guards.speech}
    return objection if objection and switched_on.get(objection.mode, True) else None


@check
async def own(turn: Turn) -> Objection | None:
    return await turn.guards.own.objection(turn.view, turn.draft) if turn.guards.own else None


@check
async def judge(turn: Turn) -> Objection | None:
    guards, move, secrets = turn.guards, turn.draft.move, turn.guards.game.secrets(turn.view)
    if not guards.judge or move.args.get("claim") in secrets.may_reveal:
        return None
    leaks = await guards.judge.finds_leak(secrets, move.text, turn.call_context)
    if leaks is None and guards.judge.blocks_without_verdict:
        return Objection("leak", "judge_failed")
    if leaks is None:
        turn.log(Intervention("leak", "judge_failed", "allowed", draft=move.text))
    return Objection("leak", "judge") if leaks else None


@check
async def confidence(turn: Turn) -> Objection | None:
    if turn.draft.confidence is None or turn.held:  # a turn reconsiders once
        return None
    if drop := confidence_drop(turn.view, turn.ask, turn.draft.confidence):
        turn.attempt.held = turn.draft
    return drop
