"""Configuration: one model for the TOML file, the command line, the page and the Python API."""

from wolfagents.settings.config import MAX_SEED, PER_GAME, Config, Price, Route, home
from wolfagents.settings.providers import BUILT_IN, CUSTOM, PROVIDERS, Provider
from wolfagents.settings.routes import (
    Destination,
    check_routes,
    destination,
    judge_route,
    moved,
    pinned,
    resolve_route,
)
from wolfagents.settings.tables import Word

__all__ = [
    "BUILT_IN",
    "CUSTOM",
    "MAX_SEED",
    "PER_GAME",
    "PROVIDERS",
    "Config",
    "Destination",
    "Price",
    "Provider",
    "Route",
    "Word",
    "check_routes",
    "destination",
    "home",
    "judge_route",
    "moved",
    "pinned",
    "resolve_route",
]
