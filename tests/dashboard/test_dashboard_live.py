"""What the server pushes to Chromium: drafts, and lists and comparisons that keep up."""

import json
import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
from dashboard.browsing import press, tab
from dashboard.served import until
from mock_llm import Raw, error, streamed, valid
from playwright.sync_api import expect

NO_SHARING = "delete window.SharedWorker;"  # as in some phones' browsers


class Relay(ThreadingTCPServer):
    """A network between a browser and the server, which can go down."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Relayed)
        self.port, self.up, self.requests = port, True, 0
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Relayed(BaseRequestHandler):
    def handle(self):
        relay, near = self.server, self.request
        with suppress(OSError), socket.create_connection(("127.0.0.1", relay.port)) as far:
            while relay.up:
                for ready in select.select([near, far], [], [], 0.02)[0]:
                    if not (data := ready.recv(65536)):
                        return
                    relay.requests += ready is near
                    (far if ready is near else near).sendall(data)


@pytest.fixture
def relay(site):
    with Relay(site.port) as relay:
        yield relay
        relay.shutdown()


def slowly(go_on):
    """Stops in the middle of each reasoning, until `go_on` is set."""

    def answer(request):
        whole = valid(request)
        called = whole.body["choices"][0]["message"]["tool_calls"][0]["function"]
        called["arguments"] = called["arguments"].replace("Because.", "A <b>first</b> half; more.")

        def pieces():
            for piece in streamed(whole, 4):
                yield piece
                if ";" in piece:
                    go_on.wait(60)

        return Raw(200, pieces())

    return answer


def test_a_draft_shows_in_the_god_view_alone_and_never_with_people(serve, visit, llm):
    llm.answer = slowly(go_on := threading.Event())
    site = serve(model="mock", base_url=llm.url, prices={"mock": {"input": 1000, "output": 5000}})
    game = site.ask("start", seed=3)["id"]
    made = site.ask("start", humans=["villager"])
    god = visit(f"{site.url}/#/game/{game}")
    expect(god.locator(".draft").first).to_contain_text("A <b>first</b> half;")
    writer = god.locator(".card:has(.draft)").first.get_attribute("data-seat")
    others = [
        visit(f"{site.url}/#/{address}", beside=god)
        for address in (
            f"game/{game}/watch?view={writer}",
            f"game/{game}/watch?view=@public",
            f"game/{made['id']}",
            f"seat/{made['seat']}",
        )
    ]
    for page in others:
        expect(page.locator(".chapter")).to_be_visible()
        assert "half;" not in json.dumps(page.evaluate("pushed"))
    assert site._server.config.app.state.site.host.drafts(made["id"]) == {}
    assert site.store.decisions(game) == []

    site.control(made["id"], "stop")
    go_on.set()
    expect(god.locator(".ending")).to_be_visible()
    expect(god.locator(".draft")).to_have_count(0)
    calls = site.store.summary(game).model_calls  # of 100 tokens in and 20 out
    spent = f"{100 * calls:,} tokens in, {20 * calls:,} out · ${0.2 * calls:.2f}"
    expect(god.locator(".usage")).to_have_text(spent)


@pytest.mark.parametrize("script", ["", NO_SHARING], ids=["shared", "alone"])
def test_nothing_polls_and_an_outage_loses_and_doubles_nothing(site, relay, visit, script):
    game = site.ask("start", seed=3, speed=0.001)["id"]
    page = visit(f"{relay.url}/#/game/{game}/calls", script=script)
    expect(page.get_by_text("0 of 0 calls")).to_be_visible()
    page.wait_for_timeout(300)
    asked = relay.requests
    for _ in range(2):
        site.control(game, "step")
    expect(page.locator(".call").nth(3)).to_be_visible()
    page.wait_for_timeout(500)
    assert relay.requests == asked

    relay.up = False
    expect(page.get_by_text("Connection lost")).to_be_visible()
    press(page, "Step")
    expect(page.get_by_text("The server can't be reached.")).to_be_visible()
    for _ in range(5):
        site.control(game, "step")
    relay.up = True
    expect(page.get_by_text("Connection lost")).to_be_hidden()
    expect(page.get_by_text("The server can't be reached.")).to_have_count(0)
    site.control(game, "play", speed=0)
    expect(page.locator(".status")).to_have_text("Finished")
    calls = [span for span in site.store.spans(game) if span.name.startswith("execute_tool")]
    expect(page.locator(".call")).to_have_count(len(calls))
    tab(page, "Watch")
    lines = site.ask("watch", game=game)["lines"]
    expect(page.locator(".scrubber .count")).to_have_text(f"{len(lines)} / {len(lines)}")
    expect(page.locator(".speech .words")).to_have_text([n["words"] for n in lines if "words" in n])


def test_seven_tabs_of_one_browser_all_keep_up(site, visit):
    game = site.ask("start", seed=3, speed=0.001)["id"]
    for _ in range(6):
        site.control(game, "step")
    until(lambda: len({row.step for row in site.store.decisions(game)}) == 6)
    turn = site.ask("forks", game=game)["turns"][0]
    fork = site.ask("fork", game=game, step=turn["step"], seat=turn["seat"], speed=0)["id"]
    home = visit(site.url)
    places = ["history", f"game/{game}/forks", f"game/{fork}/forks", *[f"game/{game}"] * 3]
    history, forks, compared, *watching = (visit(f"{site.url}/#/{p}", beside=home) for p in places)
    rows = [page.locator(".entry", has_text=game) for page in (home, history)]
    for row in rows:
        expect(row).to_contain_text("Paused")
    expect(compared.locator(".outcome").first).to_have_text("Paused")
    expect(compared.locator(".notice")).to_contain_text("So far the two games are the same.")

    watching[-1].get_by_label("Speed", exact=True).select_option(label="No waiting")
    press(watching[-1], "Continue")
    for page in watching:
        expect(page.locator(".ending")).to_be_visible()
    for row in rows:
        expect(row).to_contain_text("Result:")
    decisions = [row for row in site.store.decisions(game) if row.decision.source != "forced"]
    expect(forks.get_by_label("From this decision").locator("option")).to_have_count(len(decisions))
    expect(compared.locator(".outcome")).to_contain_text(["The game is", "The game is"])
    for said in ("made the same move", "Nothing was changed", "went the same way"):
        expect(compared.locator(".notice")).to_contain_text(said)
    expect(compared.locator(".differs")).to_have_count(0)


def test_a_failed_turn_keeps_its_reason_and_can_be_forked(serve, visit, llm):
    def refuse_by_day(request):
        by_day = "Call speak" in request["messages"][-1]["content"]
        return error(401, "Bad key") if by_day else valid(request)

    llm.answer = refuse_by_day
    site = serve(model="mock", base_url=llm.url)
    game = site.ask("start", seed=3, speed=4)["id"]
    site.control(game, "speed", speed=0)
    page = visit(f"{site.url}/#/game/{game}")
    reason = page.get_by_role("alert").filter(has_text="Bad key")
    expect(reason).to_contain_text("The key was refused")
    asked = len(llm.requests)
    press(page, "Resume")
    until(lambda: len(llm.requests) > asked and site.status(game) == "stopped")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(reason).to_be_visible()
    press(page, "中文")
    expect(reason).to_contain_text("密钥被拒绝")
    tab(page, "追踪")
    expect(page.locator(".span.failed.chat").first).to_contain_text("✕ 密钥被拒绝")
    press(page, "English")

    page.locator(".span.failed.chat").first.click()
    page.get_by_role("link", name="Fork here").click()
    decision = page.get_by_label("From this decision")
    expect(decision.locator("option:checked")).to_contain_text("Speak (no move was made)")
    step = site.store.decisions(game)[-1].step + 1
    page.get_by_label("That seat's model").select_option("offline")
    page.get_by_label("Give that model every seat").check()
    press(page, "Play the fork")
    expect(page.locator(".notice")).to_contain_text("offline (no LLM) took over from mock")
    assert site.store.forks(game)[0].fork_step == step

    tab(page, "Watch")
    expect(page.locator(".watch .ending")).to_be_visible()
    expect(page.locator(".sky p")).to_contain_text("mock · offline")
    expect(page.locator(".thought footer").first).to_contain_text("mock")
    card = page.locator(".card", has_text="seer").locator("footer")
    expect(card.first).to_contain_text("offline")
    page.get_by_role("slider").fill("12")
    expect(card.first).to_contain_text("mock")

    page.goto(f"{site.url}/#/game/{game}/forks/999/P1")
    expect(page.get_by_text("This game has no such turn.")).to_be_visible()
    expect(decision).to_have_value("")
