"""Runs one trial for each of many seeds, on every core, and sums up what went wrong."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from wolfagents.games.registry import GAMES
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.settings import Config, load_plugins
from wolfagents.store import Store
from wolfagents.testing.sandbox import scratch_store
from wolfagents_evals.report import THRESHOLDS, CaseResult, Check, Rate, Report, on_progress
from wolfagents_evals.variety import varied

_BATCH = 10  # seeds that share a throwaway record, which keeps the disk's use flat
_MOST_WORKERS = 8
_SHOWN = 10  # failures listed for each check
ENDS = "ends"  # the check that a crash fails


@dataclass(slots=True)
class Outcome:
    seed: int
    game: str
    lang: str
    problems: dict[str, str] = field(default_factory=dict)  # the first of each check
    counts: Counter[str] = field(default_factory=Counter)

    def fail(self, check: str, problem: str) -> None:
        self.problems.setdefault(check, problem)


Trial = Callable[[Store, Config, Outcome, bool], None]


def run_seeds(
    suite: str, trial: Trial, checks: Mapping[str, str], seeds: range, guard_off: bool
) -> tuple[Report, Counter[str]]:
    """A report with one check for each name in `checks`, and the sum of the trials' counts."""
    counts: Counter[str] = Counter()
    broken: Counter[str] = Counter()
    played: Counter[tuple[str, str]] = Counter()
    failed: Counter[tuple[str, str]] = Counter()
    failures: dict[str, list[str]] = {check: [] for check in checks}
    cases = []
    for outcome in _outcomes(trial, seeds, guard_off):
        cases.append(CaseResult.once(f"seed {outcome.seed}", "; ".join(outcome.problems.values())))
        on_progress.get()(len(cases), len(seeds))
        counts += outcome.counts
        played[outcome.game, outcome.lang] += 1
        failed[outcome.game, outcome.lang] += bool(outcome.problems)
        repeat = f"wolfagents eval {suite} --seed {outcome.seed} --games 1"
        for check, problem in outcome.problems.items():
            broken[check] += 1
            if broken[check] <= _SHOWN:
                said = f"{outcome.game}, {outcome.lang}: {problem}. Repeat it: {repeat}"
                failures[check].append(said + " --guard-off" * guard_off)
    total, allowed = len(seeds), THRESHOLDS[suite]["failures"]
    needed = f"all but {allowed}" if allowed else "all"
    results = [
        Check(name, broken[key] <= allowed, Rate(total - broken[key], total), needed, failures[key])
        for key, name in checks.items()
    ]
    report = Report(suite, "", total - failed.total(), failed.total(), results, cases=cases)
    report.breakdown = [
        {"game": game, "lang": lang, "passed": Rate(games - failed[game, lang], games)}
        for (game, lang), games in sorted(played.items())
    ]
    return report, counts


def _outcomes(trial: Trial, seeds: range, guard_off: bool) -> Iterator[Outcome]:
    batches = [seeds[start : start + _BATCH] for start in range(0, len(seeds), _BATCH)]
    work = partial(_run_batch, trial, guard_off)
    workers = min(os.cpu_count() or 1, _MOST_WORKERS, len(batches) // 2)
    if workers < 2:
        for batch in batches:
            yield from work(batch)
        return
    plugins = [each.__module__ for each in (*GAMES.values(), *ROLES.values())]
    pool = ProcessPoolExecutor(workers, initializer=load_plugins, initargs=(plugins,))
    try:
        for outcomes in pool.map(work, batches):
            yield from outcomes
    finally:
        pool.shutdown(cancel_futures=True)


def _run_batch(trial: Trial, guard_off: bool, seeds: range) -> list[Outcome]:
    outcomes = []
    with scratch_store() as store:
        for seed in seeds:
            config = varied(seed)
            outcomes.append(outcome := Outcome(seed, config.game, config.lang))
            try:
                trial(store, config, outcome, guard_off)
            except Exception as error:  # a crash is a finding, and the other seeds still run
                cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
                outcome.fail(ENDS, f"stopped by {repr(cause)[:300]}")
    return outcomes
