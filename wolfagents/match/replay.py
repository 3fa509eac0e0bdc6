"""Seed + stored decisions: the one mechanism behind resume and fork."""

import re
from collections import defaultdict
from typing import Any

from wolfagents.engine import Decision, Event, Seat, Table
from wolfagents.engine.decisions import Objection
from wolfagents.engine.table import IllegalMove
from wolfagents.errors import ConfigError, RecordError
from wolfagents.match.seating import new_id, with_model
from wolfagents.players.human import refusal, typed_move
from wolfagents.settings import Route, resolve_route
from wolfagents.store import DecisionRow, GameRow, Store

_IDENTIFIER = re.compile(r"P\d+|[a-z_]+")  # a seat, a role, a cause


def restore(
    store: Store, game: GameRow, until: int | None = None
) -> tuple[Table, dict[Seat, Decision], list[int]]:
    """The table after every whole stored batch, or just before the step `until`; the stored
    answers to its open asks; and the step at which each of its events happened."""
    rules = game.setup.config.rules()
    changed = RecordError(
        f"Game {game.id} was played under other rules, so it can be shown but not played on."
    )
    stored = [row.event for row in store.events(game.id)]
    table = Table(rules, game.setup.seed, stored=stored)
    batches: defaultdict[int, dict[Seat, Decision]] = defaultdict(dict)
    for row in store.decisions(game.id):
        batches[row.step][row.decision.seat] = row.decision
    steps = [0] * len(table.events)
    while table.asks and table.step != until and len(batches[table.step]) >= len(table.asks):
        try:
            table.apply(batches[table.step])
        except IllegalMove:
            raise changed from None
        steps += [table.step] * (len(table.events) - len(steps))
    if not all(map(_same_facts, table.events, stored)):
        raise changed
    return table, batches[table.step], steps


def fork(
    store: Store,
    game_id: str,
    step: int,
    seat: Seat,
    *,
    move: tuple[str, dict[str, Any]] | None = None,
    route: Route | None = None,
    everyone: bool = False,
) -> str:
    """Store a new game that is this one up to one decision, and return its id.

    That decision becomes `move` (a tool and its arguments), or is asked again. From there on
    `route` plays that seat, or with `everyone` all seats. Agents take over from any people.
    """
    game = store.game(game_id)
    if game.secret:
        raise RecordError("A game with people in it can't be forked until it has ended.")
    table, answers, _ = restore(store, game, until=step)
    ask = table.ask_at(step, seat)
    if ask is None:
        raise ConfigError(f"Game {game.id} has no decision by {seat[:10]!r} at step {step}.")
    kept = [row for row in store.decisions(game.id) if row.step < step]
    kept += [DecisionRow(step, made) for other, made in answers.items() if other != seat]
    if move:
        edited = typed_move(table.game, table.view(seat), ask, *move)
        if isinstance(edited, Objection):
            raise ConfigError(refusal(table.game.texts, edited))
        kept.append(DecisionRow(step, Decision(seat, edited, "edited")))
    setup = with_model(game.setup, resolve_route(game.setup.config), game.setup.people)
    if route:
        setup = with_model(setup, route, list(setup.seats) if everyone else [seat])
    fork_id = new_id()
    events = [row for row in store.events(game.id) if row.step <= step]
    with store.transaction():
        store.add_game(fork_id, setup, fork=(game.id, step, seat))
        store.add_decisions(fork_id, kept)
        store.add_events(fork_id, events)
        store.update_game(fork_id, rounds=table.round)
    return fork_id


def _same_facts(replayed: Event, stored: Event) -> bool:
    same_kind = (replayed.type, replayed.audience) == (stored.type, stored.audience)
    shared = replayed.data.keys() & stored.data.keys()  # a later release may add a field
    return same_kind and all(_agree(replayed.data[key], stored.data[key]) for key in shared)


def _agree(one: Any, other: Any) -> bool:
    """On who, what and whom. Any other text is wording, which may have changed."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_agree(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list):
        return len(one) == len(other) and all(map(_agree, one, other))
    if isinstance(one, str) and isinstance(other, str):
        return one == other or not (_IDENTIFIER.fullmatch(one) and _IDENTIFIER.fullmatch(other))
    return bool(one == other)
