import asyncio
import json
import os
import sys
from functools import partial

from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner
from agents.mcp import MCPServerStdio
from mcp import Client
from mock_llm import call, move, reply
from openai import AsyncOpenAI

from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents_ui.mcp_server.serving import server_of
from wolfagents_ui.mcp_server.stdio import Table

BOARD = "werewolf=1,seer=1,villager=3"


def at_a_table(record, play, **settings):
    """Runs `play(call, client)` against the stdio server's own handlers, in this process."""

    async def run():
        async with Servers() as servers:
            table = Table(
                record, servers, partial(Config.load, seed=1, night_seconds=0, **settings)
            )
            async with Client(server_of(table.tools, table.call)) as client:

                async def call(tool, **arguments):
                    return (await client.call_tool(tool, arguments)).structured_content

                try:
                    return await play(call, client)
                finally:
                    await table.close()

    return asyncio.run(run())


def a_move(now):
    return move(target=now["choices"][0]) if now["choices"] else move(text="I am a villager.")


async def to_the_end(call):
    heard = []
    while (now := await call("wait_for_turn"))["status"] != "ended":
        heard.append(now["text"])
        if now["status"] == "your_turn":
            await call(now["tool"], **a_move(now))
    return heard, now


def test_a_client_meets_the_guardrails_and_leaves_spans(record):
    async def play(call, client):
        assert "check_identity" in {tool.name for tool in (await client.list_tools()).tools}
        assert (await call("vote", **move(target="P1")))["status"] == "error"
        seated = await call("start_game", role="werewolf", board=BOARD)
        offered = {tool.name for tool in (await client.list_tools()).tools}
        assert ("kill" in offered, "check_identity" in offered) == (True, False)

        night = await call("wait_for_turn", seconds=30)
        assert "You are playing Werewolf" in night["text"]
        assert "not yourself" in (await call("kill", **move(target=seated["seat"])))["text"]
        assert (await call("kill", **a_move(night)))["status"] == "accepted"
        day = await call("wait_for_turn", seconds=30)
        assert (day["tool"], "You are playing Werewolf" in day["text"]) == ("speak", False)
        assert "You called kill" in (await call("wait_for_turn", from_start=True))["text"]
        leak = await call("speak", **move(text="I am a werewolf, and I killed him."))
        assert (leak["status"], "Nobody saw it" in leak["text"]) == ("your_turn", True)
        return seated, *await to_the_end(call)

    seated, heard, end = at_a_table(record, play)
    game_id, seat = seated["game_id"], seated["seat"]
    assert end["winner"] == record.game(game_id).winner
    hidden = [row.text for row in record.events(game_id) if not row.event.seen_by(seat)]
    assert len(hidden) > 10
    assert [text for text in hidden if text in "\n".join([*heard, end["text"]])] == []
    own = [s for s in record.spans(game_id) if s.attributes.get("wolfagents.seat") == seat]
    assert {"guardrail leak", "guardrail illegal", "execute_tool kill"} <= {s.name for s in own}
    made = {
        (d.model, d.source) for row in record.decisions(game_id) if (d := row.decision).seat == seat
    }
    assert made == {("MCP client", "model")}


def test_a_request_names_no_code_seed_or_server(record):
    async def play(call, client):
        for name in ("plugins", "player", "guardrails", "config", "seed", "base_url", "model"):
            assert (await call("start_game", **{name: "os:system"}))["status"] == "error"
        return await call("start_game", game="os")

    assert "unknown game" in at_a_table(record, play)["text"]
    assert record.games() == []


def test_a_stopped_game_is_joined_by_its_id_and_silence_gets_fallbacks(record):
    async def begin(call, client):
        seated = await call("start_game", role="seer", board=BOARD)
        await call("wait_for_turn", seconds=0)
        return seated["game_id"]

    game_id = at_a_table(record, begin, human_timeout=0.5, options={"round_limit": 1})

    async def keep_silent(call, client):
        await call("join_game", game_id=game_id)
        while True:
            if (await call("wait_for_turn"))["status"] == "ended":
                break
            await asyncio.sleep(0.1)
        assert "unfinished" in (await call("join_game", game_id=game_id))["text"]

    at_a_table(record, keep_silent)
    assert record.summary(game_id).fallbacks


def test_an_sdk_agent_plays_through_the_command(llm, record, own_folder):
    own_folder(game_toml="night_seconds = 0\noptions.round_limit = 1")

    def assistant(request):
        last = request["messages"][-1]
        now = json.loads(last["content"]) if last["role"] == "tool" else {"status": "new"}
        if now["status"] == "ended":
            return reply(content=now["winner"])
        tool, arguments = {
            "new": lambda: ("start_game", {"role": "seer", "board": BOARD}),
            "your_turn": lambda: (now["tool"], a_move(now)),
        }.get(now["status"], lambda: ("wait_for_turn", {}))()
        return reply(call(tool, arguments, id=f"call{len(llm.requests)}"))

    async def run():
        command = {"command": sys.executable, "env": dict(os.environ)}
        command["args"] = ["-m", "wolfagents_ui", "mcp", "--config", "game.toml"]
        server = MCPServerStdio(
            command, client_session_timeout_seconds=60, use_structured_content=True
        )
        async with server, AsyncOpenAI(base_url=llm.url, api_key="none") as client:
            agent = Agent(
                "Guest", model=OpenAIChatCompletionsModel("m", client), mcp_servers=[server]
            )
            config = RunConfig(tracing_disabled=True)
            return await Runner.run(agent, "Play.", max_turns=60, run_config=config)

    llm.answer = assistant
    winner = asyncio.run(run()).final_output
    (game,) = record.games()
    assert (winner, record.summary(game.id).fallbacks) == (game.winner, 0)


def test_why_a_game_stopped_is_kept_from_its_seat(record):
    def broken(view, move):
        raise ValueError(f"{view.role} chose {move.arguments}")

    async def play(call, client):
        await call("start_game", role="villager")
        return await call("wait_for_turn", seconds=30)

    stopped, (game,) = at_a_table(record, play, guardrails=broken), record.games()
    assert (stopped["status"], "chose" in stopped["text"]) == ("stopped", False)
    assert ("chose" in game.error, game.error_is_secret) == (True, True)
