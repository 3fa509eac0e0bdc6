"""An MCP server from two functions. Bad input comes back as a tool's error, which a model reads."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from pydantic import ValidationError

from wolfagents.errors import WolfagentsError
from wolfagents.settings import first_problem
from wolfagents_ui.mcp_server.seat import TEXTS, result

Request = ServerRequestContext[Any]


def server_of(
    tools: Callable[[Request], Awaitable[list[types.Tool]]],
    call: Callable[[Request, str, dict[str, Any]], Awaitable[types.CallToolResult]],
) -> Server[Any]:
    async def list_tools(request: Request, _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await tools(request))

    async def call_tool(
        request: Request, sent: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            return await call(request, sent.name, sent.arguments or {})
        except ValidationError as error:
            return result("error", first_problem(error))
        except WolfagentsError as error:
            return result("error", str(error))

    return Server(
        "wolfagents",
        version=version("wolfagents"),
        instructions=TEXTS("about"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
