"""One turn: run the agent until a move is accepted or the attempts are spent, else fall back."""

import asyncio
from dataclasses import dataclass, field
from random import Random
from typing import Any

from agents import (
    Agent,
    InputGuardrailTripwireTriggered,
    RunConfig,
    RunErrorHandlerResult,
    RunHooks,
    Runner,
    ToolExecutionConfig,
    UserError,
)

from wolfagents.agent.attempt import Attempt, Guards
from wolfagents.agent.prompt import Prompt
from wolfagents.engine import Ask, Decision, Intervention, View
from wolfagents.errors import GuardrailError, WolfagentsError
from wolfagents.guardrails.own import custom
from wolfagents.models import CallContext, CallFailed, Deadline, RouteProvider, using
from wolfagents.models.outages import OutageWatch
from wolfagents.settings.code import failure_of
from wolfagents.telemetry import MoveSpans
from wolfagents_tools.table import NOTES

ATTEMPTS, ATTEMPTS_ONCE_LEAKED = 4, 3
# A small model that sees its own bad replies tends to copy them, so later attempts see only one.
_FORGET_AFTER = 2
_GOES_ON = ("asked_again", "reconsidered", "shortened")
_RUN_CONFIG = RunConfig(
    tracing_disabled=True,  # the SDK's own traces would be uploaded to OpenAI
    tool_execution=ToolExecutionConfig(max_function_tool_concurrency=1),
    tool_not_found_behavior="return_error_to_model",
    tool_error_formatter=lambda error: error.run_context.context.tool_error(error),
)


