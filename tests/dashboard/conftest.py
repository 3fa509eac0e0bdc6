import os
import shutil

import pytest
from dashboard.served import Served
from playwright.sync_api import expect, sync_playwright


@pytest.fixture
def serve(home):
    servers = []

    def serve(**settings):
        servers.append(Served(**settings))
        return servers[-1]

    yield serve
    for server in servers:
        server.close()


@pytest.fixture
def site(serve):
    return serve()


# Not for the whole session: Playwright keeps an event loop running, which other tests can't share.
@pytest.fixture(scope="module")
def chromium():
    names = [os.environ.get("WOLFAGENTS_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("no Chromium: put it on PATH, or name it in WOLFAGENTS_CHROMIUM")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(chromium, serve):
    """Opens an address in a browser of its own. A script error or an outside request fails."""
    contexts, faults = [], []

    def visit(url, width=1280):
        contexts.append(chromium.new_context(viewport={"width": width, "height": 800}))
        page = contexts[-1].new_page()
        inside = ("http://127.0.0.1:", "file:", "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(inside) or faults.append(sent.url))
        page.on("pageerror", lambda error: faults.append(error.stack))
        # A failure while polling is logged as a warning, and a blocked request as an error.
        page.on("console", lambda said: _is_fault(said.text) and faults.append(said.text))
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def _is_fault(text):
    return any(word in text for word in ("TypeError", "ReferenceError", "Content Security Policy"))
