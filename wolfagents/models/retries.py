"""How often a failed call is tried, and when an endpoint counts as down."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from wolfagents.models.backend import Backend, CallFailed, Situation
from wolfagents.models.refusals import stop

QUICK = ("rate_limited", "server_error", "connection", "unreachable", "broken_reply")
TRIES = {"timed_out": 2, "length": 2, "content_filter": 2, "quick": 4}  # any other cause: 1
FIRST_PAUSE = 0.5  # seconds; it doubles with each quick failure
DOWN_AFTER = 3  # turns in a row that got no answer
# The endpoint is up; it is this prompt or this reply that it has trouble with.
_SIGNS_OF_LIFE = ("length", "content_filter", "moderated")


def retrying(timeout: float, on_retry: Callable[[CallFailed], None]) -> AsyncRetrying:
    """Slow and quick failures have counts of their own, so a 429 doesn't use up a timeout."""
    failures: Counter[str] = Counter()

    def used_up(state: RetryCallState) -> bool:
        cause = _failure(state).cause
        kind = "quick" if cause in QUICK else cause
        failures[kind] += 1
        return failures[kind] >= TRIES.get(kind, 1)

    def pause(state: RetryCallState) -> float:
        failure = _failure(state)
        if failure.retry_after is not None:
            return failure.retry_after
        # Scaled down with a short timeout, so that all the tries fit in a turn.
        return (
            min(FIRST_PAUSE, timeout / 8) * 2.0 ** failures["quick"]
            if failure.cause in QUICK
            else 0
        )

    return AsyncRetrying(
        retry=retry_if_exception_type(CallFailed),
        stop=used_up,
        wait=pause,
        before_sleep=lambda state: on_retry(_failure(state)),
        reraise=True,
    )


@contextmanager
def watching(backend: Backend, situation: Situation) -> Iterator[None]:
    """Around one turn: stop the game, in place of another fallback, if the endpoint is down."""
    health = backend.health
    answers, silent_turns = health.answers, health.silent_turns
    try:
        yield
    except CallFailed as failure:
        if situation.injected or failure.cause in _SIGNS_OF_LIFE:
            raise
        if health.answers == answers:
            health.silent_turns = max(health.silent_turns, silent_turns + 1)
        if failure.cause == "unreachable" or health.silent_turns >= DOWN_AFTER:
            last = failure.__cause__ if isinstance(failure.__cause__, CallFailed) else failure
            problem = "timed_out" if last.cause == "out_of_time" else last.cause
            raise stop(backend, problem, last.detail or problem.replace("_", " ")) from None
        raise


def _failure(state: RetryCallState) -> CallFailed:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, CallFailed)
    return failure
