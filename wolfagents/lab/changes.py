"""A stored game's setup, with another prompt, model or temperature in some seats."""

from pathlib import Path
from typing import Any

from wolfagents.engine import Seat, quote
from wolfagents.errors import ConfigError
from wolfagents.lab.moments import replay_to
from wolfagents.match import replay
from wolfagents.match.seating import checked
from wolfagents.settings import Config, Route, resolve_route, self_contained
from wolfagents.store import SeatSetup, Setup, Store

_TABLES = ("agents", "providers", "prices")  # new entries join the game's
_SWITCHES = ("guardrails", "leak_guard", "speech_guard")  # these replace the game's


def changed(setup: Setup, seats: list[Seat], file: str | Path | None, **given: Any) -> Setup:
    """Each seat keeps its route, under what the file says of it, under what is `given`."""
    given = {name: value for name, value in given.items() if value is not None}
    if fixed := given.keys() - {*Route.model_fields, *_TABLES, *_SWITCHES}:
        raise ConfigError(f"A stored game keeps its {min(fixed)}. Only who plays it can change.")
    # `models` is there so that a base URL may come without a model, which is then the seat's.
    config, filed, flagged = (
        setup.config,
        Config.load(file),
        Config.load(**given, models=["offline"]),
    )
    if filed.model:
        agents = {name: self_contained(agent, filed) for name, agent in filed.agents.items()}
        filed = filed.model_copy(update={"agents": agents})
    for new in (filed, flagged):
        tables = {name: getattr(config, name) | getattr(new, name) for name in _TABLES}
        for name in config.providers.keys() & new.providers.keys():  # a stored URL must stay
            tables["providers"][name] = config.providers[name].under(new.providers[name])
        switches = {
            name: getattr(new, name) for name in new.model_fields_set.intersection(_SWITCHES)
        }
        config = config.model_copy(update=tables | switches)
    held = dict(setup.seats)
    for seat in seats:
        role = held[seat].role
        before = held[seat].route
        layers = [*_top(filed), filed.roles.get(role), filed.seats.get(seat), *_top(flagged)]
        named = (layer.agent or (layer.model or "").lower() for layer in layers if layer)
        if before and config.agents.keys().isdisjoint(named):  # only another agent replaces these
            layers.insert(0, Route(strategy=before.strategy, temperature=before.temperature))
        layers.append(Route(strategy=flagged.strategy, temperature=flagged.temperature))
        for layer in layers:
            if layer and layer.base_url:  # so that the rules for keys know of this server
                config = config.model_copy(update={"seats": config.seats | {seat: layer}})
        held[seat] = SeatSetup(role=role, route=resolve_route(config, before, *layers))
    return checked(setup.model_copy(update={"config": config, "seats": held}))


def fork(
    store: Store,
    game_id: str,
    step: int,
    seat: Seat,
    move: dict[str, Any] | None,
    everyone: bool,
    file: str | Path | None,
    **given: Any,
) -> str:
    """Store a fork, ready to be played. `move` has the arguments, and may name a `tool`."""
    game = store.game(game_id)
    _, ask = replay_to(store, game, step, seat)
    seats = [each for each in game.setup.seats if everyone or each == seat]
    setup = changed(changed(game.setup, game.setup.people, None), seats, file, **given)
    arguments = dict(move or {})
    edit = None if move is None else (arguments.pop("tool", ask.tool), arguments)
    with store.transaction():
        try:
            fork_id = replay.fork(store, game.id, step, seat, move=edit)
        except ConfigError as error:
            legal = " or ".join(f"{o.tool.name} {quote(o.choices)}" for o in ask.options)
            raise ConfigError(f"{seat} can't make that move: {error} It may {legal}.") from None
        store.update_game(fork_id, setup=setup.model_dump_json())
    return fork_id


def _top(config: Config) -> list[Route]:
    """The top level's route, as far as it was written, and then the agent that it names."""
    written = config.model_fields_set & Route.model_fields.keys() - {"agent"}
    return [Route(**{name: getattr(config, name) for name in written}), Route(agent=config.agent)]
