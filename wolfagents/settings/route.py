"""A route: who plays a seat, and how. docs/configuration.md explains each key."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field

from wolfagents.settings import tables
from wolfagents.settings.code import PlayerCode
from wolfagents.settings.providers import BUILT_IN
from wolfagents.settings.tables import Table, Url, Variable, Word

MAX_STRATEGY = 20_000  # characters
# What naming another model replaces. A temperature or a strategy stays with its role or seat.
WHO_PLAYS = {
    "model",
    "base_url",
    "api_key_env",
    "extra_body",
    "reasoning_effort",
    "player",
    "agent",
}


def _model(name: str) -> str:
    if not name.isprintable():
        raise ValueError("a model's name can't hold control characters")
    return name.lower() if name.lower() in BUILT_IN else name


ModelName = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_model)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
EachNameOnce = BeforeValidator(lambda table: tables.respelled(table, lambda k: k.strip().lower()))
_Strategy = Annotated[str, Field(max_length=MAX_STRATEGY)]


class Route(Table):
    """Whatever is left out comes from the level above."""

    model: ModelName | None = None
    base_url: Url | None = None
    api_key_env: Variable | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    timeout: Seconds | None = None
    reasoning_effort: Word | None = None
    extra_body: dict[str, Any] | None = None
    strategy: _Strategy | Annotated[dict[Word, _Strategy], EachNameOnce] | None = None
    strategy_file: Path | Annotated[dict[Word, Path], EachNameOnce] | None = None
    player: PlayerCode | None = None
    agent: Word | None = None  # the named agent that it came from

    @property
    def label(self) -> str:
        """What people are shown. A name never hides that a built-in model is behind it."""
        name = self.agent or (self.player and self.player.name)
        if name and (self.model in BUILT_IN or (self.model and not self.agent)):
            return f"{name} ({self.model})"
        return name or str(self.model)

    @property
    def parameters(self) -> dict[str, Any] | None:
        """What is added to each request."""
        effort = {"reasoning_effort": self.reasoning_effort} if self.reasoning_effort else {}
        return effort | (self.extra_body or {}) or None

    def strategy_for(self, role: str) -> str | None:
        return self.strategy.get(role) if isinstance(self.strategy, dict) else self.strategy

    def with_no_default_key(self) -> Self:
        """A server with no key of its own then gains none when other servers are left out."""
        unnamed = self.base_url and self.api_key_env is None
        return self.model_copy(update={"api_key_env": ""}) if unnamed else self

    def with_file_read(self) -> Self:
        """The text is stored with a game, so a later edit of the file doesn't change that game."""
        if (files := self.strategy_file) is None:
            return self
        if self.strategy is not None:
            raise ValueError("give strategy or strategy_file, but not both")
        strategy = (
            _read(files)
            if isinstance(files, Path)
            else {role: _read(file) for role, file in files.items()}
        )
        return self.model_copy(update={"strategy": strategy, "strategy_file": None})


class Voices(Route):
    """A speech server. Seats take its `voices` in turn, and the first is the moderator's."""

    voices: tuple[ModelName, ...] = ()


def _read(file: Path) -> str:
    text = tables.read_text(file).strip()
    if len(text) > MAX_STRATEGY:
        raise ValueError(f"{file} is over {MAX_STRATEGY:,} characters, too long for a strategy")
    return text
