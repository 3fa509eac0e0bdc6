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
# In a tournament, a turn that the endpoint failed is put again this often before it falls back.
_PUT_AGAIN, _PUT_AGAIN_IF_LIMITED = DOWN_AFTER, 30
_LONGEST_PAUSE = 30  # seconds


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
            last = _underlying(failure)
            problem = "timed_out" if last.cause == "out_of_time" else last.cause
            raise stop(backend, problem, last.detail or problem.replace("_", " ")) from None
        raise


def pause_to_ask_again(backend: Backend, failure: CallFailed, times: int) -> float | None:
    """Seconds until a failed turn is put again, or None if the model must answer for it."""
    cause = _underlying(failure).cause
    # While the endpoint answers others, a timeout is this model being slow.
    outage = cause in ("timed_out", "out_of_time") and backend.health.silent_turns > 0
    most = _PUT_AGAIN_IF_LIMITED if cause == "rate_limited" else _PUT_AGAIN
    if (cause in QUICK or outage) and times < most:
        return min(2.0 ** (times + 1), _LONGEST_PAUSE)
    return None


def _underlying(failure: CallFailed) -> CallFailed:
    """A turn that ran out of time may have spent it on another failure."""
    return failure.__cause__ if isinstance(failure.__cause__, CallFailed) else failure


def _failure(state: RetryCallState) -> CallFailed:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, CallFailed)
    return failure
