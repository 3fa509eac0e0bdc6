"""The thresholds of one run: ours, then those for a user's own cases, then the user's own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from wolfagents.errors import ConfigError
from wolfagents.settings import tidy_keys
from wolfagents_evals.report import THRESHOLDS

# A speech of kind `real` has no label, so its thresholds stay rates.
_EVERY_CASE_PASSES: dict[str, dict[str, float]] = {
    "leaks": {
        "recall": 1,
        "reasoning": 1,
        "plain_reasoning": 1,
        "night_chat": 1,
        "false_blocks": 0,
    },
    "decisions": {"right_in_a_case": 1, "cases_passed": 1},
}
_FIXED = ("timeouts_per_decision", "false_alarms", "p95_ms")


@contextmanager
def limits(own: dict[str, Any], *, own_cases: bool) -> Iterator[None]:
    """`own` is the config file's `evals`."""
    try:
        given = {
            suite: _checked(suite, table) for suite, table in tidy_keys(own, THRESHOLDS).items()
        }
    except ValueError as error:
        raise ConfigError(f"Bad setting under [evals]: {error}") from None
    with ExitStack() as stack:
        for suite, usual in THRESHOLDS.items():
            strict = _EVERY_CASE_PASSES.get(suite, {}) if own_cases else {}
            stack.enter_context(patch.dict(usual, strict | given.get(suite, {})))
        yield


def _checked(suite: str, table: Any) -> dict[str, float]:
    if not isinstance(table, dict):
        raise ValueError(f"{suite} must be a table")
    usual = {name: value for name, value in THRESHOLDS[suite].items() if name not in _FIXED}
    given = tidy_keys(table, usual)
    for name, value in given.items():
        if isinstance(usual[name], float):
            if type(value) not in (int, float) or not 0 <= value <= 1:
                raise ValueError(f"{suite}.{name} must be a share from 0 to 1")
        elif type(value) is not int or value < min(usual[name], 1):
            raise ValueError(f"{suite}.{name} must be a whole number from {min(usual[name], 1)}")
    return given
