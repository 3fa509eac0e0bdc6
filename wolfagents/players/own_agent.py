"""A seat played by a user's own SDK agent. We run a clone, so their object never changes."""

import copy
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from typing import Any

from agents import (
    Agent,
    FunctionTool,
    ModelSettings,
    OutputGuardrail,
    RunContextWrapper,
    RunHooks,
    Tool,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
)
from agents.mcp import MCPServer
from agents.tool_context import ToolContext

from wolfagents.agent import AgentPlayer, Guards
from wolfagents.agent.guardrails import confidence, verdict
from wolfagents.agent.turn import Turn
from wolfagents.engine import Ask, Decision, View, quote
from wolfagents.engine.handout import ask_for_user, view_for_user
from wolfagents.errors import ConfigError, PlayerError, WolfagentsError
from wolfagents.guardrails.own import custom
from wolfagents.models import RouteProvider
from wolfagents.players.player import Chance
from wolfagents.settings.code import failure_of

# The SDK's settings that our own models pass on as they are.
_SENT_AS_GIVEN = (
    "top_p",
    "frequency_penalty",
    "presence_penalty",
    "parallel_tool_calls",
    "verbosity",
    "store",
)


class OwnAgentPlayer(AgentPlayer):
    def __init__(self, provider: RouteProvider, guards: Guards, *, ranked: bool = False) -> None:
        super().__init__(provider, guards, ranked=ranked)
        assert provider.route.player
        self.theirs: Agent[Any] = provider.route.player.load()
        self.mcp_servers = self.theirs.mcp_servers

    async def decide(self, view: View, ask: Ask, chance: Chance) -> Decision:
        texts = self.guards.game.texts
        try:  # their tools, hooks and instructions reach the view through the run's context
            return await super().decide(
                view_for_user(view, texts), ask_for_user(ask, texts), chance
            )
        except WolfagentsError:
            raise
        except Exception as error:
            raise PlayerError(
                f"The agent {self.theirs.name} raised {failure_of(error)}."
            ) from error

    def build(self, view: View, temperature: float) -> Agent[Turn]:
        ours, theirs = super().build(view, temperature), self.theirs
        game_tools = [tool for tool in ours.tools if isinstance(tool, FunctionTool)]
        if clash := {tool.name for tool in game_tools} & {tool.name for tool in theirs.tools}:
            raise ConfigError(f"The game has a tool {min(clash)!r}. Rename {theirs.name}'s own.")
        for guardrails in (tool.tool_input_guardrails or [] for tool in game_tools):
            if confidence in guardrails:  # a move. That check stays last, as it holds one back.
                guardrails[-1:-1] = map(_before_the_move, theirs.output_guardrails)
        self.hooks = _OwnToolSpans({tool.name for tool in game_tools})

        async def instructions(run: RunContextWrapper[Turn], agent: Agent[Turn]) -> str:
            parts = await theirs.get_system_prompt(run), self.provider.route.strategy_for(view.role)
            strategy = "\n\n".join(filter(None, parts)) or None
            return self.prompt.instructions(view.role, self.guards.game.options, strategy)

        return theirs.clone(
            instructions=instructions,
            tools=[*theirs.tools, *game_tools],
            mcp_servers=self.mcp_servers,
            # Or the prompt would be sent while they are still deciding.
            input_guardrails=[replace(g, run_in_parallel=False) for g in theirs.input_guardrails],
            output_guardrails=[],
            model_settings=self._settings(ours.model_settings),
            tool_use_behavior=ours.tool_use_behavior,
        )

    def _settings(self, ours: ModelSettings) -> ModelSettings:
        """The route's settings, over the agent's, over our defaults."""
        route, theirs = self.provider.route, self.theirs.model_settings
        if route.model and theirs == Agent("", model=self.theirs.model).model_settings:
            return ours  # the SDK's defaults are for OpenAI's models, not for whichever is routed
        extra = dict(theirs.extra_body) if isinstance(theirs.extra_body, dict) else {}
        if route.model:
            sent = {name: getattr(theirs, name) for name in _SENT_AS_GIVEN}
            sent["reasoning_effort"] = theirs.reasoning and theirs.reasoning.effort
            extra = {name: value for name, value in sent.items() if value is not None} | extra
            theirs = ours.resolve(replace(theirs, extra_body=None))
        extra |= route.parameters or {}
        return theirs.resolve(
            ModelSettings(route.temperature, max_tokens=route.max_tokens, extra_body=extra or None)
        )


class _OwnToolSpans(RunHooks[Turn]):
    """The game's tools open their spans in their guardrails. This does it for all others."""

    def __init__(self, game_tools: set[str]) -> None:
        self._game_tools = game_tools

    async def on_tool_start(self, context: RunContextWrapper[Turn], agent: Any, tool: Tool) -> None:
        if isinstance(context, ToolContext) and tool.name not in self._game_tools:
            context.context.begin(tool.name, context.tool_call_id, context.tool_arguments)

    async def on_tool_end(
        self, context: RunContextWrapper[Turn], agent: Any, tool: Tool, result: object
    ) -> None:
        if isinstance(context, ToolContext) and tool.name not in self._game_tools:
            context.context.answer(str(result))


def _before_the_move(guardrail: OutputGuardrail[Any]) -> ToolInputGuardrail[Any]:
    """An agent's output here is its move: the words, or else the arguments as JSON."""

    async def check(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        move = data.context.context.draft.move
        found = await guardrail.run(data.context, data.agent, move.text or quote(move.args))
        objection = custom(guardrail.get_name(), found.output.output_info)
        return verdict(data.context.context, objection if found.output.tripwire_triggered else None)

    return ToolInputGuardrail(check, guardrail.get_name())


@asynccontextmanager
async def mcp_servers_connected(players: Iterable[object]) -> AsyncIterator[None]:
    """For one game. A server that the user hasn't connected is copied, and the copy is."""
    copies: dict[int, MCPServer] = {}
    async with AsyncExitStack() as stack:
        for player in (each for each in players if isinstance(each, OwnAgentPlayer)):
            servers = player.theirs.mcp_servers
            for server in servers:
                if id(server) not in copies and getattr(server, "session", True) is None:
                    copies[id(server)] = own = copy.deepcopy(server)
                    stack.push_async_callback(own.cleanup)
                    try:
                        await own.connect()  # type: ignore[no-untyped-call]
                    except Exception as error:
                        raise PlayerError(
                            f"Can't connect {player.theirs.name}'s MCP server: {failure_of(error)}."
                        ) from error
            player.mcp_servers = [copies.get(id(server), server) for server in servers]
        yield
