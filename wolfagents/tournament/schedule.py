"""Who plays whom on which deal. A slot's game follows from this alone, so a resume finds it."""

import secrets
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from random import Random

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


class Schedule(BaseModel):
    config: Config  # with its seed set
    models: list[str]  # one per entrant; a model may enter twice
    games: int
    concurrency: int = 8
    token_budget: int | None = None
    url_for_all: bool = True  # the base URL serves provider/ names too, as --base-url does

    @property
    def names(self) -> list[str]:
        """The models, with copies numbered."""
        seen: Counter[str] = Counter()
        names = []
        for model in self.models:
            seen[model] += 1
            names.append(f"{model} #{seen[model]}" if self.models.count(model) > 1 else model)
        return names

    @property
    def games_for_all_pairs(self) -> int:
        return 2 * len(_pairs(len(self.models)))

    def fixture(self, slot: int) -> Fixture:
        """Pairs of entrants take turns, each playing a new deal from both sides."""
        if len(self.models) == 1:
            return Fixture(slot, 0, 0)  # a swap would change nothing, so every deal is new
        deal, swapped = divmod(slot, 2)
        pairs = _pairs(len(self.models))
        first, second = pairs[deal % len(pairs)]
        return Fixture(deal, second, first) if swapped else Fixture(deal, first, second)

    def settings(self, fixture: Fixture) -> Config:
        config, game = self.config, self.config.rules()
        seed = Random(f"{config.seed}/{fixture.deal}").randrange(MAX_SEED)
        seats = {}
        for seat, role in game.deal(Random(seed)).items():
            hidden = game.side(role) == game.hidden_side
            model = self.models[fixture.hidden if hidden else fixture.open]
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

    def resolved(self, entrant: int) -> Route:
        return resolve_route(self.config, self.route(self.models[entrant]))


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


def draw_up(config: Config, models: list[str], games: int, *, url_for_all: bool = True) -> Schedule:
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
    entrants = [str(Config.load(model=m).model) for m in models]
    entrants = [m.lower() if m.lower() in config.agents else m for m in entrants]
    schedule = Schedule(
        config=config.model_copy(update={"seed": seed, "board": None, "options": options}),
        url_for_all=url_for_all,
        models=entrants or [config.agent or config.model or "offline"],
        games=games,
    )
    return checked(schedule)


def checked(schedule: Schedule) -> Schedule:
    """Refuse an unknown model, a missing key, or a role that the offline model can't play."""
    check_routes(schedule.config, ())
    providers: dict[str, Provider] = {}  # with the URLs that came from the environment
    for entrant in range(len(schedule.models)):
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
