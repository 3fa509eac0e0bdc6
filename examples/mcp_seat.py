"""Plays a villager through `wolfagents mcp`, with the official MCP client."""

import asyncio
import os
from typing import Any

from mcp import Client, StdioServerParameters


async def main() -> None:
    server = StdioServerParameters(command="wolfagents", args=["mcp"], env=dict(os.environ))
    async with Client(server) as table:

        async def call(tool: str, **arguments: Any) -> Any:
            return (await table.call_tool(tool, arguments)).structured_content

        await call("start_game", role="villager")
        while (now := await call("wait_for_turn"))["status"] in ("waiting", "your_turn"):
            if now["status"] == "your_turn":
                move = {"target": now["choices"][0]} if now["choices"] else {"text": "I'm no wolf."}
                await call(now["tool"], reasoning="A first guess.", confidence=0.5, **move)
        print(now["text"])


asyncio.run(main())
