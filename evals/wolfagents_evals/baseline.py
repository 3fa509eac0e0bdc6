"""Did a suite get worse than in an earlier report, by more than chance?"""

import json
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter
from scipy.stats import hypergeom

from wolfagents.errors import ConfigError
from wolfagents_evals.report import CaseResult, Check, Report

RISK = 0.05
_CASES = TypeAdapter(list[CaseResult])


class Baseline:
    """A report that `wolfagents eval --json` printed."""

    def __init__(self, path: Path, suites: list[str]) -> None:
        try:
            whole = json.loads(path.read_bytes())  # as bytes, since PowerShell saves UTF-16
            parts = whole.get("suites") or {whole["suite"]: whole}
            self._cases = {
                name: _CASES.validate_python(part["cases"]) for name, part in parts.items()
            }
        except OSError as error:
            raise ConfigError(f"Can't read {path}: {error.strerror}.") from None
        except (ValueError, KeyError, AttributeError, TypeError, RecursionError):
            raise ConfigError(
                f"{path} isn't a report with cases. Make one with `eval --json`."
            ) from None
        if missing := [suite for suite in suites if suite not in self._cases]:
            raise ConfigError(f"{path} has no run of {missing[0]}. Make one with `eval --json`.")
        self._path = path

    def compare(self, report: Report) -> None:
        """Adds a check and the figures behind it. Cases that only one run has are left out."""
        before = {case.id: case for case in self._cases[report.suite]}
        pairs = [(before[case.id], case) for case in report.cases if case.id in before]
        if not pairs:
            raise ConfigError(f"{self._path} has none of this run's cases of {report.suite}.")
        worse = [_change(old, new) for old, new in pairs if _share(new) < _share(old)]
        better = [_change(old, new) for old, new in pairs if _share(new) > _share(old)]
        chance = chance_of_so_few_passes(pairs)
        ok = chance > RISK + 1e-9
        measured = (
            f"{len(worse)} of {len(pairs)} cases worse, {len(better)} better; p = {chance:.3f}"
        )
        report.checks.append(
            Check("no worse than the baseline", ok, measured, f"p over {RISK}", [] if ok else worse)
        )
        report.figures |= {"baseline_p": chance, "got_worse": worse, "got_better": better}


def chance_of_so_few_passes(pairs: list[tuple[CaseResult, CaseResult]]) -> float:
    """If nothing had changed, each case's passes would fall to either run by chance alone. This is
    Fisher's exact test, stratified by case. With one try each, it is the sign test."""
    totals, observed = np.ones(1), 0
    for old, new in pairs:
        tries, passes = old.tries + new.tries, old.passes + new.passes
        if 0 < passes < tries:
            totals = np.convolve(
                totals, hypergeom.pmf(range(new.tries + 1), tries, passes, new.tries)
            )
            observed += new.passes
    return float(totals[: observed + 1].sum())


def _share(case: CaseResult) -> float:
    return case.passes / case.tries


def _change(old: CaseResult, new: CaseResult) -> str:
    return f"{new.id} ({old.passes}/{old.tries} to {new.passes}/{new.tries})"
