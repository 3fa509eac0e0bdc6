"""Configuration: one model for the TOML file, the command line, the page and the Python API."""

from wolfagents.settings.code import load_plugins
from wolfagents.settings.config import MAX_SEED, Config, Price, home
from wolfagents.settings.merging import PER_GAME, moved_agent, self_contained
from wolfagents.settings.providers import BUILT_IN, CUSTOM, FUNCTION, PROVIDERS, Provider
from wolfagents.settings.route import WHO_PLAYS, Route
from wolfagents.settings.routes import (
    Destination,
    check_routes,
    destination,
    judge_route,
    moved,
    pinned,
    resolve_route,
)
from wolfagents.settings.tables import Word, first_problem, tidy_keys

__all__ = [
    "BUILT_IN",
    "CUSTOM",
    "FUNCTION",
    "MAX_SEED",
    "PER_GAME",
    "PROVIDERS",
    "WHO_PLAYS",
    "Config",
    "Destination",
    "Price",
    "Provider",
    "Route",
    "Word",
    "check_routes",
    "destination",
    "first_problem",
    "home",
    "judge_route",
    "load_plugins",
    "moved",
    "moved_agent",
    "pinned",
    "resolve_route",
    "self_contained",
    "tidy_keys",
]
