"""The models and named agents that the page offers. A request picks among them by name alone."""

from urllib.parse import urlsplit

from wolfagents.errors import ConfigError
from wolfagents.settings import (
    BUILT_IN,
    WHO_PLAYS,
    Config,
    Destination,
    Price,
    Route,
    check_routes,
    resolve_route,
)
from wolfagents_ui.dashboard import Refusal


class Offers:
    def __init__(self, config: Config) -> None:
        """Raises `ConfigError` for a configured model that couldn't be played."""
        own = [*config.roles.values(), *config.seats.values()]
        named = [Route(model=name) for name in (*config.models, *config.agents, *BUILT_IN)]
        routes = [resolve_route(config, given) for given in (None, *own, *named)]
        check_routes(config, routes)
        self.mixed = any(route.model or route.player for route in own)
        self.added: dict[str, Route] = {}  # in the page, until the server exits
        self.prices: dict[str, Price] = {}
        self._configured: dict[str, Route] = {}
        for route in routes:
            who = Route(**route.with_no_default_key().model_dump(include=WHO_PLAYS))
            picked = Route(model=route.agent) if route.agent else who
            self._configured.setdefault(route.label, picked)

    @property
    def names(self) -> list[str]:
        """The first is the configured model."""
        return [*self._configured, *self.added]

    def route(self, name: str) -> Route:
        if not (route := self._configured.get(name) or self.added.get(name)):
            raise Refusal("unknown_model", models=self.names)
        return route

    def add(self, route: Route) -> str:
        """Returns its name, which says where it is if another server has such a model too."""
        taken = self._configured | self.added
        host = urlsplit(route.base_url or "").netloc
        for name in (
            str(route.model),
            f"{route.model} @ {host}",
            f"{route.model} @ {route.base_url}",
        ):
            if name not in taken:
                self.added[name] = route
            elif taken[name].base_url != route.base_url:
                continue
            break
        return name


def key_of(to: Destination) -> str | None:
    """A pasted key is gone after a restart, so the refusal says where to paste it."""
    try:
        return to.key()
    except ConfigError:
        raise Refusal("no_key", server=to.base_url) from None
