"""How flags and arguments combine with a config file."""

from collections.abc import Container
from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wolfagents.games.registry import DEFAULT_GAME
from wolfagents.settings import tables
from wolfagents.settings.providers import BUILT_IN, CUSTOM
from wolfagents.settings.route import Route

if TYPE_CHECKING:
    from wolfagents.settings.config import Config

PER_GAME = ("board", "options", "roles", "seats", "humans")


def combined(filed: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    game = str(filed.get("game", DEFAULT_GAME)).lower()
    if str(given.get("game", game)).lower() != game:  # its options and roles are another game's
        filed = {name: value for name, value in filed.items() if name not in PER_GAME}
    options = tables.respelled(given.get("options", {}), tables.spelling)
    own = tables.respelled(filed.get("options", {}), tables.spelling)
    if not (isinstance(options, dict) and isinstance(own, dict)):
        raise ValueError("options must be a table")
    # One of these, given over the file, takes the place of the file's other way to say it.
    replaced = {"board": "board" in options, "agent": "model" in given or "player" in given}
    replaced |= {"strategy": "strategy_file" in given, "strategy_file": "strategy" in given}
    filed = {name: value for name, value in filed.items() if not replaced.get(name)}
    return filed | given | {"options": own | options}


def agent_apart(table: dict[str, Any], agents: Any) -> dict[str, Any]:
    """An agent that is named as the model may inherit the file's model, so both are kept."""
    if not isinstance(agents, dict) or _lowercase(table.get("model", "")) not in map(
        _lowercase, agents
    ):
        return table
    return {"agent" if name == "model" else name: value for name, value in table.items()}


def anchored(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A file's paths start from its own folder."""

    def anchor(value: Any, is_path: bool) -> Any:
        if isinstance(value, dict):
            return {
                key: anchor(inner, is_path or tables.spelling(key) == "strategy_file")
                for key, inner in value.items()
            }
        if is_path and isinstance(value, str):
            return folder / expanduser(value)  # noqa: PTH111 (Path's raises on "~wolf.md")
        return value

    return dict(anchor(table, False))


def _lowercase(name: Any) -> str:
    return str(name).strip().lower()


def inheriting(merged: "Config", filed: dict[str, Any], given: Container[str]) -> "Config":
    """A model or server named over the file takes no more from it than a role's would."""
    if not filed:
        return merged
    before = merged.model_validate({k: v for k, v in filed.items() if k not in PER_GAME})
    config, dropped = merged, set()
    if before.model not in (None, merged.model):
        dropped |= {"extra_body", "reasoning_effort"}
    if (
        "model" in given
        and before.player
        and (before.player.kind != "agent" or before.player.model)
    ):
        dropped.add("player")  # it would never call that model
    provider = merged.provider_of(merged.model or "")
    if (
        before.model != merged.model
        and "base_url" not in given
        and provider not in (None, *BUILT_IN)
    ):
        dropped.add("base_url")
        config = merged.with_routes(lambda route: _left_on(merged, before, route))
    was = before.base_url or merged.provider_of(before.model or "")
    if was and was != (provider if "base_url" in dropped else merged.base_url or provider):
        dropped.add("api_key_env")
        if before.api_key_env == merged.provider(CUSTOM).api_key_env:
            # The file gave it to another server, whether or not that one is still used.
            config = config.with_routes(Route.with_no_default_key)
    return config.model_copy(update={name: None for name in dropped if name not in given})


def flags_over_agent(config: "Config", given: Container[str]) -> "Config":
    """Flags override the file, and so also the agent of its that plays."""
    if "agents" in given or not (agent := config.agents.get(config.agent or "")):
        return config
    keys = ("temperature", "max_tokens", "timeout", "reasoning_effort", "extra_body", "strategy")
    agent = agent.model_copy(update={key: getattr(config, key) for key in keys if key in given})
    agent = moved_agent(agent, config) if "base_url" in given else agent
    return config.model_copy(update={"agents": config.agents | {str(config.agent): agent}})


def moved_agent(agent: Route, top: Route) -> Route:
    """On the top level's server, to which the key of any other mustn't follow it."""
    if agent.base_url == top.base_url:
        return agent
    return agent.model_copy(update={"base_url": top.base_url, "api_key_env": top.api_key_env})


def self_contained(agent: Route, top: "Config") -> Route:
    """With the model and server that it would inherit, for use under another top level."""
    keys = [] if agent.model else ["model", "extra_body", "reasoning_effort"]
    if not (agent.base_url or top.provider_of(agent.model or "")):
        keys += ["base_url", "api_key_env"]
    return agent.model_copy(update={k: getattr(top, k) for k in keys if getattr(agent, k) is None})


def _left_on(merged: "Config", server: Route, route: Route) -> Route:
    named = (route.model or "").lower() in merged.agents and route not in merged.agents.values()
    if not route.model or route.base_url or merged.provider_of(route.model) or named:
        return route
    key = server.api_key_env if route.api_key_env is None else route.api_key_env
    return route.model_copy(update={"base_url": server.base_url, "api_key_env": key})
