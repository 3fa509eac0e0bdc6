"""Launching, steering, reading and forking games, over HTTP."""

import asyncio
import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from dashboard.served import Client, until
from mock_llm import MockLLM, error

from wolfagents.engine.events import ALL, Event
from wolfagents.errors import ConfigError
from wolfagents.games.registry import GAMES
from wolfagents.settings import Config
from wolfagents_ui.dashboard import STATIC, hosting, page_texts, site_texts
from wolfagents_ui.dashboard.launch import Launch, Launcher
from wolfagents_ui.dashboard.pacing import Pacer
from wolfagents_ui.dashboard.server import serve as serve_for_ever


@pytest.mark.parametrize("name", GAMES)
def test_each_view_holds_just_the_events_addressed_to_it(site, name):
    game = site.played(game=name, faults=0.2)
    rows = site.store.events(game)
    god = site.get(f"/games/{game}")
    assert [line["text"] for line in god["lines"]] == [row.text for row in rows]
    for view in ["@public", *god["about"]["seats"]]:
        news = site.get(f"/games/{game}", view=view)
        heard = [row.text for row in rows if row.event.public or view in row.event.audience]
        assert [line["text"] for line in news["lines"]] == heard
        assert not {"seed", "players"} & news["about"].keys()
        assert not any({"step", "audience", "moves"} & line.keys() for line in news["lines"])
        assert site.get(f"/games/{game}", view=view, after=7)["lines"] == news["lines"][7:]
    assert site.get(f"/games/{game}", after=30)["lines"] == god["lines"][30:]


def test_pause_step_stop_and_resume(site):
    game = site.post("/games", seed=3, speed=0.001)["id"]

    def steps():
        return {row.step for row in site.store.events(game)}

    assert site.control(game, "pause")["status"] == "paused"
    site.control(game, "speed", speed=0)
    site.control(game, "step")
    until(lambda: steps() == {0, 1})
    time.sleep(0.3)
    assert steps() == {0, 1}
    assert site.control(game, "stop")["controls"] == ["resume"]
    assert site.http.post(f"/games/{game}/control", json={"action": "step"}).status_code == 409
    site.control(game, "resume", speed=0)
    texts = [[row.text for row in site.store.events(g)] for g in (site.finish(game), site.played())]
    assert texts[0] == texts[1]


def test_a_fork_plays_the_chosen_move_and_keeps_earlier_prompts(site):
    game = site.played()
    vote = next(d for d in site.get(f"/games/{game}/forks")["decisions"] if d["tool"] == "Vote")
    where = {"step": vote["step"], "seat": vote["seat"]}
    (choice,) = site.get(f"/games/{game}/ask", **where)["choices"]
    assert [None, "nobody"] in choice["fields"][0]["values"]
    illegal = where | {"tool": "vote", "args": {"target": "P99"}}
    assert site.http.post(f"/games/{game}/forks", json=illegal).status_code == 400

    move = {"tool": "vote", "args": {"target": None}, "model": "random", "speed": 0}
    fork = site.finish(site.post(f"/games/{game}/forks", **where, **move)["id"])
    news = site.get(f"/games/{fork}")
    votes = next(line for line in news["lines"] if line["kind"] == "votes")
    assert votes["votes"][vote["seat"]] is None
    assert votes["moves"][vote["seat"]]["source"] == "edited"
    assert news["about"]["players"][vote["seat"]]["model"] == "random"
    assert [other["id"] for other in site.get(f"/games/{game}/forks")["forks"]] == [fork]
    first = next(line for line in news["lines"] if line["kind"] == "thought")
    span = first["moves"][first["seat"]]["span"]
    assert site.get(f"/games/{fork}/spans/{span}")["spans"][0]["game"] == game
    assert span in site.http.get(f"/games/{fork}/export.html").text.partition('"spans": [')[2]


def test_a_visitor_picks_among_configured_models_only():
    url = "http://127.0.0.1:9/v1"
    roles = {"seer": {"model": "ollama/wise", "temperature": 0.1}}
    launcher = Launcher(Config.load(model="big", base_url=url, models=["small"], roles=roles))
    assert launcher.models == ["big", "ollama/wise", "small", "offline", "random"]
    assert url not in json.dumps(launcher.catalog("en"))
    assert launcher.settings(Launch()).roles["seer"].model == "ollama/wise"

    config = launcher.settings(Launch(model="offline", roles={"witch": "small"}))
    assert (config.model, config.base_url) == ("offline", None)
    assert (config.roles["witch"].model, config.roles["witch"].base_url) == ("small", url)
    assert (config.roles["seer"].model, config.roles["seer"].temperature) == (None, 0.1)


def test_a_preview_shows_a_preset_and_no_configured_secret():
    shown = Launcher(Config()).preview(Launch(options={"rules": "tournament", "self_vote": False}))
    assert (shown["values"]["self_destruct"], shown["values"]["self_vote"]) == (True, False)
    launcher = Launcher(Config.load(game="undercover", options={"words": "coffee,tea"}, seed=1))
    assert "coffee" not in json.dumps(launcher.preview(Launch()))
    assert launcher.settings(Launch(humans=["random"])).seed is None


