"""A seat played by a model: an ordinary SDK agent, with its role's tools behind guardrails."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from agents import Agent, FunctionTool, ModelSettings, RunHooks
from agents.tool_context import ToolContext

from wolfagents.agent.attempt import Attempt, Guards
from wolfagents.agent.guardrails import guardrails_for
from wolfagents.agent.prompt import Prompt
from wolfagents.agent.schema import tool_description, tool_schema
from wolfagents.agent.turn import Turn
from wolfagents.engine import Ask, Decision, View
from wolfagents.engine.events import HOST
from wolfagents.models import RouteProvider
from wolfagents.telemetry import MoveSpans
from wolfagents_tools.base import Tool

_FALLBACKS_TRIED = 30


class AgentPlayer:
    hooks: RunHooks[Any] | None = None

    def __init__(
        self, provider: RouteProvider, guards: Guards, spans: MoveSpans, *, ranked: bool = False
    ) -> None:
        self.provider, self.guards, self._spans, self._ranked = provider, guards, spans, ranked
        self.prompt = Prompt(guards.game.texts)
        self._agents: dict[float, Agent[Attempt]] = {}  # a game may change the temperature

    async def decide(self, view: View, ask: Ask, chance: Callable[[str], Random]) -> Decision:
        game, route = self.guards.game, self.provider.route
        temperature = game.temperature(view) if route.temperature is None else route.temperature
        if temperature not in self._agents:
            self._agents[temperature] = self.build(view, temperature)
        turn = Turn(view, ask, self.prompt, self.guards, self._spans, self.hooks)
        # The wait for a slot is the server's limit at work, so it comes before the turn's clock.
        async with self.provider.server.slots:
            await turn.take(self._agents[temperature], self.provider, chance("model"), self._ranked)
        rng = chance("fallback")
        decision = turn.decision(self.provider.destination.label, rng)
        # A random move shouldn't be the very one that a user's guardrail has just rejected.
        for _ in range(_FALLBACKS_TRIED if decision.source == "fallback" else 0):
            if not (self.guards.own and await self.guards.own.objection(view, decision)):
                break
            decision = replace(decision, move=ask.fallback(rng))
        return decision

    def build(self, view: View, temperature: float) -> Agent[Attempt]:
        game, route = self.guards.game, self.provider.route
        strategy = route.strategy_for(view.role)
        return Agent(
            name=view.seat,
            instructions=self.prompt.instructions(view.role, game.options, strategy),
            tools=[self._function(tool, view) for tool in game.persona(view.role).tools],
            model=self.provider.get_model(route.model),
            model_settings=ModelSettings(
                temperature=temperature,
                max_tokens=route.max_tokens,
                tool_choice="required",
                extra_body=route.parameters,
            ),
            # One run is one reply. The turn reads it, and decides whether to ask again.
            tool_use_behavior="stop_on_first_tool",
        )

    def _function(self, tool: type[Tool], view: View) -> FunctionTool:
        """Not `function_tool`, which takes its descriptions from the code, in one language."""

        async def run_body(context: ToolContext[Attempt], arguments: str) -> str:
            return context.context.call.run(context.context)

        game = self.guards.game
        names = {"seat": [seat for seat in view.cards if seat != HOST], **game.vocabulary()}
        return FunctionTool(
            name=tool.name,
            description=tool_description(tool, game.texts),
            params_json_schema=tool_schema(tool, game.texts, names),
            on_invoke_tool=run_body,
            tool_input_guardrails=guardrails_for(tool, self.guards),
            strict_json_schema=False,  # most providers lack it; the `legal` guardrail validates
        )
