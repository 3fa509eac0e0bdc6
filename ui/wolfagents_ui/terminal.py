"""A game in the terminal, as prose or as JSON Lines."""

import re
from dataclasses import dataclass, field
from typing import Any

from rich.console import Console
from rich.text import Text

from wolfagents.engine import Event, Seat, Texts, load_texts, quote
from wolfagents.store import EventRow, GameRow, Summary, event_line, summary_line
from wolfagents_ui import TEXTS

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_STYLES = {
    "thought": "italic dim",
    "belief": "dim",
    "plan": "cyan",
    "intervention": "yellow",
    "game_ended": "bold green",
}


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so that nobody's words are taken for it."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def complain(message: str) -> None:
    console(stderr=True).print(_CONTROLS.sub(" ", message), style="red", soft_wrap=True)


def print_json(value: Any) -> None:
    print(quote(value), flush=True)


def model_label(texts: Texts, model: str) -> str:
    """A built-in model is never shown by a name that could pass for an LLM's."""
    return texts(f"models.{model}") if f"models.{model}" in texts else model


def _retells_the_deal(event: Event) -> bool:
    """Each seat is told its role, and allies each other's; the god view needs the latter once."""
    allies = list(event.data.get("roles", ()))
    if not event.public and len(event.audience) == 1 and event.audience[0] in allies[1:]:
        return True
    return event.type == "your_role"


@dataclass
class Printer:
    """Prints the god view, or with `restricted` what `seat` sees; no seat is a spectator."""

    game: GameRow
    as_json: bool
    restricted: bool = False
    seat: Seat | None = None
    _console: Console = field(default_factory=console)

    @property
    def _texts(self) -> Texts:
        return load_texts(self.game.setup.config.lang, TEXTS)

    def event(self, row: EventRow) -> None:
        event = row.event.seen_by(self.seat) if self.restricted else row.event
        if event is None:
            return
        if self.as_json:
            print_json(event_line(self.game.id, event, row.text))
            return
        if event.type == "game_started":
            self._heading()
        if event.type == "phase":
            night = event.data["night"]
            self._console.rule(Text(row.text, "bold"), style="blue" if night else "yellow")
        elif self.restricted or not _retells_the_deal(event):
            self._console.print(self._line(event, row.text), soft_wrap=True)

    def summary(self, summary: Summary) -> None:
        if self.as_json:
            print_json(summary_line(summary))
            return
        key = "terminal.summary" if summary.winner else "terminal.unfinished"
        self._console.print(self._texts(key, **summary_line(summary)), style="dim", soft_wrap=True)

    def note(self, key: str) -> None:
        self._console.rule(Text(self._texts(key), "bold"))

    def _heading(self) -> None:
        setup, texts = self.game.setup, self._texts
        heading = texts(
            "terminal.heading",
            id=self.game.id,
            models=[model_label(texts, model) for model in self.game.models],
            seed=None if self.restricted else setup.seed,
            faults=setup.config.faults,
        )
        self._console.print(heading, style="dim", soft_wrap=True)

    def _line(self, event: Event, text: str) -> Text:
        if event.type == "thought" and event.data.get("shaken"):
            return Text(f"  ⚠ {text}", "italic red")
        usual = "" if "speaker" in event.data else "bold"
        style = _STYLES.get(event.type, usual if event.public else "magenta")
        return Text(text if event.public else f"  {text}", style)
