"""Puts a player in each seat."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from wolfagents.agent import AgentPlayer, Guards, Judge
from wolfagents.engine import Game, Seat
from wolfagents.guardrails.own import OwnGuardrails
from wolfagents.models import FaultyModel, GameModels, RouteProvider
from wolfagents.models.provider import MakeModel
from wolfagents.players import Player
from wolfagents.players.client import SharedSeat
from wolfagents.players.own_agent import OwnAgentPlayer
from wolfagents.players.own_model import own_model
from wolfagents.settings import Route
from wolfagents.store import Setup

CLIENT = "MCP client"  # in place of a model's name


@dataclass
class Lineup:
    setup: Setup
    game: Game[Any]
    models: GameModels
    ranked: bool = False

    def players(self) -> dict[Seat, Player]:
        return {
            seat: self.agent(held.route) if held.route else self._person()
            for seat, held in self.setup.seats.items()
        }

    def agent(self, route: Route, client: MakeModel | None = None) -> AgentPlayer:
        config, texts = self.setup.config, self.game.texts
        provider = RouteProvider(self.models, route, client or own_model(route))
        if config.faults and not client:
            provider.wrap = partial(FaultyModel, rate=config.faults, seed=self.setup.seed)
        kind = route.player and route.player.kind
        guards = Guards(
            self.game,
            config.leak_guard,
            config.speech_guard,
            self._judge(provider),
            OwnGuardrails(config.guardrails, texts, provider.timeout)
            if config.guardrails
            else None,
            needs_confidence=kind != "function",
        )
        player = AgentPlayer if kind in (None, "function") else OwnAgentPlayer
        return player(provider, guards, ranked=self.ranked)

    def _person(self) -> SharedSeat:
        seconds = self.setup.config.human_timeout
        # The seat's own clock must run out first, since it ends a turn and doesn't ask again.
        client = Route.model_construct(agent=CLIENT, timeout=seconds + 1)
        return SharedSeat(self.game, seconds, partial(self.agent, client))

    def _judge(self, speaker: RouteProvider) -> Judge | None:
        if not self.setup.judge:
            return None
        provider = RouteProvider(self.models, self.setup.judge)
        blocks = self.setup.config.judge_failure == "block"
        return Judge(
            provider, self.game.texts, blocks=blocks, shares_slot=provider.server is speaker.server
        )
