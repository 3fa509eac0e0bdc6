"""Tries a failed call again."""

from collections import Counter
from dataclasses import dataclass
from typing import cast

from agents import ModelResponse
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from wolfagents.models.base import CallFailed, ModelWrapper, Request
from wolfagents.models.context import current
from wolfagents.models.outages import QUICK, Availability, jittered

TRIES = {"quick": 4, "timed_out": 2, "length": 2, "content_filter": 2}  # any other cause: 1
FIRST_PAUSE = 0.5  # seconds; it doubles with each quick failure


@dataclass
class RetryingModel(ModelWrapper):
    timeout: float
    availability: Availability

    async def respond(self, request: Request) -> ModelResponse:
        context = current()
        failures: Counter[str] = Counter()  # by kind, so that a 429 doesn't use up a timeout

        def used_up(state: RetryCallState) -> bool:
            if context.exchange.adapted:
                return False  # each adaptation gives something up, so they can't go on for ever
            kind = "quick" if _failure(state).cause in QUICK else _failure(state).cause
            failures[kind] += 1
            if failures[kind] >= TRIES.get(kind, 1):
                return True
            context.on_retry(_failure(state))
            return False

        def pause(state: RetryCallState) -> float:
            if (failure := _failure(state)).retry_after is not None:
                return failure.retry_after
            # Scaled down with a short timeout, so that all the tries fit in a turn.
            backoff = min(FIRST_PAUSE, self.timeout / 8) * 2 ** failures["quick"]
            return jittered(backoff) if failure.cause in QUICK else 0

        retrying = AsyncRetrying(
            retry=retry_if_exception_type(CallFailed), stop=used_up, wait=pause, reraise=True
        )
        response: ModelResponse = await retrying(request.send_to, self.inner)
        self.availability.answered()
        return response


def _failure(state: RetryCallState) -> CallFailed:
    return cast(CallFailed, state.outcome and state.outcome.exception())
