"""The settings. docs/configuration.md explains each one."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BeforeValidator, Field

from wolfagents.engine.game import Game
from wolfagents.engine.texts import Lang
from wolfagents.errors import ConfigError
from wolfagents.games.registry import DEFAULT_GAME, GAMES
from wolfagents.settings import code, merging, tables
from wolfagents.settings.providers import BUILT_IN, CUSTOM, PROVIDERS, Provider
from wolfagents.settings.route import WHO_PLAYS, EachNameOnce, ModelName, Route, Seconds, Voices
from wolfagents.settings.tables import Table, Word
from wolfagents_tools.fields import Lowercase, Seat, read_seat

MAX_SEED = 2**53 - 1  # the largest whole number that JSON readers keep exact


def home() -> Path:
    """The folder that holds the record."""
    given = os.environ.get("WOLFAGENTS_HOME")
    return Path(given).expanduser() if given else platformdirs.user_data_path("wolfagents")


_EachSeatOnce = BeforeValidator(lambda table: tables.respelled(table, read_seat))
_OneOrMore = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])


class Price(Table):
    """Per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: Annotated[float, Field(ge=0)] | None = None
    cache_write: Annotated[float, Field(ge=0)] | None = None


class Config(Route):
    """Stored settings are read as they are. New ones come through `load`, which checks more."""

    game: Word = DEFAULT_GAME
    lang: Annotated[Lang, Lowercase] = "en"
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None
    board: str | dict[str, int] | None = None  # short for options.board
    options: dict[str, Any] = {}
    roles: Annotated[dict[Word, Route], EachNameOnce] = {}
    seats: Annotated[dict[Seat, Route], _EachSeatOnce] = {}
    timeout: Seconds = 30
    faults: float = Field(0, ge=0, le=1)
    leak_guard: bool = True
    speech_guard: bool = True
    judge: Route | None = None
    judge_failure: Annotated[Literal["allow", "block"], Lowercase] = "allow"
    humans: Annotated[list[Word], _OneOrMore] = []
    human_timeout: Seconds = 300
    night_seconds: Annotated[float, Field(ge=0, le=600)] | None = None
    providers: Annotated[dict[Word, Provider], EachNameOnce] = {}
    models: list[ModelName] = []  # what the page offers besides the models named above
    prices: dict[str, Price] = {}
    agents: Annotated[dict[Word, Route], EachNameOnce] = {}
    guardrails: Annotated[list[code.Code], _OneOrMore] = []
    plugins: Annotated[list[str], _OneOrMore] = []
    speech: Voices | None = None  # reads a game aloud, in place of the browser's voices
    dictation: Route | None = None
    evals: dict[str, Any] = {}  # thresholds, which `wolfagents eval` checks

    @classmethod
    def amendments(cls, file: Path | None) -> "Config":
        """A file's `providers` and `prices` alone, which may speak of what is stored."""
        try:
            filed = tables.tidy_keys(tables.read_toml(file) if file else {}, cls.model_fields)
            config = cls.model_validate(
                {k: filed[k] for k in filed.keys() & {"providers", "prices"}}
            )
            tables.refuse_keys([provider.extra_body for provider in config.providers.values()])
            return config
        except ValueError as error:
            raise ConfigError(f"Bad setting with {file}: {tables.first_problem(error)}") from None

    @classmethod
    def load(cls, file: str | Path | None = None, /, **given: Any) -> "Config":
        """The file's settings, overridden by those given here that aren't None."""
        given = {name: value for name, value in given.items() if value is not None}
        try:
            filed = tables.tidy_keys(tables.read_toml(Path(file)) if file else {}, cls.model_fields)
            if file:
                code.search_in(Path(file).parent)
                filed = merging.anchored(filed, Path(file).parent)
            agents = given.get("agents", filed.get("agents"))
            filed, given = merging.agent_apart(filed, agents), merging.agent_apart(given, agents)
            config = cls.model_validate(merging.combined(filed, given))
            config = merging.inheriting(config, filed, given.keys())
            config = config.with_file_read().with_routes(Route.with_file_read)
            config = merging.flags_over_agent(config, given.keys())
            code.load_plugins(config.plugins)
            config._check()
            return config
        except ValueError as error:
            where = f" with {file}" if file else ""
            raise ConfigError(f"Bad setting{where}: {tables.first_problem(error)}") from None

    def rules(self) -> Game[Any]:
        """The game that these settings describe."""
        code.load_plugins(self.plugins)
        if (game := GAMES.get(self.game)) is None:
            raise ConfigError(f"The game {self.game[:40]!r} isn't installed.")
        try:
            given = tables.tidy_keys(self.options, game.options_model.model_fields)
            board = {} if self.board is None else {"board": self.board}
            given |= tables.tidy_keys(board, game.options_model.model_fields)
            options = game.options_model(**given)
        except ValueError as error:
            problem = tables.first_problem(error)
            raise ConfigError(f"Bad option for {self.game}: {problem}") from None
        return game(options, self.lang)

    @property
    def routes(self) -> list[Route]:
        """Every route as it was written, this one first."""
        tabled = (*self.roles.values(), *self.seats.values(), *self.agents.values())
        return [self, *tabled, *filter(None, (self.judge, self.speech, self.dictation))]

    def with_routes(self, change: Callable[[Route], Route]) -> "Config":
        """These settings, with each route below the top level changed."""
        changes = {
            "roles": {role: change(route) for role, route in self.roles.items()},
            "seats": {seat: change(route) for seat, route in self.seats.items()},
            "agents": {name: change(route) for name, route in self.agents.items()},
            "judge": self.judge and change(self.judge),
            "speech": self.speech and change(self.speech),
            "dictation": self.dictation and change(self.dictation),
        }
        return self.model_copy(update=changes)

    def with_one_player(self) -> "Config":
        """These settings, with the top level's model or agent in every role and seat."""
        cleared = dict.fromkeys(WHO_PLAYS)
        roles = {role: route.model_copy(update=cleared) for role, route in self.roles.items()}
        seats = {seat: route.model_copy(update=cleared) for seat, route in self.seats.items()}
        return self.model_copy(update={"roles": roles, "seats": seats})

    def provider(self, name: str) -> Provider:
        return PROVIDERS.get(name, Provider()).under(self.providers.get(name))

    def provider_of(self, model: str) -> str | None:
        """The provider that a model's name says, as in openai/NAME. A built-in is its own."""
        if model in BUILT_IN:
            return model
        provider, _, name = model.lower().partition("/")
        known = provider != CUSTOM and (provider in PROVIDERS or provider in self.providers)
        return provider if name and known else None

    def _check(self) -> None:
        tables.check_known("game", self.game, GAMES)
        for name, provider in self.providers.items():
            if name in BUILT_IN or not (provider.base_url or provider.base_url_env):
                tables.check_known("provider (a new one needs a base_url)", name, PROVIDERS)
        tables.refuse_keys([route.extra_body for route in self.routes])
        tables.refuse_keys([provider.extra_body for provider in self.providers.values()])
        if self.base_url and not (self.models or any(r.model or r.player for r in self.routes)):
            raise ValueError("a base URL needs a model; add --model NAME")
        for route in self.routes:  # or the key would follow its seat to whichever server it got
            if route.api_key_env and not (route.base_url or self.provider_of(route.model or "")):
                raise ValueError("api_key_env needs a base_url or a provider/ model beside it")
            if route.agent:
                tables.check_known("agent", route.agent, self.agents)
            for role in route.strategy if isinstance(route.strategy, dict) else ():
                tables.check_known("role in a strategy", role, _every_role())
        for name in self.agents:
            if name in BUILT_IN or not re.fullmatch(r"[\w.-]{1,40}", name):
                raise ValueError(f"an agent can't be called {name[:60]!r}; use a word of your own")
        for key in ("judge", "speech", "dictation"):
            if (route := getattr(self, key)) and route.model in (None, *BUILT_IN):
                raise ValueError(f"{key}.model must name an LLM")


def _every_role() -> list[str]:
    """One agent may play several games."""
    keys = (key for game in GAMES.values() for key in game.texts_in("en").entries)
    return sorted({key.split(".")[1] for key in keys if key.startswith("roles.")})
