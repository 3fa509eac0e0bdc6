"""The SDK's tool input guardrails, one for each concern. They run before a tool has any effect."""

import json
from typing import Any

from agents import (
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    tool_input_guardrail,
)

from wolfagents.agent.attempt import TOO_MANY_QUERIES, Attempt, Guards
from wolfagents.engine import Decision, Intervention
from wolfagents.engine.decisions import Objection
from wolfagents.guardrails import legality
from wolfagents.guardrails.confidence import confidence_drop
from wolfagents.guardrails.leaks import find_leak
from wolfagents.guardrails.speech import runaway, unfit
from wolfagents.guardrails.tidying import tidied
from wolfagents.models import current
from wolfagents.models.repairing import UNREADABLE
from wolfagents_tools.base import Action, Query, Tool

Verdict = ToolGuardrailFunctionOutput


def guardrails_for(tool: type[Tool], guards: Guards) -> list[ToolInputGuardrail[Any]]:
    """In the order that they run. The first to object ends the call."""
    if not issubclass(tool, Action):
        return [readable, query_limit] if issubclass(tool, Query) else [readable]
    concerns = [
        (legal, True),
        (length, tool.words),
        (leak, tool.public and guards.leak),
        (speech, tool.public and guards.speech),
        (game_rules, True),
        (own, guards.own),
        (judge, tool.public and guards.judge),
        (confidence, True),
    ]
    return [guardrail for guardrail, applies in concerns if applies]


@tool_input_guardrail
def readable(data: ToolInputGuardrailData) -> Verdict:
    attempt, given = _attempt(data), data.context
    arguments = attempt.begin(given.tool_name, given.tool_call_id, given.tool_arguments)
    tools = attempt.guards.game.persona(attempt.view.role).tools
    tool = next(t for t in tools if t.name == given.tool_name)
    call = legality.parse(tool, arguments, attempt.view.names)
    if isinstance(call, Objection):
        return _verdict(attempt, call)
    attempt.call = call
    return Verdict.allow()


@tool_input_guardrail
def query_limit(data: ToolInputGuardrailData) -> Verdict:
    attempt = _attempt(data)
    return _verdict(attempt, TOO_MANY_QUERIES if attempt.queries >= attempt.queries_left else None)


@tool_input_guardrail
def legal(data: ToolInputGuardrailData) -> Verdict:
    attempt, given = _attempt(data), data.context
    arguments = attempt.begin(given.tool_name, given.tool_call_id, given.tool_arguments)
    if attempt.accepted or attempt.held:  # the SDK runs every call in a reply
        return Verdict.reject_content(attempt.ignore())
    sent = json.loads(given.tool_arguments)
    unstated = sent.get("confidence") is None and not attempt.guards.needs_confidence
    if unstated and UNREADABLE not in sent:
        arguments = json.dumps(sent | {"confidence": 1})
    checked = legality.check(attempt.view, attempt.ask, given.tool_name, arguments)
    if isinstance(checked, Objection):
        return _verdict(attempt, checked)
    call, move = checked
    if "text" in call.words:
        move.args["text"] = tidied(move.text, attempt.view.seat, attempt.view.names)
        call = call.model_copy(update={"text": move.text})
    attempt.call = call
    stated = None if unstated else call.confidence
    attempt.draft = Decision(attempt.view.seat, move, "model", call.reasoning, stated)
    attempt.draft.injected = current().exchange.injected is not None
    return Verdict.allow()


@tool_input_guardrail
def length(data: ToolInputGuardrailData) -> Verdict:
    attempt = _attempt(data)
    written = (attempt.draft.move.args[name] for name in attempt.call.words)
    return _verdict(attempt, next(filter(None, map(runaway, written)), None))


@tool_input_guardrail
def leak(data: ToolInputGuardrailData) -> Verdict:
    attempt = _attempt(data)
    game, draft = attempt.guards.game, attempt.draft
    # The guard looks for a repeat of the latest thought, and a reply with a plan has two.
    known = [game.secrets(attempt.view).thinking(draft.reasoning)]
    if agenda := attempt.agenda:
        known.append(known[0].thinking(" ".join((agenda.goal, *agenda.steps))))
    text, claim = draft.move.text, draft.move.args.get("claim")
    kind = next(filter(None, (find_leak(type(game), each, text, claim) for each in known)), None)
    return _verdict(attempt, Objection("leak", kind) if kind else None)


@tool_input_guardrail
def speech(data: ToolInputGuardrailData) -> Verdict:
    attempt = _attempt(data)
    return _verdict(attempt, unfit(attempt.view, attempt.draft.move.text, attempt.prompt.texts))


@tool_input_guardrail
def game_rules(data: ToolInputGuardrailData) -> Verdict:
    attempt = _attempt(data)
    objection = attempt.guards.game.review(attempt.view, attempt.draft.move)
    switched_on = {"leak": attempt.guards.leak, "off_topic": attempt.guards.speech}
    return _verdict(
        attempt, objection if objection and switched_on.get(objection.mode, True) else None
    )


@tool_input_guardrail
async def own(data: ToolInputGuardrailData) -> Verdict:
    attempt = _attempt(data)
    assert attempt.guards.own
    return _verdict(attempt, await attempt.guards.own.objection(attempt.view, attempt.draft))


@tool_input_guardrail
async def judge(data: ToolInputGuardrailData) -> Verdict:
    attempt = _attempt(data)
    guards, text = attempt.guards, attempt.draft.move.text
    assert guards.judge
    secrets = guards.game.secrets(attempt.view)
    if attempt.draft.move.args.get("claim") in secrets.may_reveal:
        return Verdict.allow()
    leaks = await guards.judge.finds_leak(secrets, text)
    if leaks is None and guards.judge.blocks_without_verdict:
        return _verdict(attempt, Objection("leak", "judge_failed"))
    if leaks is None:
        attempt.log(Intervention("leak", "judge_failed", "allowed", draft=text))
    return _verdict(attempt, Objection("leak", "judge") if leaks else None)


@tool_input_guardrail
def confidence(data: ToolInputGuardrailData) -> Verdict:
    attempt = _attempt(data)
    if attempt.draft.confidence is None or not attempt.may_hold:
        return Verdict.allow()
    if drop := confidence_drop(attempt.view, attempt.ask, attempt.draft.confidence):
        attempt.held = attempt.draft
    return _verdict(attempt, drop)


def _attempt(data: ToolInputGuardrailData) -> Attempt:
    attempt: Attempt = data.context.context
    return attempt


def _verdict(attempt: Attempt, objection: Objection | None) -> Verdict:
    return Verdict.reject_content(attempt.reject(objection)) if objection else Verdict.allow()
