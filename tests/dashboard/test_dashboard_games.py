"""Launching, steering, reading and forking games, over HTTP."""

import asyncio
import json
import re
import runpy
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from dashboard.served import Client, until
from gradio_client.exceptions import AppError
from mock_llm import error

from wolfagents.engine.events import ALL, Event
from wolfagents.errors import ConfigError
from wolfagents.match.seating import set_up
from wolfagents.settings import Config, destination
from wolfagents.store import Store
from wolfagents_ui.dashboard import STATIC, hosting, page_texts, site_texts
from wolfagents_ui.dashboard.launch import Launch, Launcher
from wolfagents_ui.dashboard.pacing import Pacer
from wolfagents_ui.dashboard.server import serve as serve_for_ever

NAMING_CODE = ("player", "guardrails", "plugins", "strategy_file", "agents")


@pytest.mark.parametrize("name", ["werewolf", "undercover", "adventure"])
def test_each_view_holds_just_the_events_addressed_to_it(site, name):
    game = site.played(game=name, faults=0.2)
    rows = site.store.events(game)
    god = site.ask("watch", game=game)
    assert [line["text"] for line in god["lines"]] == [row.text for row in rows]
    for view in ["@public", *god["about"]["seats"]]:
        news = site.ask("watch", game=game, view=view)
        heard = [row.text for row in rows if row.event.public or view in row.event.audience]
        assert [line["text"] for line in news["lines"]] == heard
        assert not {"seed", "players"} & news["about"].keys()
        assert not any({"step", "audience", "moves"} & line.keys() for line in news["lines"])
    assert site.ask("watch", game=game, view=view, after=7)["lines"] == news["lines"][7:]
    assert site.ask("watch", game=game, after=30)["lines"] == god["lines"][30:]


def test_pause_step_stop_and_resume(site):
    game = site.ask("start", seed=3, speed=0.001)["id"]

    def steps():
        return {row.step for row in site.store.events(game)}

    assert site.control(game, "pause")["status"] == "paused"
    site.control(game, "speed", speed=0)
    site.control(game, "step")
    until(lambda: steps() == {0, 1})
    time.sleep(0.3)
    assert steps() == {0, 1}
    assert site.control(game, "stop")["controls"] == ["resume"]
    assert site.refusal("control", game=game, action="step") == "not_now"
    assert site.control(game, "resume")["speed"] == 0
    texts = [[row.text for row in site.store.events(g)] for g in (site.finish(game), site.played())]
    assert texts[0] == texts[1]


def test_a_fork_plays_the_chosen_move_and_keeps_earlier_prompts(site):
    game = site.played()
    vote = next(turn for turn in site.ask("forks", game=game)["turns"] if turn["tool"] == "Vote")
    where = {"game": game, "step": vote["step"], "seat": vote["seat"]}
    (choice,) = site.ask("ask_at", **where)["choices"]
    assert [None, "nobody"] in choice["fields"][0]["values"]
    assert site.refusal("fork", **where, tool="vote", args={"target": "P99"})

    move = {"tool": "vote", "args": {"target": None}, "edits": {"model": "random"}, "speed": 0}
    fork = site.finish(site.ask("fork", **where, **move)["id"])
    news = site.ask("watch", game=fork)
    votes = next(line for line in news["lines"] if line["kind"] == "votes")
    assert votes["votes"][vote["seat"]] is None
    assert votes["moves"][vote["seat"]]["source"] == "edited"
    assert news["about"]["players"][vote["seat"]]["model"] == "random"
    assert [other["id"] for other in site.ask("forks", game=game)["forks"]] == [fork]
    first = next(line for line in news["lines"] if line["kind"] == "thought")
    span = first["moves"][first["seat"]]["span"]
    assert site.ask("span", game=fork, span=span)["spans"][0]["game"] == game
    assert span in site.ask("export_html", game=fork)["text"].partition('"spans": [')[2]


def test_a_visitor_picks_among_configured_models_only():
    url = "http://127.0.0.1:9/v1"
    roles = {"seer": {"model": "ollama/wise", "temperature": 0.1}}
    launcher = Launcher(Config.load(model="big", base_url=url, models=["small"], roles=roles))
    assert launcher.offers.names == ["big", "ollama/wise", "small", "offline", "random"]
    assert url not in json.dumps(launcher.catalog("en"))
    assert launcher.settings(Launch()).roles["seer"].model == "ollama/wise"

    config = launcher.settings(Launch(model="offline", roles={"witch": "small"}))
    assert (config.model, config.base_url) == ("offline", None)
    assert (config.roles["witch"].model, config.roles["witch"].base_url) == ("small", url)
    assert (config.roles["seer"].model, config.roles["seer"].temperature) == (None, 0.1)


def test_a_pick_gains_no_key_and_moves_no_agent(monkeypatch):
    monkeypatch.setenv("WOLFAGENTS_API_KEY", "for-the-first")
    first, second = "http://127.0.0.1:9/first", "http://127.0.0.1:9/second"
    top = {"model": "big", "base_url": first, "api_key_env": "WOLFAGENTS_API_KEY"}
    roles, agents = {"seer": {"model": "small", "base_url": second}}, {"bold": {"model": "wild"}}
    launcher = Launcher(Config.load(**top, roles=roles, agents=agents))
    for picks in ({}, {"witch": "bold"}):
        setup = set_up(launcher.settings(Launch(model="small", roles=picks)))
        sent = {
            (to.base_url, to.key()) for r in setup.routes for to in [destination(setup.config, r)]
        }
        assert sent == {(second, None)} | ({(first, "for-the-first")} if picks else set())


