"""What a seat is sent, without playing a game."""

from dataclasses import dataclass
from typing import Any

from wolfagents.agent import described_tools
from wolfagents.agent.prompt import Prompt
from wolfagents.engine import Ask, Decision, Game, Table, View
from wolfagents.errors import ConfigError
from wolfagents.settings import Config, resolve_route

_DEALS_TRIED = 20


@dataclass(frozen=True, slots=True)
class Sample:
    strategy: str
    instructions: str
    tools: list[dict[str, Any]]
    first_message: str


def sample_prompt(config: Config, role: str) -> Sample:
    """Of the role's first turn in a game between offline players."""
    game, view, ask = _first_turn(config, role)
    route, prompt = resolve_route(config, config.roles.get(role)), Prompt(game.texts)
    own = (
        route.player.load().instructions
        if route.player and route.player.kind != "function"
        else None
    )
    parts = own if isinstance(own, str) else None, route.strategy_for(view.role)
    strategy = "\n\n".join(filter(None, parts)) or None
    tools = [
        {"name": tool.name, "description": description, "parameters": schema}
        for tool, description, schema in described_tools(game, view.role, view.cards)
    ]
    return Sample(
        strategy or game.texts(f"roles.{view.role}.prompt", options=game.options),
        prompt.instructions(view.role, game.options, strategy),
        tools,
        prompt.messages(view, ask)[-1]["content"],
    )


def _first_turn(config: Config, role: str) -> tuple[Game[Any], View, Ask]:
    game = config.rules()
    if role not in game.roles():
        raise ConfigError(f"There is no role {role[:40]!r}; use one of {', '.join(game.roles())}.")
    for later in range(_DEALS_TRIED):
        table = Table(game, (config.seed or 0) + later)
        while table.asks:
            batch = {}
            for ask in table.asks:
                view = table.view(ask.seat)
                if role in (table.roles[ask.seat], view.role) and not ask.forced:
                    return game, view, ask
                move = game.offline(view, ask, table.chance(ask.seat, "model")).move
                batch[ask.seat] = Decision(ask.seat, move, "edited")
            table.apply(batch)
    raise ConfigError(f"This game deals no {role}. Choose one that does, with --board or -o.")
