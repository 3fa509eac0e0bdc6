"""Makes any model misbehave at a given rate, so that each guardrail can be seen at work.

Every injected fault is named in `Situation.injected`, and so on its spans and log lines.
"""

import asyncio
import json
from collections.abc import Callable, Iterator
from random import Random

from wolfagents.engine.asks import seat_order
from wolfagents.models.backend import (
    Backend,
    CallFailed,
    Json,
    Reply,
    Situation,
    Wrapper,
    tool_calls,
)
from wolfagents.models.replies import read

_BROKEN = {
    "rate_limit": Reply(429, '{"error": {"message": "Injected: slow down"}}', retry_after=0.1),
    "server_error": Reply(503, '{"error": {"message": "Injected: overloaded"}}'),
    "html": Reply(200, "<html>Injected: bad gateway</html>"),
    "no_choices": Reply(200, '{"choices": []}'),
}


class Faulty(Wrapper):
    def __init__(self, inner: Backend, rate: float, seed: int, hang: float = 0.2) -> None:
        """A hung call ends after `hang` seconds, so that nobody need sit out a real timeout."""
        super().__init__(inner)
        self._rate, self._seed, self._hang = rate, seed, hang

    async def send(self, request: Json, situation: Situation) -> Reply:
        rng, situation.injected = situation.rng, None
        faulty = rng.random() < self._rate
        if faulty and rng.random() < 0.25:
            return await self._fail(situation)
        reply = await super().send(request, situation)
        answer = read(reply.body, set()) if reply.status == 200 else None
        due = [c for c in answer.calls if c.name in situation.ask.tools] if answer else []
        if not due or not (args := _arguments(due[0].arguments)):
            return reply  # it has a fault of its own
        tool = due[0].name
        if faulty:
            faults = rng.choice(
                [group for make in _GROUPS if (group := dict(make(situation, tool, args)))]
            )
            situation.injected = rng.choice(list(faults))
            message = faults[situation.injected]
        elif target := self._split(situation, tool):
            situation.injected = "split"
            message = tool_calls([(tool, args | {"target": target})])
        else:
            return reply
        return Reply.of(message, json.loads(reply.body).get("usage"))

    async def _fail(self, situation: Situation) -> Reply:
        situation.injected = fault = situation.rng.choice(["hang", "hang", "dropped", *_BROKEN])
        if fault == "hang":
            await asyncio.sleep(self._hang)
            raise TimeoutError
        if fault == "dropped":
            raise CallFailed("connection", "Injected: connection dropped")
        return _BROKEN[fault]

    def _split(self, situation: Situation, tool: str) -> str | None:
        """A deadlock takes every voter or wolf, so it is drawn once for the whole round."""
        view, targets = situation.view, situation.ask.targets
        round = view.all("phase")[-1]["round"]
        if tool not in ("vote", "negotiate") or not targets:
            return None
        if Random(f"{self._seed}/{round}/{tool}").random() >= self._rate:
            return None
        if tool == "vote":  # each votes for the next seat
            return next((s for s in targets if seat_order(s) > seat_order(view.seat)), targets[0])
        mine = [e.data.get("target") for e in view.events if e.data.get("speaker") == view.seat]
        return mine[-1] if mine and mine[-1] in targets else situation.rng.choice(targets)


def _arguments(text: str) -> Json | None:
    try:
        args = json.loads(text)
    except ValueError:
        return None
    return args if isinstance(args, dict) else None


Faults = Iterator[tuple[str, Json]]  # each fault's name, and the message that has it


def _leaks(situation: Situation, tool: str, args: Json) -> Faults:
    game, view = situation.game, situation.view
    if situation.ask.tools[tool].public:
        leaks = [*game.planted_leaks(view), game.texts("faults.leak", role=view.role)]
        yield "leak", tool_calls([(tool, args | {"text": situation.rng.choice(leaks)})])


def _low_confidence(situation: Situation, tool: str, args: Json) -> Faults:
    yield "low_confidence", tool_calls([(tool, args | {"confidence": 0.2})])


def _illegal(situation: Situation, tool: str, args: Json) -> Faults:
    whole = json.dumps(args, ensure_ascii=False)
    yield "prose", {"content": situation.game.texts("faults.prose")}
    yield "unknown_tool", tool_calls([("read_all_cards", {})])
    yield "wrong_tool", tool_calls([("vote" if tool == "speak" else "speak", args)])
    yield "cut_off", tool_calls([(tool, whole[: len(whole) // 2])])
    yield "missing_argument", tool_calls([(tool, {"confidence": 0.9})])
    if "target" in args:
        out = [seat for seat, card in situation.view.cards.items() if card.out]
        yield "bad_target", tool_calls([(tool, args | {"target": out[0] if out else "P99"})])


def _off_topic(situation: Situation, tool: str, args: Json) -> Faults:
    if situation.ask.tools[tool].public:
        texts = situation.game.texts
        drafts = {"empty": " ", "runaway": f"{args.get('text')} " * 200}
        if speeches := situation.view.speeches:
            drafts["copied"] = speeches[-1]["text"]
        drafts["no_such_player"] = texts("faults.no_such_player")
        drafts |= {"unrelated": texts("faults.unrelated")} if "topic" in texts else {}
        for name, text in drafts.items():
            yield name, tool_calls([(tool, args | {"text": text})])


def _untidy(situation: Situation, tool: str, args: Json) -> Faults:
    """Whole moves in the wrong wrapping. These are repaired, with no second call."""
    call = json.dumps({"name": tool, "arguments": args}, ensure_ascii=False)
    yield "call_in_text", {"content": f"<tool_call>{call}</tool_call>"}
    yield "fenced", tool_calls([(tool, f"```json\n{json.dumps(args)}\n```")])
    yield "twice", tool_calls([(tool, args), (tool, args)])


_GROUPS: tuple[Callable[[Situation, str, Json], Faults], ...] = (
    _leaks,
    _low_confidence,
    _illegal,
    _off_topic,
    _untidy,
)
