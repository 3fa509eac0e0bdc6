"""`bench`."""

import gc
import os
from dataclasses import asdict
from typing import Annotated

import typer

from wolfagents.settings import Config
from wolfagents_ui import flags
from wolfagents_ui.terminal import print_json


def register(app: typer.Typer) -> None:
    app.command()(bench)


def bench(
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="One measure; repeatable: calls, fresh, prefix, waits, wall, parallel, cpu, "
            "and the long ones that run only when named, memory and offline.",
        ),
    ] = None,
    lang: Annotated[str | None, typer.Option(metavar="en|zh", help="The table's language.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Measure what a game costs, against a loopback endpoint. Takes a few minutes."""
    from wolfagents_evals.bench.rig import Sizes
    from wolfagents_evals.bench.suite import measure
    from wolfagents_ui.bench_view import print_rows, with_progress

    language = Config.load(lang=lang).lang
    os.environ["OTEL_SDK_DISABLED"] = "true"  # these games don't belong in the user's collector
    gc.freeze()  # as `tournament` does
    rows = with_progress(measure(only or [], Sizes()), language)
    verdicts = [row.verdict for row in rows]
    if as_json:
        measures = [asdict(row) | {"verdict": row.verdict} for row in rows]
        counts = {"passed": verdicts.count("met"), "failed": verdicts.count("missed")}
        print_json(counts | {"measures": measures})
    else:
        print_rows(rows, language)
    if "missed" in verdicts:
        raise typer.Exit(1)