def test_bad_launches_are_refused_with_the_reason_and_store_nothing(site):
    for launch, said in [
        ({"base_url": "http://127.0.0.1:9/v1"}, "base_url"),
        ({"model": "openai/gpt-5"}, "only these models: offline, random"),
        ({"roles": {"seer": "ollama/x"}}, "only these models"),
        ({"game": "chess"}, "unknown game"),
        ({"options": {"board": "villager=6"}}, "no wolves"),
        ({"options": {"board": "x" * 501}}, "at most 500 characters"),
        ({"options": {"board": "x" * 30_000}}, "at most 20000 bytes"),
        ({"seed": -1}, "seed"),
        ({"humans": ["seer"], "seed": 1}, "can't have a chosen seed"),
        ({"humans": ["seer", "seer"]}, "No free seat"),
    ]:
        response = site.http.post("/games", json=launch)
        assert response.is_client_error
        assert said in response.json()["message"]
    assert site.store.games() == []


def test_games_at_once_are_limited(site, monkeypatch):
    monkeypatch.setattr(hosting, "MAX_GAMES", 2)
    first, _ = (site.post("/games", speed=0.001)["id"] for _ in range(2))
    refused = site.http.post("/games", json={}, headers={"x-lang": "zh"})
    assert (refused.status_code, len(site.store.games())) == (429, 2)
    assert "最多同时进行 2 局" in refused.json()["message"]
    site.control(first, "stop")
    assert site.http.post("/games", json={}).is_success


@pytest.mark.parametrize("token", [None, "t0ken"])
def test_why_a_game_stopped_is_told_on_loopback_only(serve, token):
    with MockLLM() as llm:
        llm.answer = error(404, "The model `gone` does not exist")
        site = serve(token=token, model="gone", base_url=llm.url)
        game = site.post("/games")["id"]
        until(lambda: site.status(game) == "stopped")
        told = [site.get(path) for path in (f"/games/{game}", f"/games/{game}/spans", "/games")]
    assert told[0]["state"]["failed"]
    assert (llm.url in json.dumps(told)) == (token is None)


def test_history_comes_a_page_at_a_time(site):
    setup = site.store.game(site.played()).setup
    for number in range(30):
        site.store.add_game(f"game{number}", setup)
    first, second = site.get("/games"), site.get("/games", page=1)
    assert (first["games"][0]["id"], len(first["games"]), first["more"]) == ("game29", 25, True)
    assert (second["games"][-1]["status"], second["more"]) == ("finished", False)


def test_people_wait_for_public_words_by_day_only():
    def said(audience):
        return Event("speech", audience, {"text": "word " * 20})

    night, day = (Event("phase", ALL, {"night": dark}) for dark in (True, False))
    pacer = Pacer(1, people=True)
    assert pacer.reading_time([night, said(ALL), said(("P1",))]) == 0
    assert pacer.reading_time([day, said(("P1",))]) == pacer.reading_time([day]) > 0
    assert pacer.reading_time([said(("P1",))]) == 0
    assert Pacer(1, people=False).reading_time([night, said(("P1",))]) > 1


def test_a_faster_speed_ends_the_wait_at_once():
    async def wait():
        pacer = Pacer(0.0001, people=False)
        waiting = asyncio.create_task(pacer([Event("speech", ALL, {"text": "Hello."})]))
        await asyncio.sleep(0.05)
        assert not waiting.done()
        pacer.set(speed=0)
        await asyncio.wait_for(waiting, 10)

    asyncio.run(wait())


def test_both_languages_have_every_text_that_the_page_uses():
    assert {k for k in site_texts("en").entries if k.startswith(("page.", "refusals."))} == {
        k for k in site_texts("zh").entries if k.startswith(("page.", "refusals."))
    }
    en, zh = page_texts("en"), page_texts("zh")
    scripts = "".join(file.read_text("utf-8") for file in STATIC.glob("*.js"))
    assert set(re.findall(r'\bt\("([\w.]+)"', scripts)) <= en.keys()
    for key in en:
        assert set(re.findall(r"{{.*?}}", en[key])) == set(re.findall(r"{{.*?}}", zh[key]))


def test_a_taken_port_or_an_unplayable_model_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ConfigError, match=f"^Can't listen on 127.0.0.1, port {port}: .*port"):
            serve_for_ever(Config(), "127.0.0.1", port, browser=False)
    for models, said in [(["nonsense"], "Unknown model"), (["openai/gpt-5"], "No key for openai")]:
        with pytest.raises(ConfigError, match=said):
            Launcher(Config.load(models=models))


@contextmanager
def command():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [sys.executable, "-m", "wolfagents_ui", "--no-browser", "--port", str(port)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        client = Client(f"http://127.0.0.1:{port}")
        try:
            assert process.stdout.readline() == f"wolfagents is at {client.url}/\n"
            yield client
        finally:
            client.http.close()
            process.kill()


def test_nothing_shown_is_lost_when_the_server_is_killed(serve):
    with command() as first:
        game = first.post("/games", seed=3, speed=4)["id"]
        until(lambda: first.get(f"/games/{game}", after=20)["lines"])
        shown = first.get(f"/games/{game}")["lines"]
    site = serve()
    assert site.status(game) == "stopped"
    site.control(game, "resume", speed=0)
    assert site.get(f"/games/{site.finish(game)}")["lines"][: len(shown)] == shown


def test_the_export_needs_neither_gradio_nor_the_sdk():
    code = (
        "import sys, wolfagents_ui.dashboard.export; print({'gradio', 'agents'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
