"""What every request passes first. Games spend money, so other sites' pages are kept out."""

import json
import re
from collections.abc import Set

from fastapi import Request
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wolfagents_ui.dashboard import Json, Refusal
from wolfagents_ui.dashboard.site import language

MAX_BODY, MAX_RECORDING = 100_000, 4_000_000  # bytes
_LOOPBACK = {"127.0.0.1", "localhost", "[::1]"}
_PAGE = re.compile(r"/|/_static/.*")
# Of Gradio we serve the queue alone. Its uploads, files, proxy and saved sessions stay shut.
_API = re.compile(r"/config|/gradio_api/(info|cancel|reset|queue/(join|data)|(run|call)/[\w/]+)/?")
_MCP = re.compile(r"/mcp/[\w-]+/?")
_STATUS = {"no_route": 404, "too_big": 413, "not_json": 400}
_HEADERS = {
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src data:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
}


class Gate:
    def __init__(self, app: ASGIApp, names: Set[str] | None) -> None:
        """`names`: the hosts that are answered besides loopback's; None for any."""
        self._app = app
        self._names = None if names is None else _LOOPBACK | names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                kept = "no-cache" if _PAGE.fullmatch(scope["path"]) else "no-store"
                MutableHeaders(scope=message).update(_HEADERS | {"cache-control": kept})
            await send(message)

        try:
            self._check(request)
            unread = [{"type": "http.request", "body": await _body(request)}]
        except ClientDisconnect:
            return None
        except Refusal as refusal:
            said = {"title": refusal.key, "error": refusal.worded(language(request.headers))}
            answer = JSONResponse(said, _STATUS.get(refusal.key, 403))  # as Gradio words errors
            return await answer(scope, receive, send_marked)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_marked)

    def _check(self, request: Request) -> None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "").lower()
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if self._names is not None and name not in self._names:
            raise Refusal("foreign_host")
        if request.method in ("GET", "HEAD") and _PAGE.fullmatch(path):
            return
        if not (_API.fullmatch(path) or _MCP.fullmatch(path)):
            raise Refusal("no_route")
        origin = headers.get("origin", f"//{host}").lower().partition("//")[2]
        if origin != host or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            raise Refusal("cross_site")


async def _body(request: Request) -> bytes:
    headers, path = request.headers, request.scope["path"]
    limit = MAX_RECORDING if path == "/gradio_api/run/transcribe" else MAX_BODY
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > limit:
        raise Refusal("too_big", limit=limit)
    body = await request.body()
    try:
        json.loads(body or b"{}", object_hook=_no_file)
    except (ValueError, RecursionError):
        raise Refusal("not_json") from None
    return body


def _no_file(given: Json) -> Json:
    """Gradio would fetch an argument that is marked as a file, before any check of ours."""
    if "_type" in given:
        raise Refusal("no_route")
    return given
