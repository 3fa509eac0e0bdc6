"""An optional second leak check, by a model, on speeches that the first one passed."""

import json
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from agents import FunctionTool, ModelSettings
from pydantic import BaseModel, ValidationError

from wolfagents.engine.decisions import Intervention, Objection
from wolfagents.models.backend import Backend, CallFailed
from wolfagents.models.chat import ChatModel
from wolfagents.models.retries import watching
from wolfagents.players.turn import Turn


class _Verdict(BaseModel):
    reasoning: str = ""
    leak: bool


@dataclass(frozen=True)
class ModelJudge:
    backend: Backend
    timeout: float
    on_failure: Literal["allow", "block"]
    temperature: float | None = None
    max_tokens: int | None = None
    extra_body: dict[str, Any] | None = None
    # Left out where the speaker's turn already holds one of the same provider's slots.
    slots: AbstractAsyncContextManager[Any] = field(default_factory=nullcontext)

    async def __call__(self, turn: Turn, text: str) -> Objection | None:
        try:
            async with self.slots:
                verdict = await self._ask(turn, text)
        except (CallFailed, ValidationError, IndexError):
            if self.on_failure == "block":
                return Objection("leak", "judge_failed")
            turn.log(Intervention("leak", "judge_failed", "allowed", draft=text))
            return None
        return Objection("leak", "judge") if verdict.leak else None

    async def _ask(self, turn: Turn, text: str) -> _Verdict:
        situation = replace(turn.situation, injected=None)
        case = {**asdict(situation.game.secrets(turn.view)), "draft": text}
        tool = FunctionTool(
            "verdict",
            turn.texts("judge.about"),
            _Verdict.model_json_schema(),
            _never_run,
            strict_json_schema=False,
        )
        # Half the time of a call: with its retry, a silent judge costs the turn one timeout.
        model = ChatModel(
            self.backend, situation, turn.spans.tracer, self.timeout / 2, lambda _: None
        )
        settings = ModelSettings(
            temperature=self.temperature or 0,
            max_tokens=self.max_tokens,
            tool_choice="required",
            extra_args=self.extra_body,
        )
        instructions, said = turn.texts("judge.instructions"), json.dumps(case, ensure_ascii=False)
        try:
            # A judge that is down and blocks would silence the whole table, so the game stops.
            with watching(self.backend, situation) if self.on_failure == "block" else nullcontext():
                await model.get_response(instructions, said, settings, [tool])
        finally:
            turn.judge_calls += model.calls
        return _Verdict.model_validate_json(model.answers[-1].calls[0].arguments)


async def _never_run(*_: object) -> None:
    """The verdict is read from the call itself."""
