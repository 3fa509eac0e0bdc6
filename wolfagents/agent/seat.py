"""A seat played by a model: an ordinary SDK agent, run until it has made a move that stands."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from agents import (
    Agent,
    FunctionTool,
    InputGuardrailTripwireTriggered,
    RunConfig,
    RunErrorHandlerResult,
    RunHooks,
    Runner,
    ToolExecutionConfig,
    UserError,
)
from agents.tool_context import ToolContext

from wolfagents.agent.guardrails import guardrails_for
from wolfagents.agent.prompt import Prompt
from wolfagents.agent.schema import described_tools
from wolfagents.agent.turn import Guards, Turn
from wolfagents.engine import Ask, Decision, View
from wolfagents.errors import GuardrailError, WolfagentsError
from wolfagents.guardrails.own import custom
from wolfagents.models import CallContext, RouteProvider
from wolfagents.servers import CallFailed, Deadline
from wolfagents.servers.outages import OutageWatch
from wolfagents.settings.code import failure_of

_FALLBACKS_TRIED = 30
_RUN_CONFIG = RunConfig(
    tracing_disabled=True,  # the SDK's own traces would be uploaded to OpenAI
    # One call at a time, since its guardrails and its body share `turn.call`.
    tool_execution=ToolExecutionConfig(max_function_tool_concurrency=1),
    tool_not_found_behavior="return_error_to_model",
    tool_error_formatter=lambda error: error.run_context.context.tool_error(error),
)


class AgentPlayer:
    hooks: RunHooks[Any] | None = None

    def __init__(self, provider: RouteProvider, guards: Guards, *, ranked: bool = False) -> None:
        self.provider, self.guards, self._ranked = provider, guards, ranked
        self.prompt = Prompt(guards.game.texts)
        self._agents: dict[float, Agent[Turn]] = {}  # a game may change the temperature

    def build(self, view: View, temperature: float) -> Agent[Turn]:
        game, strategy = self.guards.game, self.provider.route.strategy_for(view.role)
        return Agent(
            name=view.seat,
            instructions=self.prompt.instructions(view.role, game.options, strategy),
            # Not `function_tool`, which takes its descriptions from the code, in one language.
            tools=[
                FunctionTool(
                    name=tool.name,
                    description=description,
                    params_json_schema=schema,
                    on_invoke_tool=_run_body,
                    tool_input_guardrails=guardrails_for(tool, self.guards),
                    strict_json_schema=False,  # most providers lack it; our guardrails validate
                )
                for tool, description, schema in described_tools(game, view.role, view.cards)
            ],
            model_settings=self.provider.settings(temperature),
            # One run is one reply. The turn reads it, and decides whether to ask again.
            tool_use_behavior="stop_on_first_tool",
        )

    async def decide(self, view: View, ask: Ask, chance: Callable[[str], Random]) -> Decision:
        game, provider, route = self.guards.game, self.provider, self.provider.route
        temperature = game.temperature(view) if route.temperature is None else route.temperature
        if temperature not in self._agents:
            self._agents[temperature] = self.build(view, temperature)
        agent = self._agents[temperature]
        # The wait for a slot is the server's limit at work, so it comes before the turn's clock.
        async with provider.server.slots:
            call_context = CallContext(game, view, ask, chance("model"), Deadline(provider.timeout))
            turn = Turn(call_context, self.prompt, self.guards, provider.tracer)
            agent.model = provider.model_for(call_context)  # the stack is made anew for each turn
            await self._take(agent, turn)
        rng = chance("fallback")
        decision = turn.decision(provider.destination.label, rng)
        # A random move shouldn't be the very one that a user's guardrail has just rejected.
        for _ in range(_FALLBACKS_TRIED if decision.source == "fallback" else 0):
            if not (self.guards.own and await self.guards.own.objection(view, decision)):
                break
            decision = replace(decision, move=ask.fallback(rng))
        return decision

    async def _take(self, agent: Agent[Turn], turn: Turn) -> None:
        """Run the agent until a move is accepted or the attempts are spent."""
        provider = self.provider
        outages = OutageWatch(provider.availability, provider.destination, ranked=self._ranked)
        while not turn.over:
            failure = await self._run(agent, turn)
            if not failure or turn.attempt.moved:  # a later call's failure takes no move back
                turn.settle(failure)
            elif self.prompt.shorten(turn.view, failure.cause):
                turn.log_attempt(failure, "shortened")
            elif turn.call_context.injected or (pause := outages.pause_after(failure)) is None:
                turn.give_up(failure)
            else:
                turn.log_attempt(failure, "asked_again")
                await asyncio.sleep(pause)
                turn.call_context.deadline = Deadline(provider.timeout)

    async def _run(self, agent: Agent[Turn], turn: Turn) -> CallFailed | None:
        """One run of the SDK: one reply, with each of its calls put to the guardrails."""
        messages = turn.next_attempt()
        try:
            async with turn.call_context.deadline.enforced():
                run = await Runner.run(
                    agent,
                    messages,
                    context=turn,
                    hooks=self.hooks,
                    run_config=_RUN_CONFIG,
                    max_turns=1,  # after an unknown tool, the SDK would ask again by itself
                    error_handlers={"max_turns": lambda _: RunErrorHandlerResult("", False)},
                )
            turn.read([item.to_input_item() for item in run.new_items], run.final_output)
        except CallFailed as failure:
            return failure
        except TimeoutError:  # the turn may have spent its time waiting as a server told it to
            last = turn.interventions[-1] if turn.interventions else None
            if last and (last.cause, last.outcome) == ("rate_limited", "retried"):
                return CallFailed(last.cause, last.detail or "", retry_after=0)
            return CallFailed("out_of_time")
        except InputGuardrailTripwireTriggered as tripped:  # one of a user's own agent
            result = tripped.guardrail_result
            objection = custom(result.guardrail.get_name(), result.output.output_info)
            turn.attempt.objections.append((objection, ""))
        except UserError as error:  # the SDK wraps whatever a guardrail or a tool raises
            cause = error.__cause__ or error
            if isinstance(cause, WolfagentsError):
                raise cause from None
            raise GuardrailError(
                f"Checking {turn.view.seat}'s move failed: {failure_of(cause)}."
            ) from cause
        finally:
            turn.abandon()
        return None


async def _run_body(context: ToolContext[Turn], arguments: str) -> str:
    """Call the tool's function, such as `vote(turn, ...)`, with `arguments` as the first
    guardrail has parsed them."""
    return context.context.call.run(context.context)