@dataclass
class Turn:
    view: View
    ask: Ask
    prompt: Prompt
    guards: Guards
    spans: MoveSpans
    hooks: RunHooks[Any] | None = None
    attempts: list[Attempt] = field(default_factory=list)  # one for each reply
    interventions: list[Intervention] = field(default_factory=list)

    async def take(
        self, agent: Agent[Attempt], provider: RouteProvider, rng: Random, ranked: bool
    ) -> None:
        self._timeout, deadline = provider.timeout, Deadline(provider.timeout)
        self._calls = CallContext(self.guards.game, self.view, self.ask, rng, deadline)
        self._calls.on_retry = lambda failure: self._log_failure(failure, "retried")
        outages = OutageWatch(provider.availability, provider.destination, ranked=ranked)

        outcome = "asked_again"
        while outcome in _GOES_ON:
            reply = await self._run(agent)
            if isinstance(reply, Attempt):
                outcome = self._after_reply(reply)
            elif self.prompt.shorten(self.view, reply.cause):
                outcome = self._log_failure(reply, "shortened")
            elif self._injected or (pause := outages.pause_after(reply)) is None:
                outcome = self._log_failure(reply, self._last_resort)
            else:
                outcome = self._log_failure(reply, "asked_again")
                await asyncio.sleep(pause)
                self._calls.deadline = Deadline(provider.timeout)

    def decision(self, model: str, rng: Random) -> Decision:
        accepted = self.attempts[-1].accepted if self.attempts else None
        decision = (
            accepted or self._held or Decision(self.view.seat, self.ask.fallback(rng), "fallback")
        )
        for attempt in self.attempts:  # a drop in confidence clears what was suspected before it
            stated = {} if attempt.held else (decision.beliefs or {}) | (attempt.beliefs or {})
            decision.beliefs = stated or None
            decision.agenda = attempt.agenda or decision.agenda
        exchanges = self._calls.exchanges
        decision.thinking = "\n\n".join(each.thinking for each in exchanges if each.thinking)
        decision.model, decision.model_calls = model, len(exchanges) + self._calls.judge_calls
        decision.interventions = self.interventions
        return decision

    async def _run(self, agent: Agent[Attempt]) -> Attempt | CallFailed:
        """One run of the SDK: one reply, with each of its calls put to the guardrails."""
        attempt = Attempt(self.view, self.ask, self.guards, self.prompt, self.spans, self._log)
        attempt.may_hold, messages = not self._held, self._messages()
        attempt.queries_left -= sum(earlier.queries for earlier in self.attempts)
        try:
            async with self._calls.deadline.enforced():
                with using(self._calls):
                    run = await Runner.run(
                        agent,
                        messages,
                        context=attempt,
                        hooks=self.hooks,
                        run_config=_RUN_CONFIG,
                        max_turns=1,  # after an unknown tool, the SDK would ask again by itself
                        error_handlers={"max_turns": lambda _: RunErrorHandlerResult("", False)},
                    )
                    attempt.finish(
                        [item.to_input_item() for item in run.new_items], run.final_output
                    )
        except TimeoutError:
            return self._out_of_time()
        except CallFailed as failure:
            return failure
        except InputGuardrailTripwireTriggered as tripped:  # one of a user's own agent
            result = tripped.guardrail_result
            attempt.void(custom(result.guardrail.get_name(), result.output.output_info))
        except UserError as error:  # the SDK wraps whatever a guardrail or a tool raises
            cause = error.__cause__ or error
            if isinstance(cause, WolfagentsError):
                raise cause from None
            raise GuardrailError(
                f"Checking {self.view.seat}'s move failed: {failure_of(cause)}."
            ) from cause
        finally:
            attempt.abandon()
        return attempt

    def _messages(self) -> list[Any]:
        shown = self.attempts
        if self._spent >= _FORGET_AFTER and not self._held:
            shown = ([attempt for attempt in shown if attempt.called] or shown)[-1:]
        drafts = [item for attempt in shown for item in attempt.items]
        return self.prompt.messages(self.view, self.ask) + drafts

    def _after_reply(self, attempt: Attempt) -> str:
        """What comes next. Each objection is logged with it."""
        unused_notes = NOTES.difference(*(earlier.called for earlier in self.attempts))
        self.attempts.append(attempt)
        leaked = any(o.mode == "leak" for each in self.attempts for o, _ in each.objections)
        if attempt.accepted:
            outcome = "other_call_stands"
        elif attempt.held:
            outcome = "reconsidered"
        elif 0 < attempt.queries <= attempt.queries_left and not attempt.objections:
            self._calls.deadline.extend(self._timeout)
            outcome = "asked_again"
        elif attempt.called and attempt.called <= unused_notes:  # some make one call a reply
            outcome = "asked_again"
        else:
            attempt.charge()
            spent = self._held or self._spent >= (ATTEMPTS_ONCE_LEAKED if leaked else ATTEMPTS)
            outcome = self._last_resort if spent else "asked_again"
        for objection, draft in attempt.objections:
            mode, cause, reason = objection.mode, objection.cause, objection.data.get("reason")
            self._log(Intervention(mode, cause, outcome, draft=draft or None, detail=reason))
        return outcome

    def _out_of_time(self) -> CallFailed:
        """A turn may have spent its time waiting as a server told it to."""
        last = self.interventions[-1] if self.interventions else None
        if last and (last.cause, last.outcome) == ("rate_limited", "retried"):
            return CallFailed(last.cause, last.detail or "", retry_after=0)
        return CallFailed("out_of_time")

    def _log_failure(self, failure: CallFailed, outcome: str) -> str:
        self._log(
            Intervention("timeout", failure.cause, outcome, detail=failure.detail[:300] or None)
        )
        return outcome

    def _log(self, intervention: Intervention) -> None:
        intervention.seat, intervention.injected = self.view.seat, self._injected
        self.interventions.append(intervention)
        self.spans.intervention(intervention)

    @property
    def _spent(self) -> int:
        return sum(attempt.charged for attempt in self.attempts)

    @property
    def _held(self) -> Decision | None:
        return next((attempt.held for attempt in self.attempts if attempt.held), None)

    @property
    def _last_resort(self) -> str:
        return "first_move_stands" if self._held else "fallback"

    @property
    def _injected(self) -> bool:
        return self._calls.exchange.injected is not None
