"""Where each call goes, and with which key. Nothing else decides either.

A key belongs to one server. A route inherits a key's variable only while it stays on that server,
and the default variable goes to a base URL only if no other could be meant.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any
from urllib.parse import urlsplit

from dotenv import dotenv_values

from wolfagents.errors import ConfigError
from wolfagents.settings.config import Config
from wolfagents.settings.providers import BUILT_IN, CUSTOM, FUNCTION, OWN, PROVIDERS, Provider
from wolfagents.settings.route import WHO_PLAYS, Route
from wolfagents.settings.tables import checked_url

_HELD: dict[str, str] = {}  # keys that were pasted in the page, by their server's base URL


@dataclass(frozen=True)
class Destination:
    label: str  # what people are shown, such as "deepseek/deepseek-flash"
    provider_name: str
    model: str  # what the request names
    provider: Provider
    base_url: str = ""  # none for a built-in model
    key_variable: str | None = None
    similar_agent: str | None = None  # a named agent that `model` may be a misspelling of

    def key(self) -> str | None:
        """Read anew each time, so that a corrected .env needs no restart."""
        if self.holds_key:
            return _HELD[self.base_url]
        if not (name := self.key_variable):
            return None
        optional = self.provider.local and name == self.provider.api_key_env
        key = _variable(name, needed=not optional)
        if not key and not optional:
            raise ConfigError(f"No key for {self.label}. Set {name} in the environment or in .env.")
        if not (key.isascii() and key.isprintable()):
            raise ConfigError(f"{name} holds a character that no key has. Copy the key again.")
        return key or None

    @property
    def holds_key(self) -> bool:
        return self.base_url in _HELD

    def hold_key(self, key: str | None) -> None:
        """Keep a key in memory for this server alone, ahead of any variable. None forgets it."""
        if key:
            _HELD[self.base_url] = key
        else:
            _HELD.pop(self.base_url, None)


def resolve_route(config: Config, *overrides: Route | None) -> Route:
    """The top level's route, with each of `overrides` over what came before it.

    A named agent builds on the top level's model, wherever it sits. What it brings lasts until a
    later layer names another model or player."""
    plain = _over(config, Route(model="offline"), _without(config, "agent"))
    top = {key: getattr(plain, key) for key in WHO_PLAYS}
    route, layers = plain, [Route(agent=config.agent), *filter(None, overrides)]
    for layer in layers:
        name = layer.agent or (layer.model or "").lower()
        if layer.agent and (layer.model or layer.player):  # it has been resolved before
            route = _over(config, plain, layer)
        elif name in config.agents:
            agent = config.agents[name].model_copy(update={"agent": name})
            route = _over(config, plain.model_copy(update=top), agent)
            route = _over(config, route, _without(layer, "model"))
        else:
            plain = _over(config, plain, layer)
            route = plain if layer.model or layer.player else _over(config, route, layer)
    route = _with_its_players_model(config, route)
    if route.base_url and route.api_key_env is None:
        route = route.model_copy(update={"api_key_env": _key_of(config, route.base_url)})
    return route


def judge_route(config: Config) -> Route | None:
    if not config.judge:
        return None
    route = resolve_route(config.model_copy(update={"temperature": 0.0}), config.judge)
    if route.player or route.model in BUILT_IN:
        raise ConfigError(f"The judge must be an LLM with no player, and {route.label} isn't.")
    return route


def destination(config: Config, route: Route) -> Destination:
    """Of a resolved route."""
    label, model = route.label, route.model
    if model is None or model in BUILT_IN:
        own = FUNCTION if route.player and route.player.kind == "function" else OWN
        return Destination(label, model or own, model or label, Provider())
    if route.base_url:  # the name goes whole, since some, like "openai/gpt-oss-20b", hold a slash
        custom = config.provider(CUSTOM)
        near = [] if route.agent else get_close_matches(model.lower(), config.agents, n=1)
        similar = near[0] if near else None
        return Destination(label, CUSTOM, model, custom, route.base_url, route.api_key_env, similar)
    if not (name := config.provider_of(model)):
        known = ", ".join(each for each in PROVIDERS | config.providers if each != CUSTOM)
        raise ConfigError(
            f"Unknown model {model[:80]!r}. Use offline, provider/name ({known}), "
            f"{''.join(f'{agent}, ' for agent in config.agents)}or a plain name with --base-url."
        )
    provider = config.provider(name)
    url = _chosen_url(config, name) or provider.base_url
    if not url:
        raise ConfigError(f"Set {provider.base_url_env} or providers.{name}.base_url for {label}.")
    key = provider.api_key_env if route.api_key_env is None else route.api_key_env
    return Destination(label, name, model.partition("/")[2], provider, url, key)


def check_routes(config: Config, routes: Iterable[Route]) -> None:
    """Refuse an unknown model, a missing key, or a key that might be any of several servers'."""
    default = config.provider(CUSTOM).api_key_env
    for route in routes:
        destination(config, route).key()
    unnamed = _servers_without_key(config)
    if len(unnamed) > 1 and default and _variable(default) and not _claimed(config, default):
        raise ConfigError(
            f"{default} is set, but could be meant for {' or '.join(sorted(unnamed))}. "
            f'Put api_key_env = "{default}" beside the base_url that it belongs to.'
        )


