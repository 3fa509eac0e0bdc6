"""Adding a model in the page, and the user's own agents and guardrails there."""

import json
import logging

import mock_llm
import pytest
from dashboard.browsing import press, tab
from mock_llm import MockLLM, error, valid
from playwright.sync_api import expect

from wolfagents.settings import Config
from wolfagents_ui.dashboard.endpoints.models import Server

KEY = "sk-pasted-0123456789"


@pytest.fixture
def keyed(llm, monkeypatch):
    """A server that lists two models, and answers one key alone."""

    def list_models(handler):
        sent = handler.headers["Authorization"]
        handler.server.headers.append(dict(handler.headers))
        listed = {"data": [{"id": "wise"}, {"id": "<b>small</b>"}]}
        fine = sent == f"Bearer {KEY}"
        handler.send_response(200 if fine else 401)
        handler.end_headers()
        handler.wfile.write(json.dumps(listed if fine else {"error": f"Bad {sent}"}).encode())

    monkeypatch.setattr(mock_llm._Handler, "do_GET", list_models, raising=False)
    llm.answer = lambda asked: valid(asked) if asked["model"] == "wise" else error(404, "No model")
    return llm


def test_a_newcomer_adds_a_model_tests_it_and_plays(serve, visit, keyed, home, caplog):
    caplog.set_level(logging.INFO)
    site = serve(seed=3)
    page, answers = visit(site.url), []
    page.on("requestfinished", lambda sent: "/run/" in sent.url and answers.append(sent))
    page.get_by_text("Add a model…").click()
    key, model = page.locator("[type=password]"), page.get_by_role("combobox", name="Model")
    key.fill("sk-wrong-0123456789")
    press(page, "Test")
    expect(page.get_by_role("alert")).to_have_text("Choose a provider first.")
    page.get_by_label("Provider").select_option(label="Another server, by URL…")
    page.get_by_label("URL", exact=True).fill(keyed.url)
    assert keyed.headers == []
    model.click()
    expect(page.get_by_role("alert")).to_contain_text("The key was refused")
    expect(page.get_by_role("alert")).to_contain_text("Bad Bearer [key]")
    key.fill(KEY)
    press(page, "List its models")
    expect(page.locator("datalist option")).to_have_count(2)
    expect(key).to_have_value("")
    model.fill("unknown")
    press(page, "Test")
    expect(page.get_by_role("alert")).to_contain_text("The server doesn't know it.")
    press(page, "Remove unknown")
    model.fill("wise")
    page.get_by_text("Its price").click()
    page.get_by_label("million input").fill("2")
    page.get_by_label("million output").fill("10")
    press(page, "Test")
    expect(page.locator(".findings")).to_contain_text("The key that you pasted was accepted.")
    expect(page.get_by_text("This model can play.")).to_be_visible()

    press(page, "Play with it")
    expect(page.get_by_label("Board")).to_be_visible()
    expect(page.get_by_role("combobox", name="Model")).to_have_value("wise")
    page.get_by_text("More settings").click()
    page.get_by_label("🌾 villager").select_option("random")
    page.get_by_label("Speed").select_option(label="No waiting")
    press(page, "Start")
    expect(page.locator(".ending")).to_be_visible()
    expect(page.locator(".usage")).to_contain_text(" out · $0.00")
    (game,) = site.store.games()
    assert game.models == ["random", "wise"]
    assert keyed.headers[-1]["Authorization"] == f"Bearer {KEY}"

    seen = [sent.response().text() for sent in list(answers)]
    seen += [page.evaluate("JSON.stringify([pushed, localStorage, sessionStorage])"), caplog.text]
    seen += [site.ask("export_jsonl", game=game.id)["text"], site.http.get("/config").text]
    seen += [file.read_text("latin-1") for file in home.glob("games.*")]
    assert not [text for text in seen if "0123456789" in text]
    tab(page, "Models")
    press(page, f"Forget {keyed.url}")
    expect(page.get_by_text("A key is held")).to_have_count(0)
    assert site.refusal("connect", server={"url": keyed.url}) == "unusable"


