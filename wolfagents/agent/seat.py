"""A seat played by a model: an ordinary SDK agent, with its role's tools behind guardrails."""

from collections.abc import Callable
from random import Random

from agents import (
    Agent,
    FunctionTool,
    ModelSettings,
)
from agents.tool_context import ToolContext

from wolfagents.agent.attempt import Attempt, Guards
from wolfagents.agent.guardrails import guardrails_for
from wolfagents.agent.prompt import Prompt
from wolfagents.agent.schema import tool_schema
from wolfagents.agent.turn import Turn
from wolfagents.engine import Ask, Decision, View
from wolfagents.engine.events import HOST
from wolfagents.models import RouteProvider
from wolfagents.telemetry import MoveSpans
from wolfagents_tools.base import Tool


class AgentPlayer:
    def __init__(
        self, provider: RouteProvider, guards: Guards, spans: MoveSpans, *, ranked: bool = False
    ) -> None:
        self.provider, self.guards, self._spans, self._ranked = provider, guards, spans, ranked
        self._prompt = Prompt(guards.game.texts)
        self._agents: dict[float, Agent[Attempt]] = {}  # a game may change the temperature

    async def decide(self, view: View, ask: Ask, chance: Callable[[str], Random]) -> Decision:
        turn = Turn(view, ask, self._prompt, self.guards, self._spans)
        # The wait for a slot is the server's limit at work, so it comes before the turn's clock.
        async with self.provider.server.slots:
            await turn.take(self.agent(view), self.provider, chance("model"), self._ranked)
        return turn.decision(self.provider.destination.label, chance("fallback"))

    def agent(self, view: View) -> Agent[Attempt]:
        game, route = self.guards.game, self.provider.route
        temperature = game.temperature(view) if route.temperature is None else route.temperature
        if temperature not in self._agents:
            self._agents[temperature] = Agent(
                name=view.seat,
                instructions=self._prompt.instructions(view.role, game.options),
                tools=[self._function(tool, view) for tool in game.persona(view.role).tools],
                model=self.provider.get_model(route.model),
                model_settings=ModelSettings(
                    temperature=temperature,
                    max_tokens=route.max_tokens,
                    tool_choice="required",
                    extra_body=route.extra_body,
                ),
                # One run is one reply. The turn reads it, and decides whether to ask again.
                tool_use_behavior="stop_on_first_tool",
            )
        return self._agents[temperature]

    def _function(self, tool: type[Tool], view: View) -> FunctionTool:
        """Not `function_tool`, which takes its descriptions from the code, in one language."""

        async def run_body(context: ToolContext[Attempt], arguments: str) -> str:
            return context.context.call.run(context.context)

        game = self.guards.game
        names = {"seat": [seat for seat in view.cards if seat != HOST], **game.vocabulary()}
        return FunctionTool(
            name=tool.name,
            description=game.texts.entries.get(f"tools.{tool.name}.about") or tool.__doc__ or "",
            params_json_schema=tool_schema(tool, game.texts, names),
            on_invoke_tool=run_body,
            tool_input_guardrails=guardrails_for(tool, self.guards),
            strict_json_schema=False,  # most providers lack it; the `legal` guardrail validates
        )
