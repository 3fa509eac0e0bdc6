"""How a turn plugs into the Agents SDK: its tools, its guardrail and the end of a run."""

from copy import copy
from functools import lru_cache
from typing import Any

from agents import (
    Agent,
    FunctionTool,
    FunctionToolResult,
    RunConfig,
    RunContextWrapper,
    RunHooks,
    ToolErrorFormatterArgs,
    ToolExecutionConfig,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrailData,
    ToolsToFinalOutputResult,
    tool_input_guardrail,
)
from agents.tool_context import ToolContext

from wolfagents.engine.events import HOST, View
from wolfagents.engine.game import Game
from wolfagents.engine.texts import Texts
from wolfagents.models.chat import ChatModel
from wolfagents.players.schemas import schema
from wolfagents.players.turn import Turn
from wolfagents_tools.base import Tool

# Copied for each run, because building one takes milliseconds of type inspection.
_RUN_CONFIG = RunConfig(
    tracing_disabled=True,  # the SDK's own traces would be uploaded to OpenAI
    tool_execution=ToolExecutionConfig(max_function_tool_concurrency=1),
    tool_not_found_behavior="return_error_to_model",
)


def build_agent(game: Game[Any], view: View) -> Agent[Turn]:
    """A seat's agent. Its instructions and tools stay the same for the whole game."""
    texts = game.texts
    names = {"seat": [seat for seat in view.cards if seat != HOST], **game.vocabulary()}
    vocabulary = tuple((kind, tuple(values)) for kind, values in names.items())
    return Agent[Turn](
        name=view.seat,
        instructions=texts(
            "prompt.instructions", seat=view.seat, role=view.role, options=game.options
        ),
        tools=[_function(tool, texts, vocabulary) for tool in game.persona(view.role).tools],
        tool_use_behavior=_after_tools,
        reset_tool_choice=False,
    )


@lru_cache(maxsize=256)  # it holds no state, so seats and games share it
def _function(
    tool: type[Tool], texts: Texts, vocabulary: tuple[tuple[str, tuple[str, ...]], ...]
) -> FunctionTool:
    return FunctionTool(
        name=tool.name,
        description=texts(f"tools.{tool.name}.about"),
        params_json_schema=schema(tool, texts, dict(vocabulary)),
        on_invoke_tool=_perform,
        tool_input_guardrails=[_guardrail],
        strict_json_schema=False,  # most providers lack it; the guardrail validates
    )


class Hooks(RunHooks[Turn]):
    async def on_llm_start(self, context: RunContextWrapper[Turn], *_: Any, **__: Any) -> None:
        context.context.begin_reply()


def run_config(model: ChatModel) -> RunConfig:
    def unknown_tool(error: ToolErrorFormatterArgs[Turn]) -> str:
        call = next(call for call in model.answers[-1].calls if call.id == error.call_id)
        return error.run_context.context.unknown_tool(call.name, call.id, call.arguments)

    config = copy(_RUN_CONFIG)
    config.model, config.tool_error_formatter = model, unknown_tool
    return config


@tool_input_guardrail
async def _guardrail(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
    call = data.context
    turn: Turn = call.context
    rejection = await turn.screen(call.tool_name, call.tool_call_id, call.tool_arguments)
    if rejection:
        return ToolGuardrailFunctionOutput.reject_content(rejection)
    return ToolGuardrailFunctionOutput.allow()


async def _perform(call: ToolContext[Turn], arguments: str) -> str:
    return call.context.perform()


def _after_tools(
    run: RunContextWrapper[Turn], results: list[FunctionToolResult]
) -> ToolsToFinalOutputResult:
    # `stop_on_first_tool` would also stop on a rejected call.
    return ToolsToFinalOutputResult(is_final_output=run.context.accepted, final_output="")
