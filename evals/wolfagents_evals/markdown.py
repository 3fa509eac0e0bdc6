"""Reports as a short summary for a pull request."""

import re

from wolfagents.engine import printable
from wolfagents_evals.report import Report

_SHOWN = 20  # failures listed for each check


def markdown(reports: list[Report]) -> str:
    lines = []
    for report in reports:
        verdict = "passed" if report.ok else "FAILED"
        lines += [f"### wolfagents eval {report.suite}: {verdict}", "", _text(report.about), ""]
        lines += ["| | Check | Measured | Needed |", "|---|---|---|---|"]
        for check in report.checks:
            cells = [
                "pass" if check.ok else "**FAIL**",
                *map(_text, (check.name, check.measured, check.needed)),
            ]
            lines.append(f"| {' | '.join(cells)} |")
        listed = {check.name: check.failures for check in report.checks}
        if not listed.get("no worse than the baseline"):
            listed["Worse, within chance"] = report.figures.get("got_worse", [])
        listed["Better"] = report.figures.get("got_better", [])
        for title, items in listed.items():
            lines += [
                "",
                f"{_text(title)}:",
                "",
                *(f"- {_text(item)}" for item in items[:_SHOWN]),
            ] * bool(items)
            lines += [f"- and {len(items) - _SHOWN} more"] * (len(items) > _SHOWN)
        lines.append("")
    return "\n".join(lines)


def _text(value: object) -> str:
    """A model's or a file's words make no markup, link or mention."""
    plain = printable(str(value))
    escaped = re.sub(r"[\\`*_\[\]<>|&~$!]", r"\\\g<0>", plain)
    return re.sub(r"[@#]|://|www\.", lambda found: f"{found[0][0]}&#8203;{found[0][1:]}", escaped)
