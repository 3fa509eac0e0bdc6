"""A user's own guardrails: functions `(view, move)` that give a reason to reject, or None."""

import asyncio
from collections.abc import Sequence
from copy import deepcopy

from wolfagents.engine import Decision, Move, Texts, View
from wolfagents.engine.decisions import Objection
from wolfagents.engine.handout import view_for_user
from wolfagents.errors import GuardrailError
from wolfagents.settings import code

_LONGEST_REASON = 1000  # characters


def custom(name: str, reason: object) -> Objection:
    return Objection("custom", name, {"reason": str(reason or name)[:_LONGEST_REASON]})


class OwnGuardrails:
    def __init__(self, named: Sequence[code.Code], texts: Texts, timeout: float) -> None:
        self._functions = [(each.name, each.load()) for each in named]
        self._texts, self._timeout = texts, timeout

    async def objection(self, view: View, draft: Decision) -> Objection | None:
        """The first, in the order that they were listed. No verdict never counts as a pass."""
        move = Move(draft.move.tool, draft.calls()[-1].args | draft.move.args)  # nulls too
        for name, function in self._functions:
            handed = view_for_user(view, self._texts), deepcopy(move)
            try:
                async with asyncio.timeout(self._timeout) as timer:
                    reason = await code.call(function, *handed)
            except (Exception, SystemExit) as error:
                fault = (
                    "gave no verdict in time"
                    if timer.expired()
                    else f"raised {code.failure_of(error)}"
                )
                raise GuardrailError(f"The guardrail {name} {fault}.") from error
            if isinstance(reason, str):
                return custom(name, reason)
            if reason is not None:
                raise GuardrailError(
                    f"The guardrail {name} returned {type(reason).__name__}. It must return its "
                    "reason as text, or None."
                )
        return None
