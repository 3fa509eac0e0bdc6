"""Our CPU time per model call, against the least that the Agents SDK takes for one."""

from statistics import median
from time import process_time

from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner, function_tool
from openai import AsyncOpenAI

from wolfagents.match.lineup import pool_for
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents_evals.bench.rig import Rig
from wolfagents_evals.bench.row import Row

_GAMES_PER_ROUND = 3


@function_tool
async def vote(reasoning: str, confidence: float, target: str) -> str:
    """Vote a player out."""
    return "Accepted."


async def cpu(rig: Rig) -> list[Row]:
    """The two take turns, so that a busy moment on the machine falls on both."""
    untraced = RunConfig(tracing_disabled=True)
    ours, bare = [], []
    async with (
        AsyncOpenAI(base_url=rig.url(0), api_key="unused") as client,
        pool_for(rig.config(0, seed=0)) as pool,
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
                config = rig.config(0, seed=number * _GAMES_PER_ROUND + game)
                calls += (await Match(rig.store, create(rig.store, config), pool).run()).model_calls
            between = process_time()
            for _ in range(calls):
                await Runner.run(agent, "Call vote. Choices: P2, P3, P4", run_config=untraced)
            if number:  # the first round warms both up
                ours.append((between - began) / calls)
                bare.append((process_time() - between) / calls)
    ratio = median(a / b for a, b in zip(ours, bare, strict=True))
    details = {"ours_ms": 1000 * median(ours), "bare_ms": 1000 * median(bare)}
    return [Row("cpu", ratio, "at most", 1.5, details)]