def pinned(config: Config, routes: Iterable[Route]) -> Config:
    """The settings with the URLs that these routes take from the environment written in, so that
    a resume from another shell doesn't send a gateway's key to the provider's own server."""
    providers = dict(config.providers)
    for name in {destination(config, route).provider_name for route in routes}:
        if name not in (*BUILT_IN, FUNCTION, OWN) and (url := _chosen_url(config, name)):
            providers[name] = providers.get(name, Provider()).under(Provider(base_url=url))
    return config.model_copy(update={"providers": providers})


def moved(config: Config, old: str, new: str, *, providers: bool = True) -> Config:
    """The settings with one server at a new address."""

    def move(holder: Any) -> Any:
        return holder.model_copy(update={"base_url": new}) if holder.base_url == old else holder

    own = {name: move(each) if providers else each for name, each in config.providers.items()}
    changed: Config = move(config).with_routes(move).model_copy(update={"providers": own})
    return changed


def _over(config: Config, route: Route, layer: Route) -> Route:
    given = {
        name: value for name in Route.model_fields if (value := getattr(layer, name)) is not None
    }
    if layer.model:
        given.setdefault("player", None)
    if layer.model and config.provider_of(layer.model):
        given.setdefault("base_url", None)
    if layer.model and layer.model != route.model:  # they were another model's parameters
        given = {"extra_body": None, "reasoning_effort": None} | given
    if isinstance(layer.strategy, dict) and isinstance(route.strategy, dict):
        given["strategy"] = route.strategy | layer.strategy
    if _server(config, route.model_copy(update=given)) != _server(config, route):
        given.setdefault("api_key_env", None)
    return route.model_copy(update=given)


def _without(route: Route, key: str) -> Route:
    return route.model_copy(update={key: None})


def _with_its_players_model(config: Config, route: Route) -> Route:
    """A route has no model if its player answers for itself."""
    if not (player := route.player) or (
        player.kind == "agent" and player.model in (None, route.model)
    ):
        return route
    if player.model and (route.base_url or config.provider_of(player.model)):
        return _over(
            config, route, Route(model=player.model, player=player, base_url=route.base_url)
        )
    return route.model_copy(update=dict.fromkeys(("model", "base_url", "api_key_env")))


def _server(config: Config, route: Route) -> str | None:
    return route.base_url or config.provider_of(str(route.model))


def _key_of(config: Config, url: str) -> str | None:
    named = {route.api_key_env for route in config.routes if route.base_url == url} - {None}
    if named:
        return named.pop() if len(named) == 1 else None
    default = config.provider(CUSTOM).api_key_env
    alone = _servers_without_key(config) == {url} and not _claimed(config, default)
    return default if alone else None


def _servers_without_key(config: Config) -> set[str]:
    named = {route.base_url for route in config.routes if route.api_key_env is not None}
    return {route.base_url for route in config.routes if route.base_url} - named


def _claimed(config: Config, variable: str | None) -> bool:
    return any(holder.api_key_env == variable for holder in config.routes) or any(
        provider.api_key_env == variable and name != CUSTOM
        for name, provider in config.providers.items()
    )


def _chosen_url(config: Config, name: str) -> str | None:
    """Where the user has put a provider, in the settings or else in the environment."""
    provider = config.provider(name)
    if url := config.providers.get(name, Provider()).base_url:
        return url
    if not provider.base_url_env or not (value := _variable(provider.base_url_env)):
        return None
    try:
        return checked_url(_as_url(value, provider))
    except ValueError as error:
        raise ConfigError(f"Bad {provider.base_url_env}: {error}.") from None


def _as_url(value: str, provider: Provider) -> str:
    if provider.local and "://" not in value:  # as Ollama takes it: a host, a port or both
        given, usual = urlsplit(f"//{value}"), urlsplit(provider.base_url or "")
        host = usual.hostname if given.hostname in (None, "0.0.0.0", "::") else given.hostname
        host = f"[{host}]" if ":" in str(host) else host
        value = f"http://{host}:{given.port or usual.port}{given.path}"
    parts = urlsplit(value)
    path = parts.path.rstrip("/") or provider.base_url_path or ""
    return parts._replace(path=path).geturl()


def _variable(name: str, *, needed: bool = False) -> str:
    """From the environment, or from `.env` in the working folder."""
    if value := os.environ.get(name):
        return value.strip()
    with suppress(OSError, UnicodeDecodeError):
        return (dotenv_values(".env", encoding="utf-8-sig").get(name) or "").strip()
    if needed:
        raise ConfigError(f"Can't read .env, to find {name}. Save it as readable UTF-8 text.")
    return ""
