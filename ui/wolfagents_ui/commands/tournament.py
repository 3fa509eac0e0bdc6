"""`tournament`."""

import asyncio
import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wolfagents.errors import ConfigError, WolfagentsError
from wolfagents.settings import Config, moved_agent, self_contained
from wolfagents.store import Store
from wolfagents_ui import flags
from wolfagents_ui.files import write_whole
from wolfagents_ui.terminal import complain, print_json

if TYPE_CHECKING:
    from wolfagents.tournament import Schedule

_MOST_TO_SETTLE = 1000  # games, unless --games says


def register(app: typer.Typer) -> None:
    app.command()(tournament)


def tournament(
    games: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, metavar="N", help="How many, swapped deals included."),
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(help="An entrant; repeatable. One alone plays itself.")
    ] = None,
    base_url: flags.BaseUrl = None,
    concurrency: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="Games at once (default 8).")
    ] = None,
    token_budget: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Stop at this many tokens; 0: no limit.")
    ] = None,
    cost_budget: Annotated[
        float | None,
        typer.Option(min=0, metavar="MONEY", help="Stop at this cost, in dollars; 0: no limit."),
    ] = None,
    until_settled: Annotated[
        bool,
        typer.Option(
            "--until-settled", help="Stop once all are told apart. --games is then the most."
        ),
    ] = False,
    hold: Annotated[
        str | None, typer.Option(metavar="SIDE=MODEL", help="One model plays this side throughout.")
    ] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="ID", help="Play on, or report again if it has ended.")
    ] = None,
    game: Annotated[str | None, typer.Option(help="One with sides (default werewolf).")] = None,
    board: flags.Board = None,
    rules: flags.Rules = None,
    option: flags.GameOptions = None,
    seed: flags.Seed = None,
    lang: flags.Lang = None,
    timeout: flags.Timeout = None,
    config: flags.ConfigFile = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the standings as CSV.")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Rank models over many games. Each deal is played twice, with sides swapped."""
    from wolfagents import tournament as stored

    if csv and (csv.is_dir() or not csv.parent.is_dir()):
        raise ConfigError(f"Can't write {csv}: give --csv a file in a folder that exists.")
    options = flags.game_options(option, rules)
    fixed = {"game": game, "board": board, "options": options, "seed": seed, "lang": lang}
    with Store() as store:
        if resume is not None:
            if any(given is not None for given in (model, hold, *fixed.values())):
                raise ConfigError(
                    "A tournament keeps its models and rules; for others, start a new one. With "
                    "--resume, only --games, --until-settled, the budgets, --concurrency, "
                    "--base-url, --timeout and a --config file's providers and prices can change."
                )
            found = stored.tournament(store, resume)
            if until_settled and not games:
                games = max(found.schedule.games, found.played + _MOST_TO_SETTLE)
            schedule = stored.amended(
                found.schedule, games, base_url, timeout, Config.amendments(config)
            )
        elif games is None and not until_settled:
            raise ConfigError("Say how many games to play: --games N.")
        else:
            settings = Config.load(
                config, models=model, base_url=base_url, timeout=timeout, **fixed
            )
            if model and base_url:  # then it is every entrant's URL, and not the file's model's
                agents = {
                    name: moved_agent(self_contained(agent, settings), settings)
                    for name, agent in settings.agents.items()
                }
                settings = settings.model_copy(update={"model": None, "agents": agents})
            schedule = stored.draw_up(
                settings,
                model or [],
                games or _MOST_TO_SETTLE,
                url_for_all=bool(base_url),
                hold=hold or "",
            )
            _check_rivals(schedule, until_settled)
            found = stored.tournament(store, stored.add(store, schedule))
        schedule.concurrency = concurrency or schedule.concurrency
        if token_budget is not None:
            schedule.token_budget = token_budget or None
        if cost_budget is not None:
            schedule.cost_budget = cost_budget or None
        if until_settled or games:  # a plain --games N means all of them
            _check_rivals(schedule, until_settled)
            schedule.until_settled = until_settled
        if found.played < schedule.games:
            _play(store, found.id, schedule, found.played)
        elif config:
            stored.reschedule(store, found.id, schedule)
        _report(store, found.id, as_json, csv)


def _check_rivals(schedule: "Schedule", until_settled: bool) -> None:
    if until_settled and len(schedule.models) < 2:
        raise ConfigError("--until-settled needs two entrants or more; add --model NAME.")


def _play(store: Store, tournament_id: str, schedule: "Schedule", played: int) -> None:
    from wolfagents.telemetry import flush_exports
    from wolfagents.tournament import run
    from wolfagents_ui.standings import progress

    gc.freeze()  # or every full collection stops all games to walk the SDK's modules again
    command = f"wolfagents tournament --resume {tournament_id}"
    try:
        with progress(tournament_id, schedule, played) as advance:
            asyncio.run(run.play(store, tournament_id, schedule, advance))
    except KeyboardInterrupt:
        complain(f"Stopped. To play on: {command}")
        raise typer.Exit(2) from None
    except WolfagentsError as error:
        complain(f"{error} Then: {command}")
        raise typer.Exit(2) from None
    finally:
        flush_exports()


def _report(store: Store, tournament_id: str, as_json: bool, csv: Path | None) -> None:
    from wolfagents.tournament import as_csv, legend_of, report
    from wolfagents_ui.standings import print_standings

    standings = report(store, tournament_id)
    if as_json:
        print_json(standings)
    else:
        print_standings(standings, legend_of(store, tournament_id))
    command = f"wolfagents tournament --resume {tournament_id}"
    if csv:  # without the byte order mark, Excel misreads Chinese
        again = f" Try again with: {command} --csv FILE"
        write_whole(csv, as_csv(standings).encode("utf-8-sig"), again)
    if standings["games"] < standings["planned"]:
        tokens, most = standings["tokens_spent"], standings["token_budget"]
        if most and tokens >= most:
            spent, flag = f"{tokens:,} tokens are spent of {most:,}", "--token-budget"
        else:
            spent, flag = f"The budget of {standings['cost_budget']:g} is spent", "--cost-budget"
        complain(f"{spent}. To play on, raise the budget: {command} {flag} N")
        raise typer.Exit(1)
