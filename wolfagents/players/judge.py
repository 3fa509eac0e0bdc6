"""An optional second leak check, by a model, on speeches that the first one passed."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Literal

from agents import FunctionTool, ModelSettings
from pydantic import BaseModel, ValidationError

from wolfagents.engine.decisions import Intervention, Objection
from wolfagents.models.backend import Backend, CallFailed
from wolfagents.models.chat import ChatModel
from wolfagents.players.turn import Turn


class _Verdict(BaseModel):
    reasoning: str = ""
    leak: bool


@dataclass(frozen=True)
class ModelJudge:
    backend: Backend
    timeout: float
    on_failure: Literal["allow", "block"]

    async def __call__(self, turn: Turn, text: str) -> Objection | None:
        try:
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
        try:
            await model.get_response(
                turn.texts("judge.instructions"),
                json.dumps(case, ensure_ascii=False),
                ModelSettings(temperature=0, tool_choice="required"),
                [tool],
            )
        finally:
            turn.judge_calls += model.calls
        return _Verdict.model_validate_json(model.answers[-1].calls[0].arguments)


async def _never_run(*_: object) -> None:
    """The verdict is read from the call itself."""
