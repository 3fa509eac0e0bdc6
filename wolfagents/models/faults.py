"""Makes any model misbehave at a given rate, so that each guardrail can be seen at work.

Every injected fault is named in its call's `Exchange`, and so on its spans and log lines.
"""

import asyncio
import json
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from agents import ModelResponse

from wolfagents.engine import seat_order
from wolfagents.models.base import ModelWrapper, Request, call_item, reply_of, text_item
from wolfagents.models.context import CallContext, Json
from wolfagents.models.offline import TEXTS
from wolfagents.models.repairing import UNREADABLE, repaired
from wolfagents.servers import CallFailed

_FAILURES = {
    "dropped": "connection",
    "rate_limit": "rate_limited",
    "server_error": "server_error",
    "html": "broken_reply",
    "no_choices": "broken_reply",
}
Faults = Iterator[tuple[str, list[Any]]]  # each fault's name, and the reply that has it


@dataclass
class FaultyModel(ModelWrapper):
    rate: float
    seed: int
    hang: float = 0.2  # seconds, so that nobody need sit out a real timeout

    async def respond(self, request: Request) -> ModelResponse:
        context = self.context
        faulty = context.rng.random() < self.rate
        if faulty and context.rng.random() < 0.25:
            await self._fail()
        response = await request.send_to(self.inner)
        output = repaired(response.output, set()).output
        due = next(
            (item for item in output if getattr(item, "name", "") in context.ask.tools), None
        )
        if due is None or UNREADABLE in (args := json.loads(due.arguments)):
            return response  # it has a fault of its own
        if faulty:
            groups = (dict(make(context, due.name, args)) for make in _GROUPS)
            faults = context.rng.choice(list(filter(None, groups)))
            context.exchange.injected = context.rng.choice(list(faults))
            return reply_of(*faults[context.exchange.injected])
        if target := self._split(context, due.name):
            context.exchange.injected = "split"
            return reply_of(call_item(due.name, args | {"target": target}))
        return response

    async def _fail(self) -> None:
        self.context.exchange.injected = fault = self.context.rng.choice(
            ["hang", "hang", *_FAILURES]
        )
        if fault == "hang":
            await asyncio.sleep(self.hang)
            raise TimeoutError
        wait = 0.1 if fault == "rate_limit" else None
        raise CallFailed(_FAILURES[fault], f"Injected: {fault}", retry_after=wait)

    def _split(self, context: CallContext, tool: str) -> str | None:
        """A deadlock takes every voter or teammate, so it is drawn once for the whole round."""
        view, targets = context.view, context.ask.targets
        proposal = context.ask.tools[tool].words and not context.ask.tools[tool].public
        if not targets or not (proposal or tool == "vote"):
            return None
        if Random(f"{self.seed}/{view.all('phase')[-1]['round']}/{tool}").random() >= self.rate:
            return None
        if tool == "vote":  # each votes for the next seat
            return next((s for s in targets if seat_order(s) > seat_order(view.seat)), targets[0])
        mine = [e.data.get("target") for e in view.events if e.data.get("speaker") == view.seat]
        return mine[-1] if mine and mine[-1] in targets else context.rng.choice(targets)


def _leaks(context: CallContext, tool: str, args: Json) -> Faults:
    if context.ask.tools[tool].public:
        aloud = context.game.texts.over(TEXTS)("faults.leak", role=context.view.role)
        leak = context.rng.choice([*context.game.planted_leaks(context.view), aloud])
        yield "leak", [call_item(tool, args | {"text": leak})]


def _low_confidence(context: CallContext, tool: str, args: Json) -> Faults:
    yield "low_confidence", [call_item(tool, args | {"confidence": 0.2})]


def _illegal(context: CallContext, tool: str, args: Json) -> Faults:
    whole = json.dumps(args, ensure_ascii=False)
    yield "prose", [text_item(context.game.texts.over(TEXTS)("faults.prose"))]
    yield "unknown_tool", [call_item("read_all_cards", {})]
    yield "wrong_tool", [call_item("vote" if tool == "speak" else "speak", args)]
    yield "cut_off", [call_item(tool, whole[: len(whole) // 2])]
    yield "missing_argument", [call_item(tool, {})]
    if "target" in args:
        out = [seat for seat, card in context.view.cards.items() if card.out]
        yield "bad_target", [call_item(tool, args | {"target": out[0] if out else "P99"})]


def _off_topic(context: CallContext, tool: str, args: Json) -> Faults:
    if context.ask.tools[tool].public:
        texts = context.game.texts.over(TEXTS)
        drafts = {"empty": " ", "runaway": f"{str(args.get('text'))[:500]} " * 200}
        if speeches := context.view.speeches:
            drafts["copied"] = speeches[-1]["text"]
        drafts["no_such_player"] = texts("faults.no_such_player")
        drafts |= {"unrelated": texts("faults.unrelated")} if "topic" in texts else {}
        for name, text in drafts.items():
            yield name, [call_item(tool, args | {"text": text})]


def _untidy(context: CallContext, tool: str, args: Json) -> Faults:
    """Whole moves in the wrong wrapping. These are repaired, with no second call."""
    call = json.dumps({"name": tool, "arguments": args}, ensure_ascii=False)
    yield "call_in_text", [text_item(f"<tool_call>{call}</tool_call>")]
    yield "fenced", [call_item(tool, f"```json\n{json.dumps(args)}\n```")]
    yield "twice", [call_item(tool, args), call_item(tool, args)]


_GROUPS = (_leaks, _low_confidence, _illegal, _off_topic, _untidy)
