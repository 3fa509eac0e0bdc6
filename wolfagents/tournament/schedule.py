"""Who plays whom on which deal. A slot's game follows from this alone, so a resume finds it."""

import secrets
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from random import Random
from typing import Literal

from pydantic import BaseModel

from wolfagents.errors import ConfigError
from wolfagents.match.seating import set_up
from wolfagents.settings import (
    BUILT_IN,
    MAX_SEED,
    PROVIDERS,
    Config,
    Provider,
    Route,
    check_routes,
    moved,
    resolve_route,
)

MAX_ENTRANTS = 32


@dataclass(frozen=True, slots=True)
class Fixture:
    """One game. `hidden` and `open` are the entrants on the hidden side and in all other seats."""

    deal: int
    hidden: int
    open: int


class Held(BaseModel):
    """One model on one side of every game, so that the entrants meet the same opponent."""

    side: Literal["hidden", "open"]
    model: str


class Schedule(BaseModel):
    config: Config  # with its seed set
    models: list[str]  # one per entrant; a model may enter twice
    games: int
    concurrency: int = 8
    token_budget: int | None = None
    cost_budget: float | None = None
    until_settled: bool = False  # then `games` is the most
    held: Held | None = None
    url_for_all: bool = True  # the base URL serves provider/ names too, as --base-url does

    @property
    def players(self) -> list[str]:
        """The entrants' models, then the held side's."""
        return [*self.models, self.held.model] if self.held else self.models

    @property
    def routes(self) -> list[Route]:
        return [resolve_route(self.config, self.route(model)) for model in self.players]

    @property
    def names(self) -> list[str]:
        """The players, with copies of an entrant numbered."""
        seen: Counter[str] = Counter()
        names = []
        for model in self.models:
            seen[model] += 1
            names.append(f"{model} #{seen[model]}" if self.models.count(model) > 1 else model)
        return names + self.players[len(names) :]

    @property
    def games_for_all_pairs(self) -> int:
        return 2 * len(_pairs(len(self.models)))

    def fixture(self, slot: int) -> Fixture:
        """Pairs of entrants take turns. Each pair plays a new deal twice, trading places."""
        deal, one, other = slot, 0, 0  # a lone entrant has nobody to trade with
        if pairs := _pairs(len(self.models)):
            deal, second = divmod(slot, 2)
            one, other = pairs[deal % len(pairs)][:: -1 if second else 1]
        if not self.held:
            return Fixture(deal, one, other)
        held = len(self.models)
        return Fixture(deal, held, one) if self.held.side == "hidden" else Fixture(deal, one, held)

    def on_trial(self, fixture: Fixture) -> int:
        """The entrant in the place that the deal's other entrant takes in its other game."""
        return fixture.open if self.held and self.held.side == "hidden" else fixture.hidden

    def settings(self, fixture: Fixture) -> Config:
        config, game = self.config, self.config.rules()
        seed = Random(f"{config.seed}/{fixture.deal}").randrange(MAX_SEED)
        seats = {}
        for seat, role in game.deal(Random(seed)).items():
            hidden = game.side(role) == game.hidden_side
            model = self.players[fixture.hidden if hidden else fixture.open]
            seats[seat] = resolve_route(
                config, self.route(model), config.roles.get(role), config.seats.get(seat)
            )
        return config.model_copy(update={"seed": seed, "seats": config.seats | seats})

    def route(self, model: str) -> Route:
        config = self.config
        elsewhere = config.provider_of(model) and config.base_url and not self.url_for_all
        named = config.model or elsewhere or model in BUILT_IN
        if model in config.agents or (config.model != model and named):
            return Route(model=model)  # routed as a role's model would be
        return config.model_copy(update={"model": model, "agent": None})


@cache
def _pairs(entrants: int) -> list[tuple[int, int]]:
    """Every pair once. Those who have played least go next, so that an early stop is fair."""
    waiting, played, order = list(combinations(range(entrants), 2)), [0] * entrants, []
    while waiting:
        pair = min(waiting, key=lambda pair: sorted((played[n] for n in pair), reverse=True))
        waiting.remove(pair)
        order.append(pair)
        for entrant in pair:
            played[entrant] += 1
    return order


