"""Puts the page together, and serves it."""

import ipaddress
import secrets
import socket
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import gradio as gr
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles

from wolfagents.errors import ConfigError, WolfagentsError
from wolfagents.settings import Config
from wolfagents.store import Store
from wolfagents.telemetry import flush_exports
from wolfagents_ui.dashboard import HERE, STATIC, Refusal, styles
from wolfagents_ui.dashboard.gate import Gate, refuse
from wolfagents_ui.dashboard.hosting import Host
from wolfagents_ui.dashboard.launch import Launcher
from wolfagents_ui.dashboard.routes import leaderboard, playing, reading, seats
from wolfagents_ui.dashboard.site import Site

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
        settings = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(settings).run([listener])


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
    site = Site(store, Launcher(config), Host(store), token)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await site.host.close()
        flush_exports()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.site = site
    for module in (leaderboard, playing, reading, seats):
        app.include_router(module.router, prefix="/_api")
    for kind in (Refusal, WolfagentsError, RequestValidationError):
        app.add_exception_handler(kind, _refused)
    app.add_route("/_static/page.css", lambda _: Response(styles(), media_type="text/css"))
    app.mount("/_static", StaticFiles(directory=STATIC))
    app.add_middleware(GZipMiddleware, minimum_size=4000, compresslevel=1)
    app.add_middleware(Gate, names=None if token else {name.lower()})
    gr.mount_gradio_app(
        app,
        _blocks(),
        "/",
        footer_links=[],
        run_history=False,
        show_error=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
        favicon_path=str(STATIC / "icon.svg"),
        theme=gr.themes.Base(font=["system-ui"], font_mono=["monospace"]),
        css_paths=HERE / "gradio.css",
    )
    return app


def _blocks() -> gr.Blocks:
    # Gradio redraws a component whole, which would close open rows and lose the scroll position.
    # So one fixed component hosts the modules in static/, which add to the page as the game goes.
    blocks = gr.Blocks(title="wolfagents", analytics_enabled=False, fill_width=True)
    with blocks:
        gr.HTML(
            html_template="<div id='wolfagents'></div>",
            # In full, as Chromium may resolve a bare path against the tab's previous page.
            js_on_load="import(`${location.origin}/_static/main.js`).then((p) => p.start(element))",
            apply_default_css=False,
        )
    return blocks


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        error = Refusal(422, "bad_input", field=str(first["loc"][-1])[:40], why=first["msg"])
    elif not isinstance(error, Refusal):
        error = Refusal(400, "because", why=str(error))
    return refuse(request, error)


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
