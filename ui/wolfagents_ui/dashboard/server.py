"""Puts the page together, and serves it."""

import ipaddress
import secrets
import socket
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import gradio as gr
import uvicorn
from fastapi import FastAPI, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from wolfagents.engine import LANGS
from wolfagents.errors import ConfigError
from wolfagents.settings import Config, check_routes, resolve_route
from wolfagents.store import Store
from wolfagents.telemetry import flush_exports
from wolfagents_ui.dashboard import STATIC, api, endpoints, page_texts, styles
from wolfagents_ui.dashboard.clients import mcp_seats
from wolfagents_ui.dashboard.export import render
from wolfagents_ui.dashboard.gate import Gate
from wolfagents_ui.dashboard.launch import Launcher
from wolfagents_ui.dashboard.site import Site

for _module in iter_modules(endpoints.__path__):
    import_module(f"{endpoints.__name__}.{_module.name}")

PORTS = range(7860, 7960)


def serve(config: Config, host: str, port: int | None, browser: bool) -> None:
    with Store() as store, _listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        name, token = entrance(host, bound)
        app = create_app(config, store, token, name)
        url = f"http://{name}:{port}/" + (f"#/token/{token}" if token else "")
        print(f"wolfagents is at {url}", flush=True)
        if token:
            print(
                f"Access token: {token} (whoever has it can spend your models' money)", flush=True
            )
        if browser:
            webbrowser.open(url)
        with suppress(KeyboardInterrupt):
            Server(app, log_level="warning").run([listener])


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI, **settings: Any) -> None:
        super().__init__(uvicorn.Config(app, ws="none", timeout_graceful_shutdown=3, **settings))
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.site.changes.close()  # or it would wait for every open stream
        await super().shutdown(sockets)


def entrance(host: str, bound: str) -> tuple[str, str | None]:
    """The host as a URL names it, and an access token unless only this machine can connect."""
    address = ipaddress.ip_address(bound)
    if address.is_unspecified:
        host = "127.0.0.1" if address.version == 4 else "::1"
    token = None if address.is_loopback else secrets.token_urlsafe(24)
    return f"[{host}]" if ":" in host else host, token


def create_app(
    config: Config, store: Store, token: str | None = None, name: str = "127.0.0.1"
) -> FastAPI:
    """With no `token`, anyone may do anything, so only this machine's own pages are answered."""
    launcher = Launcher(config)
    check_routes(config, [resolve_route(config, r) for r in (config.speech, config.dictation) if r])

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.site = site = Site(store, launcher, token)
        app.state.mcp = mcp_seats(site)
        async with app.state.mcp.run():
            yield
        await site.close()
        flush_exports()

    # Gradio runs in its server mode: it is the API, and the modules in static/ are the front end.
    settings = {"lang": config.lang, "texts": {lang: page_texts(lang) for lang in LANGS}}
    index = render("index.html", lang=config.lang, settings=settings)
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_route("/", lambda _: HTMLResponse(index))
    app.add_route("/_static/page.css", lambda _: Response(styles(), media_type="text/css"))
    app.mount("/_static", StaticFiles(directory=STATIC))
    app.mount("/mcp", lambda *request: app.state.mcp.handle_request(*request))
    app.add_middleware(GZipMiddleware, minimum_size=4000, compresslevel=1)
    app.add_middleware(Gate, names=None if token else {name.lower()})
    gr.mount_gradio_app(
        app,
        api.blocks(lambda: app.state.site),
        "/",
        run_history=False,
        show_error=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
    )
    return app


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise ConfigError(f"Unknown host {host[:80]!r}. Try --host 127.0.0.1.") from None
    for number in [port] if port else PORTS:
        try:
            return socket.create_server((address[0], number), family=family)
        except OSError as error:
            why = str(error.strerror).partition(" (")[0]
    raise ConfigError(f"Can't listen on {host}, port {number}: {why}. Change --port or --host.")
