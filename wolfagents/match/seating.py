"""From settings to a stored game: the deal, and who sits where."""

import secrets
from collections.abc import Iterable
from random import Random

from wolfagents.engine.events import HOST, Seat
from wolfagents.errors import ConfigError
from wolfagents.models.offline import BUILT_IN
from wolfagents.models.pool import api_key
from wolfagents.models.providers import has_own_home, split_model
from wolfagents.settings import MAX_SEED, Config, Route
from wolfagents.store.record import Store
from wolfagents.store.rows import GameRow, SeatSetup, Setup

_DEFAULT = Route(model="offline", max_tokens=4096)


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
            else layered(config, config.roles.get(role), config.seats.get(seat)),
        )
        for seat, role in roles.items()
    }
    game = game.with_offline(_offline_roles(seats))
    settled = {"seed": seed, "board": None, "options": game.options.model_dump(mode="json")}
    setup = Setup(config=config.model_copy(update=settled), rules_version=game.version, seats=seats)
    check_models(setup)
    return setup


def layered(*routes: Route | None) -> Route:
    """Each route over those before it."""
    merged = _DEFAULT.model_dump()
    for route in filter(None, routes):
        given = {
            name: value
            for name in Route.model_fields
            if (value := getattr(route, name)) is not None
        }
        if route.model and has_own_home(route.model):
            merged["base_url"] = None
        if route.model and route.model != merged["model"]:
            merged["extra_body"] = None  # they were another model's parameters
        merged |= given
    return Route(**merged)


def check_models(setup: Setup) -> None:
    """Refuse an unknown model or a missing key before the game begins."""
    config = setup.config
    routes = [plan.route for plan in setup.seats.values() if plan.route]
    routes += [layered(config, config.judge)] if config.judge else []
    check_routes(routes)
    config.rules().with_offline(_offline_roles(setup.seats))


def check_routes(routes: Iterable[Route]) -> None:
    for provider in {split_model(str(route.model), route.base_url)[0] for route in routes}:
        if provider not in BUILT_IN:
            api_key(provider)


def with_model(setup: Setup, route: Route, seats: list[Seat]) -> Setup:
    """The setup with another model in these seats."""
    plans = {
        seat: SeatSetup(role=plan.role, route=layered(plan.route, route)) if seat in seats else plan
        for seat, plan in setup.seats.items()
    }
    changed = setup.model_copy(update={"seats": plans})
    check_models(changed)
    return changed


def reseat(
    store: Store, game: GameRow, model: str | None, base_url: str | None, timeout: float | None
) -> None:
    """Change how a stopped game goes on. A URL alone moves the seats that had one."""
    if not (model or base_url or timeout):
        return
    given = Config.load(model=model or "offline", base_url=base_url, timeout=timeout)
    routes = {seat: plan.route for seat, plan in game.setup.seats.items() if plan.route}
    seats = [seat for seat, route in routes.items() if model or route.base_url]
    if base_url and not seats:
        raise ConfigError("No seat of this game has a base URL; add --model NAME.")
    setup = with_model(game.setup, Route(model=model, base_url=given.base_url), seats)
    if timeout:
        setup.config = setup.config.model_copy(update={"timeout": timeout})
    with store.playing(game.id):
        store.update_game(game.id, setup=setup.model_dump_json())


def _offline_roles(seats: dict[Seat, SeatSetup]) -> set[str]:
    return {plan.role for plan in seats.values() if plan.route and plan.route.model == "offline"}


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
