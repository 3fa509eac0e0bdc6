"""Adding a model in the page, which only the owner may do. A key comes in, and never goes out."""

import re
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError

from wolfagents.doctor import checkup, listed_models
from wolfagents.errors import ConfigError
from wolfagents.servers import CallFailed
from wolfagents.settings import (
    BUILT_IN,
    CUSTOM,
    PROVIDERS,
    Config,
    Destination,
    Price,
    Route,
    destination,
)
from wolfagents_ui.dashboard import Json, Refusal, wording
from wolfagents_ui.dashboard.api import endpoint
from wolfagents_ui.dashboard.launch import Launch, Text
from wolfagents_ui.dashboard.offers import key_of
from wolfagents_ui.dashboard.site import Visitor

Key = Annotated[SecretStr, Field(max_length=4000)]
Name = Annotated[str, Field(min_length=1, max_length=150)]


class Server(BaseModel):
    """A provider by name, or else any OpenAI-compatible server by its URL."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    provider: Text | None = None
    url: Text = ""

    def route(self, config: Config, model: str = "any") -> Route:
        if self.provider:
            if self.provider not in _providers(config):
                raise Refusal("unknown_provider")
            return Route(model=f"{self.provider}/{model}")
        nearby = re.match(r"localhost\b|[\d.]+(:|/|$)|\[", self.url)  # or an address, not a name
        url = self.url if "://" in self.url else f"{'http' if nearby else 'https'}://{self.url}"
        try:  # no variable, so that a typed URL is never sent a key from the environment
            return Route(model=model, base_url=url, api_key_env="")
        except ValidationError:
            raise Refusal("bad_url") from None


@endpoint()
async def servers(visitor: Visitor) -> Json:
    """The providers, the models on offer, and the servers for which a pasted key is held."""
    launcher = visitor.site.launcher
    providers = [
        {"name": name, "url": to.base_url, "local": to.provider.local, "keyed": _has_key(to)}
        for name, to in _providers(launcher.config).items()
    ]
    offers = launcher.offers
    return {
        "providers": providers,
        "models": [{"name": name, "added": name in offers.added} for name in offers.names],
        "keys": list(visitor.site.keys),
    }


@endpoint()
async def connect(visitor: Visitor, server: Server, key: Key | None = None) -> Json:
    """The models that a server lists. The key is held from now on, unless it was refused."""
    site, config = visitor.site, visitor.site.launcher.config
    to = destination(config, server.route(config))
    pasted = key and key.get_secret_value().strip().removeprefix("Bearer ")
    if pasted and not (pasted.isascii() and pasted.isprintable()):
        raise Refusal("bad_key")
    try:
        names = await listed_models(to, pasted or key_of(to), site.host.servers)
    except CallFailed as failure:
        raise wording.unusable(to.base_url, failure.cause, failure.detail) from None
    if pasted:
        site.hold_key(to, pasted)
    return {"models": names}


@endpoint()
async def forget_key(visitor: Visitor, url: Text) -> Json:
    if to := visitor.site.keys.get(url):
        visitor.site.hold_key(to, None)
    return {}


@endpoint()
async def add_model(
    visitor: Visitor, server: Server, model: Name, price: Price | None = None
) -> Json:
    launcher, model = visitor.site.launcher, model.strip()
    config = launcher.config
    reserved = not server.provider and model.lower() in (*BUILT_IN, *config.agents)
    if reserved or not (model and model.isprintable()):
        raise Refusal("bad_model")
    route = server.route(config, model)
    key_of(destination(config, route))
    if price:
        launcher.offers.prices[str(route.model)] = price
    visitor.site.changes.touch()
    return {"name": launcher.offers.add(route)}


@endpoint()
async def remove_model(visitor: Visitor, name: Text) -> Json:
    visitor.site.launcher.offers.added.pop(name, None)
    return {}


@endpoint()
async def try_model(visitor: Visitor, name: Text) -> Json:
    """The doctor's findings, from a few real turns."""
    config = visitor.site.launcher.settings(Launch(model=name, lang=visitor.lang))
    (diagnosis,) = [each async for each in checkup(config.model_copy(update=_ALONE))]
    return asdict(diagnosis)


_ALONE: Json = {"judge": None, "roles": {}, "seats": {}}


def _providers(config: Config) -> dict[str, Destination]:
    """Those whose address is known. Azure's is the user's own."""
    found = {}
    for name in sorted((PROVIDERS | config.providers).keys() - {CUSTOM}):
        with suppress(ConfigError):
            found[name] = destination(config, Route(model=f"{name}/any"))
    return found


def _has_key(to: Destination) -> bool:
    with suppress(ConfigError):
        return bool(to.key())
    return False
