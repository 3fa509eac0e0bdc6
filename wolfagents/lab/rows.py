"""One row for each decision, from the record alone. docs/lab.md explains the columns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from wolfagents import tournament
from wolfagents.engine import Decision
from wolfagents.errors import RecordError
from wolfagents.settings import Config, Price, Route
from wolfagents.store import GameRow, SpanRow, Store
from wolfagents.tournament import figures

Row = dict[str, Any]


def games_of(store: Store, id: str) -> tuple[tournament.Tournament | None, Iterator[GameRow]]:
    """The game with this id, or the tournament with it and its games, one at a time."""
    if not tournament.exists(store, id):
        return None, iter([store.game(id)])
    found = tournament.tournament(store, id)
    return found, map(store.game, tournament.game_ids(store, found.id))


def rows_of(store: Store, id: str) -> Iterator[Row]:
    found, games = games_of(store, id)
    prices = Prices(found.schedule.config if found else None)
    for game in games:
        for row in game_rows(store, game, prices):
            yield {"tournament_id": found and found.id, **row}


class Prices:
    """A tournament's prices may be given after its games were played."""

    def __init__(self, config: Config | None = None) -> None:
        self._config = config
        self._known: dict[str, Price | None] = {}

    def of(self, game: GameRow, route: Route | None) -> Price | None:
        if route and route.label not in self._known:
            config = self._config or game.setup.config
            self._known[route.label] = tournament.price(config, route, game.created)
        return self._known[route.label] if route else None


def game_rows(store: Store, game: GameRow, prices: Prices) -> Iterator[Row]:
    setup, events, turns = game.setup, store.events(game.id), Turns(store)
    phases = [row for row in events if row.event.type == "phase"]
    winners = events[-1].event.data.get("winners") if game.winner and events else None
    routes = {route.label: route for each in _line_of(store, game) for route in each.setup.routes}
    for made in store.decisions(game.id):
        decision, role = made.decision, setup.seats[made.decision.seat].role
        phase = next((row.event.data for row in reversed(phases) if row.step <= made.step), {})
        route, spans = routes.get(decision.model or ""), turns.spans(decision)
        yield {
            "game_id": game.id,
            "game": setup.config.game,
            "lang": setup.config.lang,
            "step": made.step,
            "round": phase.get("round"),
            "phase": phase.get("name"),
            "seat": decision.seat,
            "role": role,
            "side": setup.legend.sides.get(role, role),
            **outcome(decision, spans, prices.of(game, route)),
            "won": None if winners is None else decision.seat in winners,
        }


def _line_of(store: Store, game: GameRow) -> list[GameRow]:
    """The games that it was forked from, whose players made its early moves, and then itself."""
    return [*(_line_of(store, store.game(game.parent_id)) if game.parent_id else ()), game]


def outcome(decision: Decision, spans: list[SpanRow], price: Price | None) -> Row:
    """The columns that a second try has too. `spans` are those of its turn."""
    calls = [span for span in spans if span.name.startswith("chat ")]
    own = [call for call in calls if call.name == calls[0].name]  # any others are a judge's
    usage = figures.usage(figures.total(dict(tournament.call_counts(c)) for c in own), price)
    times = [time for span in spans for time in (span.start_ns, span.end_ns) if time]
    return {
        "agent": decision.model,
        "model": calls[0].attributes["gen_ai.request.model"] if calls else None,
        "tool": decision.move.tool,
        "arguments": decision.move.args,
        "reasoning": decision.reasoning,
        "confidence": decision.confidence,
        "source": decision.source,
        "guardrail_events": [
            {name: value for name, value in asdict(each).items() if name != "seat"}
            for each in decision.interventions
        ],
        "model_calls": decision.model_calls,
        **{name: usage[name] for name in ("input_tokens", "output_tokens", "cost")},
        "seconds": round((max(times) - min(times)) / 1e9, 3) if times else None,
    }


class Turns:
    """Finds a decision's spans. A fork's early ones lie with the game that it came from."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_turn: defaultdict[str | None, list[SpanRow]] = defaultdict(list)

    def spans(self, decision: Decision) -> list[SpanRow]:
        """The turn's own span and those inside it, as they began."""
        turn = decision.span_id
        if turn and turn not in self._by_turn and (found := self._store.span(turn)):
            self._add(self._store.spans(found.game_id))
        return self._by_turn.get(turn, []) if turn else []

    def _add(self, spans: Iterable[SpanRow]) -> None:
        for span in sorted(spans, key=lambda span: span.start_ns):
            is_turn = span.name.startswith("invoke_agent ")
            self._by_turn[span.id if is_turn else span.parent_id].append(span)


def row_at(store: Store, game: GameRow, step: int, seat: str) -> Row:
    for row in game_rows(store, game, Prices()):
        if (row["step"], row["seat"]) == (step, seat):
            return row
    raise RecordError(
        f"Game {game.id} has no decision by {seat[:10]!r} at step {step}. "
        f"`wolfagents show {game.id} --decisions` lists them."
    )
