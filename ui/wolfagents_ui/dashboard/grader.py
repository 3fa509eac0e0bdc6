"""Runs one eval suite for the page: a request on stdin, and progress and the report on stdout.

It is a process of its own, since the suites patch what the server's games would be using.
"""

import json
import sys
from pathlib import Path
from typing import Any

from wolfagents.errors import WolfagentsError
from wolfagents.settings import CUSTOM, Config, Destination, Provider
from wolfagents_evals.case_files import read_cases
from wolfagents_evals.report import Report, on_progress
from wolfagents_evals.run import Request, run


def main() -> None:
    asked, out, sys.stdout = json.load(sys.stdin), sys.stdout, sys.stderr  # a plugin may print

    def tell(**news: Any) -> None:
        print(json.dumps(news), file=out, flush=True)

    sys.path += [folder for folder in asked["path"] if folder not in sys.path]
    for url, key in asked["keys"].items():
        Destination(url, CUSTOM, "", Provider(), url).hold_key(key)
    on_progress.set(lambda done, total: tell(done=done, total=total))
    try:
        cases, config = asked["cases"] and Path(asked["cases"]), Config.load(**asked["config"])
        (report,) = run(Request(asked["suite"], cases, config, asked["graded"], asked["games"]))
        tell(report=report.as_json(), cases=_failing(report, cases))
    except WolfagentsError as error:
        tell(error=str(error))


def _failing(report: Report, path: Path | None) -> dict[str, Any]:
    """What each case that failed holds, where it comes from a file."""
    cases: list[Any] = []
    if report.suite == "leaks":
        from wolfagents_evals.leaks.cases import LeakCase
        from wolfagents_evals.leaks.suite import HOLDOUT, REALISTIC

        cases = [*read_cases(HOLDOUT, LeakCase), *read_cases(REALISTIC, LeakCase)]
    if report.suite == "decisions":
        from wolfagents_evals.decisions.cases import DecisionCase
        from wolfagents_evals.decisions.suite import SHIPPED

        cases = read_cases(path or SHIPPED, DecisionCase)
    left_out = {"id", "moves", "drawn", "options", "seed"}
    return {
        result.id: case.model_dump(mode="json", exclude=left_out)
        for result, case in zip(report.cases, cases, strict=False)
        if not result.ok
    }


if __name__ == "__main__":
    main()
