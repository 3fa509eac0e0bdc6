"""The settings, and how flags combine with a file. docs/configuration.md explains each one."""

import os
from collections.abc import Callable, Container
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field

from wolfagents.engine.game import Game
from wolfagents.engine.texts import Lang
from wolfagents.errors import ConfigError
from wolfagents.games.registry import DEFAULT_GAME, GAMES
from wolfagents.settings import tables
from wolfagents.settings.providers import BUILT_IN, CUSTOM, PROVIDERS, Provider
from wolfagents.settings.tables import Table, Url, Variable, Word
from wolfagents_tools.fields import Lowercase, Seat, read_seat

MAX_SEED = 2**53 - 1  # the largest whole number that JSON readers keep exact
PER_GAME = ("board", "options", "roles", "seats", "humans")


def home() -> Path:
    """The folder that holds the record."""
    given = os.environ.get("WOLFAGENTS_HOME")
    return Path(given).expanduser() if given else platformdirs.user_data_path("wolfagents")


def _model(name: str) -> str:
    if not name.isprintable():
        raise ValueError("a model's name can't hold control characters")
    return name.lower() if name.lower() in BUILT_IN else name


ModelName = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_model)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
_EachSeatOnce = BeforeValidator(lambda table: tables.respelled(table, read_seat))
_EachNameOnce = BeforeValidator(lambda table: tables.respelled(table, lambda k: k.strip().lower()))


class Route(Table):
    """Which model plays, and how. Whatever is left out comes from the level above."""

    model: ModelName | None = None
    base_url: Url | None = None
    api_key_env: Variable | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    timeout: Seconds | None = None
    extra_body: dict[str, Any] | None = None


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
    roles: Annotated[dict[Word, Route], _EachNameOnce] = {}
    seats: Annotated[dict[Seat, Route], _EachSeatOnce] = {}
    timeout: Seconds = 30
    faults: float = Field(0, ge=0, le=1)
    leak_guard: bool = True
    speech_guard: bool = True
    judge: Route | None = None
    judge_failure: Annotated[Literal["allow", "block"], Lowercase] = "allow"
    humans: Annotated[list[Word], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] = []
    human_timeout: Seconds = 300
    night_seconds: Annotated[float, Field(ge=0, le=600)] | None = None
    providers: Annotated[dict[Word, Provider], _EachNameOnce] = {}
    models: list[ModelName] = []  # what the page offers besides the models named above
    prices: dict[str, Price] = {}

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
            config = cls.model_validate(_combined(filed, given))._over_file(filed, given.keys())
            config._check()
            return config
        except ValueError as error:
            where = f" with {file}" if file else ""
            raise ConfigError(f"Bad setting{where}: {tables.first_problem(error)}") from None

    def rules(self) -> Game[Any]:
        """The game that these settings describe."""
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
        judge = [self.judge] if self.judge else []
        return [self, *self.roles.values(), *self.seats.values(), *judge]

    def with_routes(self, change: Callable[[Route], Route]) -> "Config":
        """These settings, with each route below the top level changed."""
        changes = {
            "roles": {role: change(route) for role, route in self.roles.items()},
            "seats": {seat: change(route) for seat, route in self.seats.items()},
            "judge": self.judge and change(self.judge),
        }
        return self.model_copy(update=changes)

    def provider(self, name: str) -> Provider:
        return PROVIDERS.get(name, Provider()).under(self.providers.get(name))

    def provider_of(self, model: str) -> str | None:
        """The provider that a model's name says, as in openai/NAME. A built-in is its own."""
        if model in BUILT_IN:
            return model
        provider, _, name = model.lower().partition("/")
        known = provider != CUSTOM and (provider in PROVIDERS or provider in self.providers)
        return provider if name and known else None

    def _over_file(self, filed: dict[str, Any], given: Container[str]) -> "Config":
        """A model or server named over the file takes no more from it than a role's would."""
        if not filed:
            return self
        before = Config.model_validate({k: v for k, v in filed.items() if k not in PER_GAME})
        config, dropped = self, set()
        if before.model not in (None, self.model):
            dropped.add("extra_body")
        provider = self.provider_of(self.model or "")
        if (
            before.model != self.model
            and "base_url" not in given
            and provider not in (None, *BUILT_IN)
        ):
            dropped.add("base_url")
            config = self.with_routes(lambda route: self._left_on(before, route))
        was = before.base_url or self.provider_of(before.model or "")
        if was and was != (provider if "base_url" in dropped else self.base_url or provider):
            dropped.add("api_key_env")
            if before.api_key_env == self.provider(CUSTOM).api_key_env:
                config = config.with_routes(_with_no_default_key)
        return config.model_copy(update={name: None for name in dropped if name not in given})

    def _left_on(self, server: Route, route: Route) -> Route:
        if not route.model or route.base_url or self.provider_of(route.model):
            return route
        key = server.api_key_env if route.api_key_env is None else route.api_key_env
        return route.model_copy(update={"base_url": server.base_url, "api_key_env": key})

    def _check(self) -> None:
        tables.check_known("game", self.game, GAMES)
        for name, provider in self.providers.items():
            if name in BUILT_IN or not (provider.base_url or provider.base_url_env):
                tables.check_known("provider (a new one needs a base_url)", name, PROVIDERS)
        tables.refuse_keys([route.extra_body for route in self.routes])
        tables.refuse_keys([provider.extra_body for provider in self.providers.values()])
        if self.base_url and not (self.model or self.models or self.roles or self.seats):
            raise ValueError("a base URL needs a model; add --model NAME")
        for route in self.routes:  # or the key would follow its seat to whichever server it got
            if route.api_key_env and not (route.base_url or self.provider_of(route.model or "")):
                raise ValueError("api_key_env needs a base_url or a provider/ model beside it")
        if self.judge and self.judge.model in (None, *BUILT_IN):
            raise ValueError("judge.model must name an LLM")


def _combined(filed: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    game = str(filed.get("game", DEFAULT_GAME)).lower()
    if str(given.get("game", game)).lower() != game:  # its options and roles are another game's
        filed = {name: value for name, value in filed.items() if name not in PER_GAME}
    options = tables.respelled(given.get("options", {}), tables.spelling)
    own = tables.respelled(filed.get("options", {}), tables.spelling)
    if not (isinstance(options, dict) and isinstance(own, dict)):
        raise ValueError("options must be a table")
    board = {"board": None} if "board" in options else {}
    return filed | board | given | {"options": own | options}


def _with_no_default_key(route: Route) -> Route:
    """The file gave the default key to another server, whether or not that one is still used."""
    unnamed = route.base_url and route.api_key_env is None
    return route.model_copy(update={"api_key_env": ""}) if unnamed else route
