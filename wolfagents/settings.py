"""Configuration: one model for the TOML file, the command line, the page and the Python API."""

import difflib
import os
import tomllib
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from wolfagents.engine.game import Game
from wolfagents.engine.texts import Lang
from wolfagents.errors import ConfigError
from wolfagents.games.registry import GAMES
from wolfagents.models.offline import BUILT_IN
from wolfagents.models.providers import PROVIDERS, has_own_home, names_provider
from wolfagents_tools.fields import Lowercase, Seat

MAX_SEED = 2**53 - 1  # the largest whole number that JSON readers keep exact
_MAX_FILE = 100_000  # bytes


def home() -> Path:
    """The folder that holds the record."""
    given = os.environ.get("WOLFAGENTS_HOME")
    return Path(given).expanduser() if given else platformdirs.user_data_path("wolfagents")


def _url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("give a URL such as http://127.0.0.1:11434/v1")
    if not url.isprintable() or " " in url:
        raise ValueError("a URL can't hold spaces or control characters")
    if parts.username or parts.password or parts.query:  # URLs are stored, and keys never are
        raise ValueError("a URL can't hold a password or a query; put a key in WOLFAGENTS_API_KEY")
    return url.rstrip("/").removesuffix("/chat/completions")


def _model(name: str) -> str:
    if not name.isprintable():
        raise ValueError("a model's name can't hold control characters")
    return name.lower() if name.lower() in BUILT_IN else name


Url = Annotated[str, AfterValidator(_url)]
ModelName = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_model)]
Word = Annotated[str, Lowercase]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        return tidy_keys(given, cls.model_fields) if isinstance(given, Mapping) else given


class Route(_Table):
    """Which model plays, and how. Whatever is left out comes from the level above."""

    model: ModelName | None = None
    base_url: Url | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    extra_body: dict[str, Any] | None = None


class ProviderConfig(_Table):
    base_url: Url | None = None
    concurrency: Annotated[int, Field(gt=0)] | None = None


class Price(_Table):
    """Per million tokens, in a currency of the user's choosing."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: Annotated[float, Field(ge=0)] | None = None


class Config(Route):
    """See docs/configuration.md."""

    game: Word = "werewolf"
    lang: Annotated[Lang, Lowercase] = "en"
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None
    board: str | dict[str, int] | None = None  # short for options.board
    options: dict[str, Any] = {}
    roles: dict[Word, Route] = {}
    seats: dict[Seat, Route] = {}
    timeout: Seconds = 30
    faults: float = Field(0, ge=0, le=1)
    leak_guard: bool = True
    speech_guard: bool = True
    judge: Route | None = None
    judge_failure: Annotated[Literal["allow", "block"], Lowercase] = "allow"
    humans: Annotated[list[Word], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] = []
    human_timeout: Seconds = 300
    night_seconds: Annotated[float, Field(ge=0, le=600)] | None = None
    providers: dict[Word, ProviderConfig] = {}
    models: list[ModelName] = []  # what the page offers besides the models named above
    prices: dict[str, Price] = {}

    @model_validator(mode="after")
    def _known_names(self) -> Self:
        _known("game", self.game, GAMES)
        for name in self.providers:
            _known("provider", name, PROVIDERS)
        if self.base_url and not (self.model or self.models or self.roles or self.seats):
            raise ValueError("a base URL needs a model; add --model NAME")
        if self.judge and self.judge.model in (None, *BUILT_IN):
            raise ValueError("judge.model must name an LLM")
        return self

    @classmethod
    def load(cls, file: str | Path | None = None, /, **given: Any) -> "Config":
        """The file's settings, overridden by those given here that aren't None."""
        settings = _read(Path(file)) if file else {}
        given = {name: value for name, value in given.items() if value is not None}
        try:
            settings = tidy_keys(settings, cls.model_fields)
            if (
                "game" in given
                and str(given["game"]).lower() != str(settings.get("game", "werewolf")).lower()
            ):
                # The file's options and roles are another game's.
                settings = {k: v for k, v in settings.items() if k not in PER_GAME}
            if isinstance(own := settings.get("options"), dict) and given.get("options"):
                given["options"] = own | given["options"]
            config = cls.model_validate(settings | given)
            if settings.get("model") not in (None, config.model):
                return config._with_new_model(given.keys())
            return config
        except ValueError as error:
            raise ConfigError(
                f"Bad setting{f' with {file}' if file else ''}: {_said(error)}"
            ) from None

    def _with_new_model(self, given: Container[str]) -> "Config":
        """A model named over the file's takes no more from it than a role's model would."""
        changes: dict[str, Any] = {} if "extra_body" in given else {"extra_body": None}
        if "base_url" not in given and names_provider(str(self.model)):

            def kept(route: Route) -> Route:
                plain = route.model and not has_own_home(route.model) and not route.base_url
                return route.model_copy(update={"base_url": self.base_url}) if plain else route

            changes |= {
                "base_url": None,
                "roles": {role: kept(route) for role, route in self.roles.items()},
                "seats": {seat: kept(route) for seat, route in self.seats.items()},
                "judge": self.judge and kept(self.judge),
            }
        return self.model_copy(update=changes)

    def rules(self) -> Game[Any]:
        """The game that these settings describe."""
        game = GAMES[self.game]
        given = self.options | ({} if self.board is None else {"board": self.board})
        try:
            options = game.options_model(**tidy_keys(given, game.options_model.model_fields))
        except ValueError as error:
            raise ConfigError(f"Bad option for {self.game}: {_said(error)}") from None
        return game(options, self.lang)


PER_GAME = ("board", "options", "roles", "seats", "humans")


def tidy_keys(table: Mapping[Any, Any], known: Iterable[str]) -> dict[str, Any]:
    """The table with its keys as the code spells them: Base-URL is base_url."""
    tidy = {str(key).strip().lower().replace("-", "_"): value for key, value in table.items()}
    for key in tidy:
        if key == "key" or key.endswith("api_key"):
            raise ValueError(f"{key} doesn't belong here; keys go in the environment or .env")
        _known("key", key, known)
    return tidy


def _known(kind: str, name: str, known: Iterable[str]) -> None:
    if name not in (names := list(known)):
        close = difflib.get_close_matches(name[:60], names, n=1)
        hint = f"did you mean {close[0]}?" if close else f"use one of {', '.join(names)}"
        raise ValueError(f"unknown {kind} {name[:60]!r}; {hint}")


def _said(error: ValueError) -> str:
    """The first problem, in one line, and never the value, which might be a key."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    where = ".".join(str(part) for part in first["loc"] if str(part).isprintable())
    message = first["msg"].removeprefix("Value error, ")
    return f"{where}: {message}" if where else message


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _MAX_FILE:
            raise ConfigError(f"{path} is over {_MAX_FILE:,} bytes, too big for a config file.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"Can't read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} isn't UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path} isn't valid TOML: {error}.") from None
