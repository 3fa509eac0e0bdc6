"""An eval's report in the terminal."""

from typing import Any

from rich.table import Column, Table
from rich.text import Text

from wolfagents.engine import printable
from wolfagents_evals.report import Report
from wolfagents_ui.terminal import console

_PIPED_WIDTH = 140  # a CI log has no width of its own, and 80 columns would fold every rate


def show(report: Report) -> None:
    out = console()
    if not out.is_terminal:
        out.width = max(out.width, _PIPED_WIDTH)
    out.rule(Text(report.suite, "bold"), align="left")
    out.print(printable(report.about), end="\n\n")
    if report.breakdown:
        table = _table(*(name.replace("_", " ") for name in report.breakdown[0]))
        for row in report.breakdown:
            table.add_row(*map(_cell, row.values()))
        out.print(table, "")
    for name, figure in report.figures.items():
        out.print(f"{name.replace('_', ' ')}: {_cell(figure)}", style="dim")
    table = _table("", "check", "measured", "needed")
    for check in report.checks:
        verdict = Text("pass", "green") if check.ok else Text("FAIL", "bold red")
        table.add_row(verdict, *map(_cell, (check.name, check.measured, check.needed)))
    out.print("", table, "")
    for check in report.checks:
        for failure in check.failures:
            out.print(printable(f"FAIL {check.name}: {failure}"), style="red", soft_wrap=True)
    cases = f"{report.passed} cases passed and {report.failed} failed, in {report.seconds:.1f} s"
    verdict = Text(f"{report.suite}: thresholds {'met' if report.ok else 'MISSED'}. {cases}.\n")
    out.print(verdict, style="bold green" if report.ok else "bold red")


def _table(*headers: str) -> Table:
    return Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{printable(key)} {_cell(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_cell, value)) or "none"
    if isinstance(value, float):
        return f"{value:.3g}"
    return "-" if value is None else printable(str(value))
