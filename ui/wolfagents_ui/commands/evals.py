"""`eval`."""

from pathlib import Path
from typing import Annotated

import typer

from wolfagents.errors import ConfigError
from wolfagents.settings import MAX_SEED, Config
from wolfagents_ui import flags
from wolfagents_ui.files import write_whole
from wolfagents_ui.terminal import print_json

_MOST_GAMES = 1_000_000


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)


def evaluate(
    suite: Annotated[str | None, typer.Argument(metavar="[leaks|isolation|faults|rules]")] = None,
    cases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own cases, for leaks or rules.")
    ] = None,
    as_json: flags.AsJson = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="Grade this model: as a leak judge, and in a few games.")
    ] = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
    games: Annotated[
        int | None, typer.Option(min=1, max=_MOST_GAMES, help="How many games to play.")
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=MAX_SEED - _MOST_GAMES, help="The first game's seed.")
    ] = 0,
    config: flags.ConfigFile = None,
    guard_off: Annotated[
        bool, typer.Option("--guard-off", help="Sabotage what is checked, to see the suite fail.")
    ] = False,
) -> None:
    """Check the guardrails and the rules. With no name, runs every suite."""
    from wolfagents_evals.junit import junit as junit_xml
    from wolfagents_evals.run import Request, run
    from wolfagents_ui.eval_view import show

    settings = Config.load(config, model=model, base_url=base_url, timeout=timeout)
    graded = None if (model or "offline").lower() == "offline" else settings
    if junit:
        _check_writable(junit)  # a bad path is refused now, not after a long run
        if cases and cases.exists() and junit.samefile(cases):
            raise ConfigError("--junit would overwrite the cases; name another file.")
    reports = []
    for report in run(Request(suite and suite.lower(), cases, graded, games, seed, guard_off)):
        reports.append(report)
        if not as_json:
            show(report)
    ok = all(report.ok for report in reports)
    if as_json:
        suites = {report.suite: report.as_json() for report in reports}
        totals = {key: sum(part[key] for part in suites.values()) for key in ("passed", "failed")}
        print_json(reports[0].as_json() if suite else {"ok": ok, **totals, "suites": suites})
    if junit:
        write_whole(junit, junit_xml(reports))
    raise typer.Exit(0 if ok else 1)


def _check_writable(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
    except OSError as error:
        raise ConfigError(f"Can't write {path}: {error.strerror}.") from None
