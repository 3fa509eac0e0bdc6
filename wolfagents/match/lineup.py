"""Puts a player in each seat."""

from functools import partial
from typing import Any

from wolfagents.agent import AgentPlayer, Guards, Judge
from wolfagents.engine import Game, Seat
from wolfagents.models import FaultyModel, GameModels, RouteProvider
from wolfagents.players import HumanPlayer, Player
from wolfagents.settings import Route
from wolfagents.store import Setup
from wolfagents.telemetry import MoveSpans


def lineup(
    setup: Setup, game: Game[Any], models: GameModels, spans: MoveSpans, ranked: bool
) -> dict[Seat, Player]:
    config = setup.config

    def player(route: Route | None) -> Player:
        if route is None:
            return HumanPlayer(game.texts, config.human_timeout)
        provider, judge = RouteProvider(models, route), None
        if config.faults:
            provider.wrap = partial(FaultyModel, rate=config.faults, seed=setup.seed)
        if setup.judge:
            judging, blocks = RouteProvider(models, setup.judge), config.judge_failure == "block"
            shares_slot = judging.server is provider.server
            judge = Judge(judging, game.texts, blocks=blocks, shares_slot=shares_slot)
        guards = Guards(game, config.leak_guard, config.speech_guard, judge)
        return AgentPlayer(provider, guards, spans, ranked=ranked)

    return {seat: player(held.route) for seat, held in setup.seats.items()}
