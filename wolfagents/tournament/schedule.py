"""Who plays whom on which deal. A slot's game follows from this alone, so a resume finds it."""

import secrets
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from random import Random

from pydantic import BaseModel

from wolfagents.errors import ConfigError
from wolfagents.match.seating import layered, set_up
from wolfagents.models.offline import BUILT_IN
from wolfagents.settings import MAX_SEED, Config, Route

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
            seats[seat] = layered(
                self._route(model), config.roles.get(role), config.seats.get(seat)
            )
        return config.model_copy(update={"seed": seed, "seats": config.seats | seats})

    def _route(self, model: str) -> Route:
        config = self.config
        if config.model not in (None, model):  # as a role's model would be routed
            return layered(config, Route(model=model))
        url = None if model in BUILT_IN else config.base_url
        return config.model_copy(update={"model": model, "base_url": url})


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


def draw_up(config: Config, models: list[str], games: int) -> Schedule:
    """A schedule that can be played: whatever is wrong with it is said before the first game."""
    if len(models) > MAX_ENTRANTS:
        raise ConfigError(f"A tournament takes at most {MAX_ENTRANTS} models.")
    if config.rules().hidden_side is None:
        raise ConfigError(f"{config.game} has no hidden side, so there are no sides to swap.")
    if config.humans:
        raise ConfigError("A tournament seats no people. Remove `humans` from the config file.")
    if config.faults:
        raise ConfigError("Injected faults would count against the models. Remove `faults`.")
    if any(route.model or route.base_url for route in (config.roles | config.seats).values()):
        raise ConfigError(
            "A tournament chooses each seat's model. Remove `model` and `base_url` "
            "from [roles] and [seats], and name the entrants with --model."
        )
    seed = secrets.randbelow(MAX_SEED) if config.seed is None else config.seed
    schedule = Schedule(
        config=config.model_copy(update={"seed": seed}),
        models=[str(Config.load(model=m).model) for m in models or [config.model or "offline"]],
        games=games,
    )
    check_entrants(schedule)
    return schedule


def check_entrants(schedule: Schedule) -> None:
    """Refuse an unknown model, a missing key, or a role that the offline model can't play."""
    for entrant in range(len(schedule.models)):
        set_up(schedule.settings(Fixture(0, entrant, entrant)))
