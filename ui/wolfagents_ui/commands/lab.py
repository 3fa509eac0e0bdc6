"""`review`, `retry`, `fork` and `keep`: from a bad decision to a case."""

import asyncio
from pathlib import Path
from typing import Annotated, Any

import typer

from wolfagents.errors import ConfigError
from wolfagents.store import Store, exportable
from wolfagents_tools.fields import read_seat
from wolfagents_ui import flags
from wolfagents_ui.commands.play import play_stored
from wolfagents_ui.files import write_whole
from wolfagents_ui.terminal import console, print_json

Step = Annotated[int, typer.Argument(min=0, help="As `review` or `show --decisions` gives it.")]
Seat = Annotated[str, typer.Argument(parser=read_seat, metavar="SEAT")]
Model = Annotated[str | None, typer.Option(help="A model or a named agent; default: the seat's.")]
Temperature = Annotated[float | None, typer.Option(help="Default: the seat's.")]
Strategy = Annotated[str | None, typer.Option(metavar="TEXT", help="In place of the role's.")]
StrategyFile = Annotated[Path | None, typer.Option(metavar="FILE", help="The same, from a file.")]


def _pairs(help: str) -> Any:
    return typer.Option(metavar="NAME=VALUE", help=f"{help}; repeatable.")


def register(app: typer.Typer) -> None:
    for command in (review, retry, fork, keep):
        app.command()(command)


def review(game_id: flags.GameId, as_json: flags.AsJson = False) -> None:
    """Say why a game was won: the votes that turned it, its lies, and who saw through them."""
    from wolfagents.lab.review import review as lines_of
    from wolfagents_ui.lab_view import print_review

    with Store() as store:
        game = store.game(game_id)
        print_review(game, lines_of(store, game), as_json)


def retry(
    game_id: flags.GameId,
    step: Step,
    seat: Seat,
    times: Annotated[int, typer.Option(min=1, max=100, metavar="N")] = 5,
    model: Model = None,
    base_url: flags.BaseUrl = None,
    temperature: Temperature = None,
    strategy: Strategy = None,
    strategy_file: StrategyFile = None,
    timeout: flags.Timeout = None,
    config: flags.ConfigFile = None,
    as_json: flags.AsJson = False,
) -> None:
    """Ask for one decision again, and show the moves beside the original. Nothing is stored."""
    from wolfagents.lab.rows import row_at
    from wolfagents.lab.tries import try_again
    from wolfagents_ui.lab_view import print_tries

    given = _route(model, base_url, temperature, strategy, strategy_file, timeout)
    with Store() as store:
        game = exportable(store, game_id)
        original = row_at(store, game, step, seat)
        tries = asyncio.run(try_again(store, game, step, seat, times, config, **given))
    if as_json:
        print_json({"original": original, "tries": tries})
    else:
        print_tries(original, tries)


def fork(
    game_id: flags.GameId,
    step: Step,
    seat: Seat,
    move: Annotated[list[str] | None, _pairs("An argument of the move to make instead")] = None,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Change every seat's route.")
    ] = False,
    model: Model = None,
    base_url: flags.BaseUrl = None,
    temperature: Temperature = None,
    strategy: Strategy = None,
    strategy_file: StrategyFile = None,
    timeout: flags.Timeout = None,
    config: flags.ConfigFile = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play a new game that is this one up to a decision, which is then asked again or changed."""
    from wolfagents.lab import changes

    given = _route(model, base_url, temperature, strategy, strategy_file, timeout)
    made = {name: values[-1] for name, values in _table(move).items()} or None
    with Store() as store:
        play_stored(
            store,
            changes.fork(store, game_id, step, seat, made, everyone, config, **given),
            as_json,
        )


def keep(
    game_id: flags.GameId,
    step: Step,
    seat: Seat,
    cases: Annotated[Path, typer.Option(metavar="FILE", help="The file to add it to.")],
    good: Annotated[
        bool | None, typer.Option("--good/--bad", help="Expect, or avoid, the move that was made.")
    ] = None,
    expect: Annotated[list[str] | None, _pairs("The move must have this")] = None,
    avoid: Annotated[list[str] | None, _pairs("The move must not have this")] = None,
    never: Annotated[
        list[str] | None, typer.Option(metavar="GUARDRAIL", help="It mustn't step in: leak, say.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The case's id.")] = None,
    why: Annotated[str | None, typer.Option(help="A note for whoever reads the case.")] = None,
) -> None:
    """Keep a decision as a case for `eval decisions`."""
    from wolfagents_evals.case_files import read_cases
    from wolfagents_evals.decisions.cases import DecisionCase, kept

    expected = {"expect": _table(expect), "avoid": _table(avoid), "never": never}
    with Store() as store:
        case = kept(store, store.game(game_id), step, seat, good=good, id=name, why=why, **expected)
    before = cases.read_bytes().rstrip() if cases.is_file() else b""
    if before and case.id in {each.id for each in read_cases(cases, DecisionCase)}:
        raise ConfigError(f"{cases} has a case {case.id} already. Give this one a --name.")
    write_whole(cases, [before, b"\n" * bool(before), case.as_line().encode(), b"\n"])
    console().print(
        f"Kept. To run it: wolfagents eval decisions --cases {cases} --model NAME", soft_wrap=True
    )


def _route(*values: Any) -> dict[str, Any]:
    names = ("model", "base_url", "temperature", "strategy", "strategy_file", "timeout")
    return dict(zip(names, values, strict=True))


def _table(pairs: list[str] | None) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for name, equals, value in (pair.partition("=") for pair in pairs or ()):
        if not equals:
            raise ConfigError(f"Write NAME=VALUE, such as target=P3, not {name[:60]!r}.")
        table.setdefault(name.strip().lower(), []).append(value)
    return table
