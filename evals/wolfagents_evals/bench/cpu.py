"""Our CPU time per model call, against the least that the Agents SDK takes for one."""

from time import process_time

from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner, function_tool
from openai import AsyncOpenAI

from wolfagents.match.lineup import pool_for
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents_evals.bench.rig import Rig
from wolfagents_evals.bench.row import Row

_GAMES_PER_ROUND = 3
# Each spares us something. With no delay, a span's start and end share a write. With one,
# simultaneous calls share the cost of waking up, which a bare run pays every time.
_DELAYS = (0, 0.02)


@function_tool
async def vote(reasoning: str, confidence: float, target: str) -> str:
    """Vote a player out."""
    return "Accepted."


async def cpu(rig: Rig) -> list[Row]:
    return [await _compare(rig, delay) for delay in _DELAYS]


async def _compare(rig: Rig, delay: float) -> Row:
    """The two take turns, so that a busy moment on the machine falls on both."""
    untraced = RunConfig(tracing_disabled=True)
    ours = bare = 0.0
    counted = 0
    async with (
        AsyncOpenAI(base_url=rig.url(delay), api_key="unused") as client,
        pool_for(rig.config(delay, seed=0)) as pool,
    ):
        agent = Agent[None](
            name="P1",
            instructions="You are playing Werewolf.",
            tools=[vote],
            model=OpenAIChatCompletionsModel("bench", client),
            tool_use_behavior="stop_on_first_tool",
        )
        for number in range(rig.sizes.rounds + 1):
            began, calls = process_time(), 0
            for game in range(_GAMES_PER_ROUND):
                config = rig.config(delay, seed=number * _GAMES_PER_ROUND + game)
                calls += (await Match(rig.store, create(rig.store, config), pool).run()).model_calls
            between = process_time()
            for _ in range(calls):
                await Runner.run(agent, "Call vote. Choices: P2, P3, P4", run_config=untraced)
            if number:  # the first round warms both up
                ours, bare = ours + between - began, bare + process_time() - between
                counted += calls
    details = {"delay": delay, "ours_ms": 1000 * ours / counted, "bare_ms": 1000 * bare / counted}
    return Row("cpu", ours / bare, "at most", 1.5, details)
