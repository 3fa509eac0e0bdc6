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
    Runner,
    RunResult,
    ToolErrorFormatterArgs,
    ToolExecutionConfig,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrailData,
    ToolsToFinalOutputResult,
    TResponseInputItem,
    UserError,
    tool_input_guardrail,
)
from agents import Tool as SdkTool
from agents.tool_context import ToolContext

from wolfagents.engine.events import HOST, View
from wolfagents.engine.game import Game
from wolfagents.engine.texts import Texts
from wolfagents.errors import WolfagentsError
from wolfagents.models.chat import ChatModel
from wolfagents.players.schemas import schema
from wolfagents.players.turn import Turn
from wolfagents_tools.base import Tool


class _Seat(Agent[Turn]):
    async def get_all_tools(self, run_context: RunContextWrapper[Turn]) -> list[SdkTool]:
        """The SDK would start a task for each tool, to ask if it is enabled. Ours always are."""
        return list(self.tools)


def _after_tools(
    run: RunContextWrapper[Turn], results: list[FunctionToolResult]
) -> ToolsToFinalOutputResult:
    # `stop_on_first_tool` would also stop on a rejected call.
    return ToolsToFinalOutputResult(is_final_output=run.context.accepted, final_output="")


# These two are copied for use, because building either one is slow: the SDK inspects its types.
_AGENT = _Seat(name="seat", tool_use_behavior=_after_tools, reset_tool_choice=False)
_RUN_CONFIG = RunConfig(
    tracing_disabled=True,  # the SDK's own traces would be uploaded to OpenAI
    tool_execution=ToolExecutionConfig(max_function_tool_concurrency=1),
    tool_not_found_behavior="return_error_to_model",
)


def build_agent(game: Game[Any], view: View) -> Agent[Turn]:
    """A seat's agent. Its instructions and tools stay the same for the whole game."""
    texts, seat, role = game.texts, view.seat, view.role
    names = {"seat": [name for name in view.cards if name != HOST], **game.vocabulary()}
    vocabulary = tuple((kind, tuple(values)) for kind, values in names.items())
    agent = copy(_AGENT)
    agent.name = seat
    agent.instructions = texts("prompt.instructions", seat=seat, role=role, options=game.options)
    agent.tools = [_function(tool, texts, vocabulary) for tool in game.persona(role).tools]
    return agent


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


async def run(
    agent: Agent[Turn], items: list[TResponseInputItem], turn: Turn, model: ChatModel
) -> RunResult:
    try:
        return await Runner.run(
            agent, items, context=turn, hooks=_Hooks(), run_config=_run_config(model)
        )
    except UserError as error:  # the SDK wraps whatever a guardrail raises, as a judge may
        if isinstance(error.__cause__, WolfagentsError):
            raise error.__cause__ from None
        raise


class _Hooks(RunHooks[Turn]):
    async def on_llm_start(self, context: RunContextWrapper[Turn], *_: Any, **__: Any) -> None:
        context.context.begin_reply()


def _run_config(model: ChatModel) -> RunConfig:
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
