"""What every request passes first. Games spend money, so other sites' pages are kept out."""

from collections.abc import Set

from fastapi import Request
from fastapi.responses import JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wolfagents.engine import Lang
from wolfagents_ui.dashboard import Refusal, site_texts

MAX_BODY = 20_000  # bytes
_LOOPBACK = {"127.0.0.1", "localhost", "[::1]"}
_HEADERS = {
    # Gradio's own scripts need `inline` and `eval`. Nothing may be fetched from elsewhere.
    "content-security-policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'",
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
        request = Request(scope)

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if scope["path"].startswith("/_"):
                    private = scope["path"].startswith("/_api")
                    headers["cache-control"] = "no-store" if private else "no-cache"
            await send(message)

        refusal = self._objection(request)
        await (refuse(request, refusal) if refusal else self._app)(scope, receive, send_marked)
        return None

    def _objection(self, request: Request) -> Refusal | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "").lower()
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if self._names is not None and name not in self._names:
            return Refusal(403, "foreign_host")
        ours = path.startswith("/_api/")
        # The page uses none of Gradio's uploads, files or proxy, so they stay shut.
        if not ours and (request.method not in ("GET", "HEAD") or path.startswith("/gradio_api/")):
            return Refusal(404, "no_route")
        origin = headers.get("origin", f"//{host}").lower().partition("//")[2]
        fetched_by = headers.get("sec-fetch-site", "none")
        if ours and (origin != host or fetched_by not in ("same-origin", "none")):
            return Refusal(403, "cross_site")
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY:
            return Refusal(413, "too_big", limit=MAX_BODY)
        return None


def language(request: Request) -> Lang:
    return "zh" if request.headers.get("x-lang") == "zh" else "en"


def refuse(request: Request, refusal: Refusal) -> JSONResponse:
    message = site_texts(language(request))(f"refusals.{refusal.key}", **refusal.data)
    return JSONResponse({"refusal": refusal.key, "message": message}, refusal.status)