def test_a_preview_shows_a_preset_and_no_configured_secret():
    shown = Launcher(Config()).preview(Launch(options={"rules": "tournament", "self_vote": False}))
    assert (shown["values"]["self_destruct"], shown["values"]["self_vote"]) == (True, False)
    launcher = Launcher(Config.load(game="undercover", options={"words": "coffee,tea"}, seed=1))
    assert "coffee" not in json.dumps(launcher.preview(Launch()))
    assert launcher.settings(Launch(humans=["random"])).seed is None


def test_bad_launches_are_refused_with_the_reason_and_store_nothing(site):
    stored = len(site.store.games())
    for launch, english, chinese in [
        ({"base_url": "http://127.0.0.1:9/v1"}, "base_url: there is no such", "没有这项设置"),
        ({"model": "openai/gpt-5"}, "only these models: offline, random", "只提供这些模型"),
        ({"roles": {"seer": "ollama/x"}}, "only these models", "只提供这些模型"),
        *(({name: "os:getcwd"}, "no such setting", "") for name in NAMING_CODE),
        ({"roles": {"seer": {"player": "os:getcwd"}}}, "can't be used", ""),
        ({"options": {"player": "os:getcwd"}}, "unknown key", ""),
        ({"game": "chess"}, "only these games", "只提供这些游戏"),
        ({"options": {"board": "villager=6"}}, "no wolves", "狼"),
        ({"options": {"round_limit": "0"}}, ": use 1 or more.", "：不能小于 1。"),
        ({"options": {"board": "x" * 501}}, "at most 500 characters", "最多 500 个字符"),
        ({"options": {"board": "x" * 100_001}}, "at most 100000 bytes", "最多 100000 字节"),
        ({"seed": "7.5"}, "Seed: use a whole number.", "种子：请填整数。"),
        ({"humans": ["seer"], "seed": 1}, "can't have a chosen seed", "不能指定种子"),
        ({"humans": ["seer", "seer"]}, "want to be seer", "想当预言家"),
    ]:
        assert english in site.attempt("start", **launch)["error"]
        assert chinese in site.attempt("start", speaking="zh", **launch)["error"]
    assert len(site.store.games()) == stored


def test_games_at_once_are_limited(site, monkeypatch):
    monkeypatch.setattr(hosting, "MAX_GAMES", 2)
    games = [site.ask("start", speed=0.001)["id"] for _ in range(2)]
    assert "最多同时进行 2 局" in site.attempt("start", speaking="zh")["error"]
    assert site.store.games()[0].id == games[1]
    assert site.refusal("delete_game", game=games[0], confirmed=True) == "not_now"
    for game in games:
        site.control(game, "stop")
    site.played()


def test_off_loopback_why_a_game_stopped_is_not_told(serve, llm):
    llm.answer = error(404, "The model `gone` does not exist")
    site = serve(token="t0ken", model="gone", base_url=llm.url)
    game = site.ask("start")["id"]
    until(lambda: site.status(game) == "stopped")
    told = [site.ask("watch", game=game), site.ask("spans", game=game), site.ask("history")]
    assert told[0]["state"]["failed"]
    assert llm.url not in json.dumps(told)


def test_history_comes_a_page_at_a_time(site):
    setup = site.store.game(played := site.played()).setup
    for number in range(30):
        site.store.add_game(f"game{number}", setup)
    first, second = site.ask("history"), site.ask("history", page=1)
    assert (first["games"][0]["id"], len(first["games"]), first["more"]) == ("game29", 25, True)
    assert (second["games"][5]["id"], second["games"][5]["status"]) == (played, "finished")
    assert site.ask("history", page=9) == {"games": [], "more": False}


def test_a_game_in_another_process_is_pushed_too(site):
    game = site.store.game(site.played())
    with Store(site.store.folder) as other, site.stream("history") as pushed:
        assert next(pushed)["games"][0]["id"] == game.id
        other.add_game("outside", game.setup)
        assert next(pushed)["games"][0]["id"] == "outside"


def test_the_gradio_client_example_runs_with_the_token_alone(serve, capsys):
    site = serve(token="t0ken")
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/gradio_follow.py"))["main"]
    with pytest.raises(AppError, match="access token"):
        example(site.url)
    example(site.url, "t0ken")
    (game,) = site.store.games()
    public = [row.text for row in site.store.events(game.id) if row.event.public]
    *events, ending, counts = capsys.readouterr().out.splitlines()
    assert (events, ending) == (public, f"Game {game.id} is finished.")
    assert f"'chat': {site.store.summary(game.id).model_calls}," in counts
    listed = site.http.get("/gradio_api/info").json()["named_endpoints"]
    public = {name for name, each in listed.items() if each["api_visibility"] == "public"}
    assert public == {"/start", "/follow", "/trace"}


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
    assert site_texts("en").entries.keys() == site_texts("zh").entries.keys()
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
        game = first.ask("start", seed=3, speed=4)["id"]
        until(lambda: first.ask("watch", game=game, after=20)["lines"])
        shown = first.ask("watch", game=game)["lines"]
    site = serve()
    assert site.status(game) == "stopped"
    site.control(game, "resume", speed=0)
    assert site.ask("watch", game=site.finish(game))["lines"][: len(shown)] == shown


def test_the_export_needs_neither_gradio_nor_the_sdk():
    code = (
        "import sys, wolfagents_ui.dashboard.export; print({'gradio', 'agents'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