def test_a_key_goes_to_the_server_that_it_was_given_for(serve, keyed, monkeypatch):
    monkeypatch.setenv("WOLFAGENTS_API_KEY", "of-the-environment")
    site = serve(providers={"groq": {"base_url": keyed.url}})
    groq = {"provider": "groq"}
    assert site.refusal("add_model", server=groq, model="wise") == "no_key"
    assert site.ask("connect", server=groq, key=f" {KEY}\n")["models"] == ["<b>small</b>", "wise"]
    assert site.ask("add_model", server=groq, model="wise") == {"name": "groq/wise"}
    with MockLLM() as other:
        typed = {"url": other.url.removeprefix("http://")}
        name = site.ask("add_model", server=typed, model="wise")["name"]
        twin = site.ask("add_model", server={"url": keyed.url}, model="wise")["name"]
        assert (name, twin) == ("wise", f"wise @ 127.0.0.1:{keyed.server_port}")
        site.played(model=name, roles={"seer": "groq/wise"})
    assert {sent.get("Authorization") for sent in other.headers} == {None}
    assert {sent["Authorization"] for sent in keyed.headers} == {f"Bearer {KEY}"}

    game = site.ask("start", model="groq/wise", speed=0.001)["id"]
    site.control(game, "stop")
    site.ask("forget_key", url=keyed.url)
    assert site.refusal("control", game=game, action="resume") == "no_key"
    site.ask("connect", server=groq, key=KEY)
    site.control(game, "resume", speed=0)
    site.finish(game)
    assert Server(url="llm.example/v1").route(Config()).base_url == "https://llm.example/v1"

    for server, model, refusal in [
        ({"url": f"{keyed.url}?key={KEY}"}, "m", "bad_url"),
        ({"url": "file:///etc"}, "m", "bad_url"),
        ({"provider": "none"}, "m", "unknown_provider"),
        ({"url": keyed.url}, "Offline", "bad_model"),
        ({"url": keyed.url, "api_key_env": "HOME"}, "m", "bad_input"),
    ]:
        answer = site.attempt("add_model", server=server, model=model)
        assert (answer["title"], KEY in answer["error"]) == (refusal, False)
    assert site.refusal("connect", server=groq, key="密钥") == "bad_key"


def first_choice(view, ask):
    return {"text": "I pass, and I trust you all."} if ask.tool == "speak" else {"target": "P1"}


def no_p2(view, move):
    return "Leave <P2> alone." if move.arguments.get("target") == "P2" else None


def test_named_agents_are_offered_and_an_own_guardrail_has_its_name(serve, visit):
    agents = {"bot": {"player": first_choice}, "bold": {"model": "random", "strategy": "Be bold."}}
    site = serve(agents=agents, guardrails=[no_p2], seed=3)
    page = visit(site.url)
    page.get_by_role("combobox", name="Model").select_option("bold (random)")
    page.get_by_text("More settings").click()
    page.get_by_label("🌾 villager").select_option("bot")
    page.get_by_label("Speed").select_option(label="No waiting")
    press(page, "Start")
    expect(page.locator(".ending")).to_be_visible()
    expect(page.locator(".card footer", has_text="bot")).to_have_count(2)
    expect(page.locator(".card footer", has_text="Be bold.")).to_have_count(4)
    expect(page.locator(".usage")).to_be_empty()
    page.locator(".event.guard a", has_text="no_p2").first.click()
    expect(page.locator(".tile[aria-current]")).to_contain_text("no_p2")
    expect(page.locator(".save.chosen")).to_contain_text("Leave <P2> alone.")
    tab(page, "Forks")
    expect(page.get_by_label("That seat's model")).to_contain_text("bot")
    assert site.ask("try_model", name="bot")["model"] == "bot"