def draw_up(
    config: Config, models: list[str], games: int, *, url_for_all: bool = True, hold: str = ""
) -> Schedule:
    """A schedule that can be played: whatever is wrong with it is said before the first game."""
    if len(models) > MAX_ENTRANTS:
        raise ConfigError(f"A tournament takes at most {MAX_ENTRANTS} models.")
    if config.rules().hidden_side is None:
        raise ConfigError(f"{config.game} has no hidden side, so there are no sides to swap.")
    if config.humans:
        raise ConfigError("A tournament seats no people. Remove `humans` from the config file.")
    if config.faults:
        raise ConfigError("Injected faults would count against the models. Remove `faults`.")
    if any(route.player for route in (config, *config.roles.values(), *config.seats.values())):
        raise ConfigError("To enter a player, put it in [agents.NAME], and give --model NAME.")
    if any(
        route.model or route.base_url or route.api_key_env or route.agent
        for route in (config.roles | config.seats).values()
    ):
        raise ConfigError(
            "A tournament chooses each seat's model. Remove `model`, `base_url` and "
            "`api_key_env` from [roles] and [seats], and name the entrants with --model."
        )
    seed = secrets.randbelow(MAX_SEED) if config.seed is None else config.seed
    chosen = config.rules().options
    options = chosen.model_dump(mode="json")
    if "characters" in options.keys() - chosen.model_fields_set:
        options["characters"] = False  # a manner of speaking would be chance in the ranking
    schedule = Schedule(
        config=config.model_copy(update={"seed": seed, "board": None, "options": options}),
        url_for_all=url_for_all,
        models=[_spelled(config, m) for m in models or [config.agent or config.model or "offline"]],
        held=_held(config, hold) if hold else None,
        games=games,
    )
    return checked(schedule)


def _spelled(config: Config, model: str) -> str:
    name = str(Config.load(model=model).model)
    return name.lower() if name.lower() in config.agents else name


def _held(config: Config, hold: str) -> Held:
    """From "SIDE=MODEL". A role's name stands for its side."""
    game, (name, _, model) = config.rules(), hold.partition("=")
    sides = {role: game.side(role) for role in game.deal(Random(0)).values()}
    side = sides.get(name := name.strip().lower(), name)
    if side not in sides.values() or not model:
        known = " or ".join(sorted(set(sides.values())))
        raise ConfigError(f"--hold takes SIDE=MODEL, where the side is {known}.")
    return Held(
        side="hidden" if side == game.hidden_side else "open", model=_spelled(config, model)
    )


def checked(schedule: Schedule) -> Schedule:
    """Refuse an unknown model, a missing key, or a role that the offline model can't play."""
    check_routes(schedule.config, ())
    providers: dict[str, Provider] = {}  # with the URLs that came from the environment
    for entrant in range(len(schedule.players)):
        providers |= set_up(schedule.settings(Fixture(0, entrant, entrant))).config.providers
    config = schedule.config.model_copy(update={"providers": providers})
    return schedule.model_copy(update={"config": config})


def amended(
    schedule: Schedule, games: int | None, url: str | None, timeout: float | None, file: Config
) -> Schedule:
    """For a resume. Of `file` it takes the prices, and what it sets of each provider."""
    config, given = schedule.config, Config.load(model="offline", base_url=url, timeout=timeout)
    if games and games < schedule.games:
        raise ConfigError(f"This tournament has {schedule.games} games; --games can only add more.")
    if given.base_url:
        named = {provider.base_url for provider in config.providers.values()} - {None}
        if not (old := config.base_url or (len(named) == 1 and named.pop())):
            raise ConfigError("This tournament has no one base URL to change; use --config.")
        config = moved(config, old, given.base_url)
    for name, provider in file.providers.items():
        if not (provider.base_url or name in PROVIDERS | config.providers):
            raise ConfigError(f"This tournament has no provider {name[:60]!r}.")
    providers = config.providers | {
        name: config.providers.get(name, Provider()).under(provider)
        for name, provider in file.providers.items()
    }
    changes = {"providers": providers, "prices": config.prices | file.prices}
    config = config.model_copy(update=changes | {"timeout": timeout or config.timeout})
    return schedule.model_copy(update={"games": games or schedule.games, "config": config})
