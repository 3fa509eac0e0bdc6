"""A user's own code: how settings name it, and the only place that imports or calls it."""

import inspect
import os
import pkgutil
import re
import secrets
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Literal

import anyio.to_thread
from pydantic import BaseModel, ConfigDict, model_validator

from wolfagents.errors import ConfigError

ENTRY_POINTS = "wolfagents.plugins"
_SHORTEST_KEY = 8
_GIVEN: dict[str, object] = {}  # objects from Python that no import would find


class Code(BaseModel):
    """A function of two arguments. Given "module:name" or the object, this imports and checks it.
    Given its stored fields, it imports nothing."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    ref: str
    name: str

    @model_validator(mode="before")
    @classmethod
    def _from_a_user(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return given
        if isinstance(given, str):
            if ":" not in (ref := given.strip()):
                raise ValueError(f'write "module:name", not {ref[:60]!r}')
            return {"ref": ref, **cls._described(imported(ref))}
        return {"ref": _reference(given), **cls._described(given)}

    @classmethod
    def _described(cls, function: Any) -> dict[str, Any]:
        name = getattr(function, "__name__", type(function).__name__)
        try:
            inspect.signature(function).bind(None, None)
        except TypeError:
            raise ValueError(f"{name} must be a function of two arguments") from None
        return {"name": name}

    def load(self) -> Any:
        if self.ref.startswith("#") and self.ref not in _GIVEN:
            raise ConfigError(
                f"{self.name} was an object of the program that began this game, so it is missing "
                'here. Name code as "module:name" if its games should resume elsewhere.'
            )
        return _GIVEN[self.ref] if self.ref in _GIVEN else imported(self.ref)


class PlayerCode(Code):
    """A function, or an SDK `Agent` whose model is unset, a name or an object."""

    kind: Literal["function", "agent", "agent_with_model"] = "function"
    model: str | None = None  # if its agent gives a name

    @classmethod
    def _described(cls, player: Any) -> dict[str, Any]:
        if callable(player):
            return super()._described(player)
        from agents import Agent  # slow to load, and whoever has an agent has loaded it

        if not isinstance(player, Agent):
            raise ValueError("give an Agent of the OpenAI Agents SDK, or a function (view, ask)")
        if player.handoffs or player.output_type not in (None, str):
            raise ValueError(
                f"{player.name} must answer with the game's tools, so it can have no output_type "
                "and no handoffs; give it another agent with as_tool()"
            )
        if player.model is None or isinstance(player.model, str):
            return {"name": player.name, "kind": "agent", "model": player.model}
        return {"name": player.name, "kind": "agent_with_model"}


def search_in(folder: Path) -> None:
    """Last, so that a stray file can't stand in for an installed package."""
    if (name := str(folder.resolve())) not in sys.path:
        sys.path.append(name)


def imported(ref: str) -> Any:
    search_in(Path())
    try:
        return pkgutil.resolve_name(ref if ":" in ref else f"{ref}:")
    except ConfigError:
        raise
    except Exception as error:
        raise ConfigError(
            f"Can't import {ref[:80]!r}: {failure_of(error)}. It must be installed, or in the "
            "current folder."
        ) from error


def load_plugins(modules: Iterable[str] = ()) -> None:
    """Importing a plugin registers the roles and games that it defines."""
    for module in (*_installed_plugins(), *modules):
        if module not in sys.modules:
            imported(module)


async def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """A plain function gets a thread of its own, so one that hangs holds up nothing else."""
    if inspect.iscoroutinefunction(function):
        return await function(*arguments)
    result = await anyio.to_thread.run_sync(
        function, *arguments, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
    )
    return await result if inspect.isawaitable(result) else result


def failure_of(error: BaseException) -> str:
    """In one line. Errors are stored and shared, so it has no folder and no key."""
    frames = [
        f" ({Path(frame.filename).name}, line {frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__)
        if "importlib" not in frame.filename and "pkgutil" not in frame.filename
    ]
    said = " ".join(str(error).split())
    for name, value in os.environ.items():
        if re.search("KEY|TOKEN|SECRET|PASSWORD", name) and len(value) >= _SHORTEST_KEY:
            said = said.replace(value, "[key]")
    return f"{type(error).__name__}: {said[:200]}{frames[-1] if len(frames) > 1 else ''}"


@cache
def _installed_plugins() -> list[str]:
    return sorted(point.module for point in entry_points(group=ENTRY_POINTS))


def _reference(given: Any) -> str:
    with suppress(AttributeError, KeyError):
        module, name = given.__module__, given.__name__
        if module != "__main__" and getattr(sys.modules[module], name) is given:
            return f"{module}:{name}"
    ref = next((ref for ref, known in _GIVEN.items() if known is given), f"#{secrets.token_hex(6)}")
    _GIVEN[ref] = given
    return ref
