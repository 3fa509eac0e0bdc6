"""Lets an MCP client play the seat of a link, at /mcp/TOKEN."""

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from wolfagents.engine import Seat
from wolfagents_ui.dashboard import links
from wolfagents_ui.dashboard.site import Site
from wolfagents_ui.mcp_server.http import seats_by_link


def mcp_seats(site: Site) -> StreamableHTTPSessionManager:
    def enter(token: str) -> tuple[str, Seat] | None:
        link = links.find(site.store, token)
        if link is None or link.seat == links.LOBBY:
            return None
        site.enter(link)
        return link.game_id, link.seat

    return seats_by_link(site.store, enter, site.host.person)
