"""From settings to a stored game: the deal, and who sits where."""

import secrets
from random import Random

from wolfagents.engine.events import HOST, Seat
from wolfagents.errors import ConfigError
from wolfagents.settings import (
    CUSTOM,
    MAX_SEED,
    Config,
    Route,
    check_routes,
    destination,
    judge_route,
    moved,
    pinned,
    resolve_route,
)
from wolfagents.store import GameRow, Legend, SeatSetup, Setup, Store


def create(store: Store, config: Config, game_id: str | None = None) -> str:
    """Store a new game, not yet begun, and return its id. Bad settings store nothing."""
    game_id = game_id or new_id()
    store.add_game(game_id, set_up(config))
    return game_id


def new_id() -> str:
    return secrets.token_hex(5)


def set_up(config: Config) -> Setup:
    game = config.rules()
    seed = secrets.randbelow(MAX_SEED) if config.seed is None else config.seed
    roles = game.deal(Random(seed))
    for seat in config.seats:
        if seat not in roles:
            raise ConfigError(f"There is no seat {seat[:40]!r}; use one of {', '.join(roles)}.")
    for role in config.roles:
        if role not in (known := game.roles()):
            raise ConfigError(f"There is no role {role[:40]!r}; use one of {', '.join(known)}.")
    people = _seat_people(config.humans, roles, Random(f"{seed}/people"))
    seats = {
        seat: SeatSetup(
            role=role,
            route=None
            if seat in people
            else resolve_route(config, config.roles.get(role), config.seats.get(seat)),
        )
        for seat, role in roles.items()
    }
    game = game.with_offline(_offline_roles(seats))
    settled = {"seed": seed, "board": None, "options": game.options.model_dump(mode="json")}
    config, legend = config.model_copy(update=settled), Legend.of(game, set(roles.values()))
    return checked(Setup(config=config, seats=seats, judge=judge_route(config), legend=legend))


def with_model(setup: Setup, route: Route, seats: list[Seat]) -> Setup:
    """The setup with another model in these seats."""
    changed = {
        seat: SeatSetup(role=held.role, route=resolve_route(setup.config, held.route, route))
        for seat, held in setup.seats.items()
        if seat in seats
    }
    return checked(setup.model_copy(update={"seats": setup.seats | changed}))


def reseat(
    store: Store, game: GameRow, model: str | None, base_url: str | None, timeout: float | None
) -> None:
    """Change how a stopped game goes on. A URL replaces one server, for all who were on it."""
    if not (model or base_url or timeout):
        return
    given = Config.load(model=model or "offline", base_url=base_url, timeout=timeout)
    setup, url, key = game.setup, given.base_url, None
    old = url and _server_to_move(game, needed=not model)
    if model and url:  # another model on another server, which has no claim to the old one's key
        default = setup.config.provider(CUSTOM).api_key_env
        same = [route.api_key_env for route in setup.routes if route.base_url == url]
        taken = setup.judge and setup.judge.base_url != old and setup.judge.api_key_env == default
        key = (same[0] if same else None if taken else default) or ""

    def changed(route: Route) -> Route:
        moves = {"base_url": url} | ({} if key is None else {"api_key_env": key})
        changes = moves if old and route.base_url == old else {}
        return route.model_copy(update=changes | ({"timeout": timeout} if timeout else {}))

    config = moved(setup.config, old, url, providers=not model) if old and url else setup.config
    seats = {
        seat: SeatSetup(role=held.role, route=held.route and changed(held.route))
        for seat, held in setup.seats.items()
    }
    judge = setup.judge and changed(setup.judge)
    setup = setup.model_copy(update={"config": config, "seats": seats, "judge": judge})
    route = Route(model=given.model, base_url=url, api_key_env=key)
    agents = [seat for seat in seats if model and seat not in setup.people]
    with store.playing(game.id):
        store.update_game(game.id, setup=with_model(setup, route, agents).model_dump_json())


def _server_to_move(game: GameRow, *, needed: bool) -> str | None:
    """The one that stopped the game, or the only one that the user has named."""
    config = game.setup.config
    named = {route.base_url for route in game.setup.routes} | {
        p.base_url for p in config.providers.values()
    }
    used = {destination(config, route).base_url for route in game.setup.routes} & named
    candidates = used & {game.failed_server} if game.failed_server else used
    if needed and not candidates:
        raise ConfigError("The game's server wasn't given by a base URL; add --model NAME.")
    if len(candidates) <= 1:
        return next(iter(candidates), None)
    if needed and config.base_url not in used:
        raise ConfigError(
            f"--base-url could replace {' or '.join(sorted(used))}. Resume without it first: "
            "then it replaces the one that fails."
        )
    return config.base_url


def checked(setup: Setup) -> Setup:
    """Refuse an unknown model, a missing key or missing code before the game begins."""
    check_routes(setup.config, setup.routes)
    for named in (*setup.config.guardrails, *(route.player for route in setup.routes)):
        if named:
            named.load()
    setup.config.rules().with_offline(_offline_roles(setup.seats))
    return setup.model_copy(update={"config": pinned(setup.config, setup.routes)})


def _offline_roles(seats: dict[Seat, SeatSetup]) -> set[str]:
    return {held.role for held in seats.values() if held.route and held.route.model == "offline"}


def _seat_people(wishes: list[str], roles: dict[Seat, str], rng: Random) -> list[Seat]:
    free = rng.sample(list(roles), len(roles))
    taken = []
    for wish in sorted(wishes, key=lambda wish: wish == "random"):  # chosen roles go first
        fitting = (s for s in free if wish == roles[s] or (wish == "random" and s != HOST))
        seat = next(fitting, None)
        if seat is None:
            offered = ", ".join(sorted({roles[seat] for seat in free}))
            hint = f"choose random or one of {offered}" if free else "every seat is taken"
            raise ConfigError(f"No free seat for a person as {wish[:40]!r}; {hint}.")
        free.remove(seat)
        taken.append(seat)
    return taken
