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
    suite: Annotated[
        str | None, typer.Argument(metavar="[leaks|isolation|faults|rules|decisions]")
    ] = None,
    cases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own cases, for leaks, rules or decisions."),
    ] = None,
    as_json: flags.AsJson = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")
    ] = None,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a summary for a pull request.")
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="REPORT.json", help="Fail if it got worse than this.")
    ] = None,
    times: Annotated[
        int | None, typer.Option(min=1, max=100, help="How often to put each decision (default 5).")
    ] = None,
    model: Annotated[str | None, typer.Option(help="Grade this model or named agent.")] = None,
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
    """Check the guardrails and the rules. With no name, runs every suite but `decisions`."""
    from wolfagents_evals.junit import junit as junit_xml
    from wolfagents_evals.markdown import markdown as summary
    from wolfagents_evals.run import Request, run
    from wolfagents_ui.eval_view import show

    settings = Config.load(config, model=model, base_url=base_url, timeout=timeout)
    settings = settings.with_one_player() if model else settings
    graded = (model or "offline").lower() != "offline"
    for output in filter(None, (junit, markdown)):
        _check_writable(output)  # a bad path is refused now, not after a long run
        if any(
            read and read.exists() and output.samefile(read) for read in (cases, baseline, config)
        ):
            raise ConfigError(
                f"Writing {output} would overwrite the cases or settings; name another file."
            )
    reports = []
    for report in run(
        Request(
            suite and suite.lower(),
            cases,
            settings,
            graded,
            games,
            seed,
            guard_off,
            times,
            baseline,
        )
    ):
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
    if markdown:
        write_whole(markdown, summary(reports).encode())
    raise typer.Exit(0 if ok else 1)


def _check_writable(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
    except OSError as error:
        raise ConfigError(f"Can't write {path}: {error.strerror}.") from None
