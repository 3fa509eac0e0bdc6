"""An optional second leak check, by another agent, on speeches that the first one passed."""

import json
from contextlib import nullcontext, suppress
from dataclasses import asdict, replace

from agents import Agent, AgentsException, RunConfig, RunContextWrapper, Runner, function_tool

from wolfagents.agent.prompt import TEXTS
from wolfagents.engine import Secrets, Texts
from wolfagents.models import CallContext, RouteProvider
from wolfagents.servers import CallFailed
from wolfagents.servers.outages import FATAL, OutageWatch

_UNTRACED = RunConfig(tracing_disabled=True)


async def verdict(run: RunContextWrapper[list[bool]], *, reasoning: str = "", leak: bool) -> None:
    run.context.append(leak)


class Judge:
    def __init__(
        self, provider: RouteProvider, texts: Texts, *, blocks: bool, shares_slot: bool = False
    ) -> None:
        """`shares_slot`: the speaker's turn already holds one of the same server's slots."""
        self.provider, self.blocks_without_verdict = provider, blocks
        self._slot = nullcontext() if shares_slot else provider.server.slots
        provider.timeout /= 2  # with its retry, a silent judge costs the turn one timeout
        provider.on_draft = None  # its reasoning isn't the speaker's
        texts = texts.over(TEXTS)
        about = texts("judge.about")
        self._agent = Agent[list[bool]](
            name="judge",
            instructions=texts("judge.instructions"),
            tools=[function_tool(verdict, description_override=about, strict_mode=False)],
            model_settings=provider.settings(provider.route.temperature),
            tool_use_behavior="stop_on_first_tool",
        )

    async def finds_leak(self, secrets: Secrets, text: str, context: CallContext) -> bool | None:
        """None if it gave no verdict."""
        case = json.dumps({**asdict(secrets), "draft": text}, ensure_ascii=False)
        provider = self.provider
        own = replace(context, exchanges=[], on_retry=lambda failure: None)
        self._agent.model = provider.model_for(own)
        outages = OutageWatch(provider.availability, provider.destination, ranked=False)
        verdicts: list[bool] = []
        try:
            async with self._slot:
                with suppress(AgentsException):  # such as a call to another tool
                    await Runner.run(self._agent, case, context=verdicts, run_config=_UNTRACED)
        except CallFailed as failure:
            # A judge that is down and blocks would silence the whole table, so the game stops.
            if self.blocks_without_verdict or (failure.cause in FATAL and failure.status):
                outages.pause_after(failure)
        finally:
            context.judge_calls += len(own.exchanges)
        return verdicts[0] if verdicts else None
