import os
import shutil

import pytest
from dashboard.served import Served
from playwright.sync_api import expect, sync_playwright

# Keeps all that the server pushes to a page in `window.pushed`.
_OVERHEAR = """
window.pushed = [];
window.SharedWorker &&= class extends SharedWorker {
  constructor(...given) {
    super(...given);
    this.port.addEventListener("message", ({ data }) => pushed.push(data));
  }
};
"""


@pytest.fixture
def serve(home):
    """Makes servers of the test's own."""
    servers = []

    def serve(**settings):
        servers.append(Served(**settings))
        return servers[-1]

    yield serve
    for server in servers:
        server.close()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server that a file's tests share."""
    server = Served(folder=tmp_path_factory.mktemp("home"))
    yield server
    server.close()


# Not for the whole session: Playwright keeps an event loop running, which other tests can't share.
@pytest.fixture(scope="module")
def chromium():
    names = [os.environ.get("WOLFAGENTS_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("no Chromium: put it on PATH, or name it in WOLFAGENTS_CHROMIUM")
    expect.set_options(timeout=30_000)
    microphone = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", *microphone])


@pytest.fixture
def visit(chromium, serve):
    """Opens an address in a browser of its own, or in a tab `beside` another page.

    A script error fails the test, as does an outside request, which the page's policy reports.
    """
    contexts, faults = [], []

    def visit(url, width=1280, beside=None, script=""):
        if beside is None:
            size = {"width": width, "height": 800 if width > 900 else 664}
            contexts.append(chromium.new_context(viewport=size, reduced_motion="reduce"))
            contexts[-1].add_init_script(script + _OVERHEAR)
        page = (beside.context if beside else contexts[-1]).new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
