"""A seat link as an MCP server, at /mcp/TOKEN on the page's own server."""

from collections.abc import Callable
from typing import Any

from mcp import MCPError, types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from wolfagents.engine import Seat
from wolfagents.store import Store
from wolfagents_ui.mcp_server.seat import TEXTS, ClientSeat
from wolfagents_ui.mcp_server.serving import Request, server_of


def seats_by_link(
    store: Store,
    enter: Callable[[str], tuple[str, Seat] | None],
    player: Callable[[str, Seat], object],
) -> StreamableHTTPSessionManager:
    """`enter` gives a token's game and seat. Keep `run()` open while `handle_request` serves."""
    seats: dict[str, ClientSeat] = {}

    def seat_of(request: Request) -> ClientSeat:
        assert request.request
        token = request.request.url.path.rstrip("/").rpartition("/")[2]
        if not (place := enter(token)):
            raise MCPError(types.INVALID_REQUEST, TEXTS("no_link"))
        return seats.setdefault(token, ClientSeat(store, *place, lambda: player(*place)))

    async def tools(request: Request) -> list[types.Tool]:
        return seat_of(request).tools()

    async def call(request: Request, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        return await seat_of(request).call(tool, arguments)

    return StreamableHTTPSessionManager(server_of(tools, call), json_response=True, stateless=True)
