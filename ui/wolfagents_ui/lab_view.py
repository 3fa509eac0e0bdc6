"""Decisions, second tries and reviews in the terminal."""

from dataclasses import asdict
from itertools import groupby

from rich import box
from rich.table import Column, Table

from wolfagents.engine import printable, quote
from wolfagents.lab.review import Line, heading
from wolfagents.lab.rows import Prices, Row, game_rows
from wolfagents.settings import BUILT_IN
from wolfagents.store import GameRow, Store
from wolfagents_ui.terminal import console, print_json


def print_decisions(store: Store, game: GameRow, as_json: bool) -> None:
    table = _table("Step", "Seat", "Role", "When", "Move", "Guardrails")
    for row in game_rows(store, game, Prices()):
        if as_json:
            print_json(row)
        when, move = f"{row['phase']} {row['round']}", _move(row)[:90]
        table.add_row(str(row["step"]), row["seat"], row["role"], when, move, _verdicts(row))
    if not as_json:
        console().print(table)


def print_tries(original: Row, tries: list[Row]) -> None:
    table = _table("", "Move", "Reasoning", "Guardrails", "Tokens", "Time")
    table.show_lines = True
    for number, row in enumerate([original, *tries]):
        by = (row["agent"] or row["source"]) + ", no LLM" * (row["model"] in BUILT_IN)
        tokens = (
            "-"
            if row["input_tokens"] is None
            else f"{row['input_tokens']} in, {row['output_tokens']} out"
        )
        seconds = "-" if row["seconds"] is None else f"{row['seconds']:.1f} s"
        title = f"{f'Try {number}' if number else 'Original'}\n{printable(by)}"
        table.add_row(
            title, _move(row), printable(row["reasoning"]), _verdicts(row), tokens, seconds
        )
    console().print(table)


def print_review(game: GameRow, lines: list[Line], as_json: bool) -> None:
    if as_json:
        return print_json(
            {"game_id": game.id, "winner": game.winner, "lines": list(map(asdict, lines))}
        )
    out = console()
    for section, its_lines in groupby(lines, lambda line: line.section):
        out.print(heading(section, game.setup.config.lang), style="bold")
        for line in its_lines:
            out.print(printable(f"  [{line.step} {line.seat}] {line.text}"), soft_wrap=True)
    hint = f"To try a decision again: wolfagents retry {game.id} STEP SEAT"
    return out.print(hint if lines else "This game had no votes, claims or beliefs.", style="dim")


def _move(row: Row) -> str:
    given = (
        f"{name}={quote(value)}" for name, value in row["arguments"].items() if value is not None
    )
    return printable(" ".join([row["tool"], *given]))


def _verdicts(row: Row) -> str:
    said = [f"{event['mode']}: {event['cause']}" for event in row["guardrail_events"]]
    return "\n".join(map(printable, said + [row["source"]] * (row["source"] != "model")))


def _table(*headers: str) -> Table:
    return Table(*(Column(header, overflow="fold") for header in headers), box=box.SIMPLE_HEAD)
