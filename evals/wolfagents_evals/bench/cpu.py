"""Our CPU time per model call, against a bare SDK agent on the same HTTP client, httpx2."""

import json
from collections.abc import Iterator
from time import process_time
from typing import Any

from agents import Agent, FunctionTool, Model, OpenAIChatCompletionsModel, RunConfig, Runner
from openai import AsyncOpenAI

from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents_evals.bench.rig import Rig
from wolfagents_evals.bench.row import Row

Json = dict[str, Any]

_GAMES_PER_ROUND = 3
# Each spares us something. With no delay, a span's start and end share a write. With one,
# simultaneous calls share the cost of waking up, which a bare run pays every time.
_DELAYS = (0, 0.02)
_UNTRACED = RunConfig(tracing_disabled=True)
_VOTE: Json = {"properties": {"reasoning": {}, "confidence": {}, "target": {}}}
_ONE_LINE = {
    "tools": [{"function": {"name": "vote", "description": "Vote.", "parameters": _VOTE}}],
    "messages": [
        {"role": "system", "content": "You are playing Werewolf."},
        {"role": "user", "content": "Call vote. Choices: P2, P3, P4"},
    ],
}


async def cpu(rig: Rig) -> list[Row]:
    return [await _compare(rig, delay) for delay in _DELAYS]


async def _compare(rig: Rig, delay: float) -> Row:
    """They take turns, so that a busy moment on the machine falls on all."""
    ours = same = one_line = 0.0
    calls = 0
    async with AsyncOpenAI(base_url=rig.url(delay), api_key="-") as client, Servers() as servers:
        model = OpenAIChatCompletionsModel("bench", client)
        for number in range(rig.sizes.rounds + 1):
            rig.drain()
            began = process_time()
            for game in range(_GAMES_PER_ROUND):
                config = rig.config(delay, seed=number * _GAMES_PER_ROUND + game)
                await Match(rig.store, create(rig.store, config), servers).run()
            spent, requests = process_time() - began, [json.loads(c.body) for c in rig.drain()]
            bare = await _bare(model, requests), await _bare(model, [_ONE_LINE] * len(requests))
            if number:  # the first round warms everything up
                ours, same, one_line = ours + spent, same + bare[0], one_line + bare[1]
                calls += len(requests)
    times = {"ours_ms": ours, "bare_ms": same, "one_line_ms": one_line}
    details = {name: 1000 * seconds / calls for name, seconds in times.items()}
    return Row("cpu", ours / same, "at most", 1.5, details | {"delay": delay})


async def _bare(model: Model, requests: list[Json]) -> float:
    """The CPU seconds that `Runner.run` takes to send these. Making the agents isn't counted."""
    runs = [(_agent(model, request), list(_items(request))) for request in requests]
    began = process_time()
    for agent, items in runs:
        await Runner.run(agent, items, run_config=_UNTRACED)
    return process_time() - began


def _agent(model: Model, request: Json) -> Agent[None]:
    async def accept(context: object, arguments: str) -> str:
        return "Accepted."

    functions = (tool["function"] for tool in request["tools"])
    return Agent(
        name="P1",
        instructions=request["messages"][0]["content"],
        tools=[
            FunctionTool(
                f["name"], f["description"], f["parameters"], accept, strict_json_schema=False
            )
            for f in functions
        ],
        model=model,
        tool_use_behavior="stop_on_first_tool",
    )


def _items(request: Json) -> Iterator[Any]:
    for message in request["messages"][1:]:
        if message["role"] == "tool":
            result = {"call_id": message["tool_call_id"], "output": message["content"]}
            yield {"type": "function_call_output", **result}
        elif message["content"]:
            yield message
        for call in message.get("tool_calls", ()):
            yield {"type": "function_call", "call_id": call["id"], **call["function"]}
