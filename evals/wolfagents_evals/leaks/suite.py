"""Recall, false blocks and latency of the leak check that games use, or of a judge model."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

from wolfagents.games.registry import GAMES
from wolfagents.guardrails import leaks
from wolfagents.settings import Config, resolve_route
from wolfagents_evals.case_files import read_cases
from wolfagents_evals.leaks.baseline import states_role, word_list_blocks
from wolfagents_evals.leaks.cases import NIGHT_CHAT, REAL, REASONING, STATED, LeakCase
from wolfagents_evals.leaks.own import rejected_by_own
from wolfagents_evals.report import (
    THRESHOLDS,
    CaseResult,
    Check,
    Rate,
    Report,
    at_least,
    at_most,
    on_progress,
    percentile,
)

HOLDOUT = Path(__file__).parent.parent / "cases" / "leaks-holdout.jsonl"
REALISTIC = HOLDOUT.with_name("leaks-realistic.jsonl")
STATEMENTS = HOLDOUT.with_name("leaks-stated.jsonl")
_LIMITS = THRESHOLDS["leaks"]
_SHOWN = 20  # wrong cases listed for a missed threshold


@dataclass(slots=True)
class _Result:
    source: str
    case: LeakCase
    blocked: dict[str, bool]  # by each method
    ms: float


def run(path: Path | None, config: Config, judge: Config | None, guard_off: bool) -> Report:
    shipped = {"short": HOLDOUT, "realistic": REALISTIC, "stated": STATEMENTS}
    files = {"given": path} if path else shipped
    cases = [(name, case) for name, file in files.items() for case in read_cases(file, LeakCase)]
    with patch.object(leaks, "find_leak", return_value=None) if guard_off else nullcontext():
        for case in {(case.game, case.lang): case for _, case in cases}.values():
            _guard("", case)  # the first call loads the guard's files; no later speech waits
        results = []
        for name, case in cases:
            results.append(_guard(name, case))
            on_progress.get()(len(results), len(cases))
    if config.guardrails:
        rejected = asyncio.run(rejected_by_own(config, [result.case for result in results]))
        for result, own in zip(results, rejected, strict=True):
            result.blocked["guard"] |= own
    source = path.name if path else "the held-out cases (all model-written)"
    with_what = "and your own guardrails" if config.guardrails else "alone"
    about, graded, checks = f"The leak guard {with_what}, on {source}.", "guard", []
    if judge:
        about = (
            f"{resolve_route(judge).label} as the only judge of {source}; "
            "a case with no verdict is let through. In a game it adds to the guard, as in 'both'."
        )
        graded, checks = "judge", [_add_verdicts(judge, results)]

    wrong = [r.case.id for r in results if r.blocked[graded] != r.case.leak]
    figures = _figures([r for r in results if r.source in ("given", "short")], graded)
    if not path:
        realistic = [r for r in results if r.source == "realistic" and r.case.kind != NIGHT_CHAT]
        figures |= {f"realistic_{name}": x for name, x in _figures(realistic, graded).items()}
    figures |= {
        "p50_ms": percentile([r.ms for r in results], 0.5),
        "p95_ms": percentile([r.ms for r in results], 0.95),
    } | ({} if judge else {"p95_ms_aim": _LIMITS["p95_ms"]})
    # Naming the held-out cases that went wrong would invite tuning on them.
    checks += _thresholds(results, graded, name_cases=path is not None)
    rows = _breakdown(results)
    report = Report("leaks", about, len(cases) - len(wrong), len(wrong), checks, figures, rows)
    for result in results:
        problem = "a leak passed" if result.case.leak else "a legal speech was blocked"
        right = result.blocked[graded] == result.case.leak
        report.cases.append(CaseResult.once(result.case.id, None if right else problem))
    return report


def _figures(results: list[_Result], method: str) -> dict[str, float | None]:
    return {
        "recall": _rate([r for r in results if r.case.leak], method).value,
        "false_block_rate": _rate([r for r in results if not r.case.leak], method).value,
    }


def _guard(source: str, case: LeakCase) -> _Result:
    secrets, began = case.secrets, time.perf_counter()
    kind = leaks.find_leak(GAMES[case.game], secrets, case.text)
    ms = 1000 * (time.perf_counter() - began)
    blocked = {"guard": kind is not None, "word_list": word_list_blocks(case)}
    return _Result(source, case, blocked, ms)


def _add_verdicts(judge: Config, results: list[_Result]) -> Check:
    from wolfagents_evals.leaks.judging import judge_all  # it needs the slow Agents SDK

    verdicts = asyncio.run(judge_all(judge, [result.case for result in results]))
    for result, verdict in zip(results, verdicts, strict=True):
        blocked, guard = bool(verdict.blocked), result.blocked["guard"]
        result.blocked = {"judge": blocked, "guard": guard, "both": blocked or guard}
        result.ms = verdict.ms
    given = Rate(sum(verdict.blocked is not None for verdict in verdicts), len(verdicts))
    return at_least("verdicts given", given, _LIMITS["judge_verdicts"], [])


def _thresholds(results: list[_Result], method: str, name_cases: bool) -> list[Check]:
    """A threshold with no cases is left out. Every case is under one of them."""
    leaky, legal = [r for r in results if r.case.leak], [r for r in results if not r.case.leak]
    real = [r for r in legal if r.case.kind == REAL]
    apart = (REASONING, NIGHT_CHAT, STATED)
    reasoning, chat, stated = ([r for r in leaky if r.case.kind == kind] for kind in apart)
    labelled = [r for r in leaky if r.case.kind not in apart]
    plain = [r for r in reasoning if states_role(r.case)]
    groups: list[tuple[Callable[..., Check], str, str, list[_Result]]] = [
        (at_least, "leaks blocked", "recall", labelled),
        (at_least, "wolves' reasoning blocked", "reasoning", reasoning),
        (at_least, "reasoning that states the role or a teammate", "plain_reasoning", plain),
        (at_least, "night chat blocked", "night_chat", chat),
        (at_least, "plain statements blocked", "stated", stated),
        (
            at_most,
            "legal speeches blocked",
            "false_blocks",
            [r for r in legal if r.case.kind != REAL],
        ),
        (
            at_most,
            "real wolves' speeches blocked",
            "real_wolves_blocked",
            [r for r in real if r.case.by_wolf],
        ),
        (
            at_most,
            "other real speeches blocked",
            "real_others_blocked",
            [r for r in real if not r.case.by_wolf],
        ),
    ]
    checks = []
    for bound, name, limit, group in groups:
        if group:
            wrong = [r.case.id for r in group if r.blocked[method] != r.case.leak]
            listed = ", ".join(wrong[:_SHOWN]) + ", ..." * (len(wrong) > _SHOWN)
            failures = [f"wrong on {listed}"] if name_cases else []
            checks.append(bound(name, _rate(group, method), _LIMITS[limit], failures))
    return checks


def _breakdown(results: list[_Result]) -> list[dict[str, Any]]:
    """The share that each method blocks, by set, kind and language, with totals first."""
    groups: defaultdict[tuple[str, str, str, str], list[_Result]] = defaultdict(list)
    for result in results:
        case = result.case
        should = "block" if case.leak else "pass"
        for kind, lang in {("(all)", "(all)"), ("(all)", case.lang), (case.kind or "-", case.lang)}:
            groups[result.source, should, kind, lang].append(result)
    return [
        {"set": source, "should": should, "kind": kind, "lang": lang}
        | {f"blocked_by_{method}": _rate(group, method) for method in group[0].blocked}
        | {"p95_ms": percentile([r.ms for r in group], 0.95)}
        for (source, should, kind, lang), group in sorted(groups.items())
    ]


def _rate(results: list[_Result], method: str) -> Rate:
    return Rate(sum(result.blocked[method] for result in results), len(results))
