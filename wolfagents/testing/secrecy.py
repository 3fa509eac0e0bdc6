"""Does a plugin keep its secrets? Twin games must look the same to a seat that can't know more."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from wolfagents.engine import Ask, Event, Game, Seat, Texts, View, load_texts
from wolfagents.testing.twins import make_twins, turns_in

_PACKAGE = Path(__file__).parents[1]
_TWINS = 30


def told_by_plugins(game: Game[Any], seat: Seat, events: Iterable[Event]) -> Iterator[Event]:
    """Of a plugin's events, what a seat may learn: its private ones, and what is announced."""
    for event in events:
        meant = event.type in game.announced() if event.public else seat in event.audience
        if meant and event.type in _plugins_events(*game.text_files()):
            yield Event(event.type, (seat,), event.data)


def keeps_secrets(game: Game[Any]) -> None:
    for seed in range(_TWINS):
        twins = make_twins(game, seed, _learned)
        first, second = (turns_in(game, plot, twins.seat) for plot in (twins.first, twins.second))
        for turn, twin in zip(first, second, strict=True):
            if difference := _difference(game.texts, turn, twin):
                raise AssertionError(f"{twins.seat} can tell two games apart: {difference}")


def _learned(game: Game[Any], seat: Seat, role: str, events: Iterable[Event]) -> Iterator[Event]:
    """Our own events are taken on trust here, since the isolation eval checks them."""
    for event in events:
        if event.type in _plugins_events(*game.text_files()):
            yield from told_by_plugins(game, seat, [event])
        elif seen := event.seen_by(seat):
            yield seen


def _difference(texts: Texts, turn: tuple[View, Ask], twin: tuple[View, Ask]) -> str | None:
    (view, ask), (other_view, other_ask) = turn, twin
    for ours, theirs in ((view, other_view), (other_view, view)):
        if extra := next((event for event in ours.events if event not in theirs.events), None):
            return (
                f"only one has the event {extra.type} ({texts.event(extra)}). Tell it to fewer "
                "seats or, if the whole table should learn it, list it in `announces`."
            )
    if ask != other_ask:
        shown = [([option.choices for option in a.options], a.data) for a in (ask, other_ask)]
        return f"the ask {ask.prompt} has {shown[0]} in one, and {shown[1]} in the other."
    return None


@cache
def _plugins_events(*stems: Path) -> set[str]:
    """The types of event that only a plugin has a text for."""
    ours = load_texts("en", *(stem for stem in stems if stem.is_relative_to(_PACKAGE))).entries
    added = load_texts("en", *stems).entries.keys() - ours.keys()
    return {key.removeprefix("events.") for key in added if key.startswith("events.")}
