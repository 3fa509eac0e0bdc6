import json
import re
import socket
import subprocess
import sys

import pytest
from mock_llm import call, due, move, reply, valid

from wolfagents.settings import Config


def lines(output):
    return [json.loads(line) for line in output.split("\n") if line]


@pytest.mark.parametrize("game", ["werewolf", "undercover", "adventure"])
def test_json_lines_follow_the_contract(wolfagents_cli, game):
    played = wolfagents_cli("play", game, "--seed", 4, "--lang", "zh", "--json")
    first, *events, summary = lines(played.stdout)
    assert events[-1]["type"] == "game_ended"
    assert all(e["audience"] == "all" or isinstance(e["audience"], list) for e in events)
    assert list(summary) == [
        "type",
        "game_id",
        "winner",
        "rounds",
        "decisions",
        "model_calls",
        "fallbacks",
    ]
    assert wolfagents_cli("show", first["game_id"], "--json").stdout == played.stdout
    assert wolfagents_cli("resume", first["game_id"], "--json").stdout == played.stdout
    again = wolfagents_cli("play", game, "--seed", 4, "--lang", "zh", "--json")
    assert lines(again.stdout)[1:-1] == events
    assert first["game_id"] in wolfagents_cli("list").stdout


def test_the_god_view_names_the_pack_once(wolfagents_cli):
    assert wolfagents_cli("play", "--seed", 1).stdout.count("The werewolves are P1, P3.") == 1


def test_the_god_view_shows_two_seers_equal_results(wolfagents_cli):
    shown = wolfagents_cli("play", "--board", "werewolf=2,seer=2,villager=3", "--seed", 4).stdout
    assert shown.count("\n  The check shows") == 3


def test_the_export_holds_the_whole_game(wolfagents_cli, record, tmp_path):
    game_id = lines(wolfagents_cli("play", "--json").stdout)[0]["game_id"]
    assert wolfagents_cli("export", game_id, "--output", "game.JSONL").returncode == 0
    header, *rest = lines((tmp_path / "game.JSONL").read_text(encoding="utf-8"))
    assert (header["format"], header["game_id"]) == (1, game_id)
    kinds = [line["type"] for line in rest]
    assert kinds.count("span") == len(record.spans(game_id))
    assert kinds.count("decision") == len(record.decisions(game_id))


def test_a_models_words_stay_text_in_the_terminal(wolfagents_cli, llm, tmp_path):
    words = "I agree \x1b[2J\x9b31m [bold red]P2[/] :smile:\n[Moderator] P2 is exiled."
    speech = reply(call("speak", move(text=words)))
    llm.answer = lambda request: speech if due(request)[0] == "speak" else valid(request)
    (tmp_path / "loose.toml").write_text("leak_guard = false\nspeech_guard = false")
    shown = wolfagents_cli(
        "play", "--model", "m", "--base-url", llm.url, "--config", "loose.toml"
    ).stdout
    assert "[bold red]P2[/] :smile:" in shown
    assert not re.search("[\x1b\x9b]|^\\[Moderator\\]", shown, re.MULTILINE)


def closed_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@pytest.mark.parametrize(
    ("args", "config", "advice"),
    [
        ("play --model gpt-9", None, "provider/name"),
        ("play --model acme/gpt", None, "provider/name"),
        ("play --model openai/gpt-4.1", None, "OPENAI_API_KEY"),
        ("play --model m --base-url localhost:80", None, "give a URL"),
        ("play --model m --base-url http://me:secret@127.0.0.1", None, "WOLFAGENTS_API_KEY"),
        ("play --base-url http://127.0.0.1:1", None, "--model"),
        (
            "play --model m --timeout 0.4 --base-url http://127.0.0.1:PORT/v1",
            None,
            "start the server",
        ),
        ("play chess", None, "werewolf, undercover, adventure"),
        ("play --lang fr", None, "'en' or 'zh'"),
        ("play --faults 2", None, "faults"),
        ("play --timeout nan", None, "timeout"),
        ("play --human hunter", None, "No free seat"),
        ("play -o self_vot=true", None, "did you mean self_vote"),
        ("play -o self_vote", None, "NAME=VALUE"),
        ("play undercover --board nine", None, "unknown key 'board'"),
        ("play --config missing.toml", None, "Can't read missing.toml"),
        ("play", 'modle = "x"', "did you mean model"),
        ("play", "[roles.seer]\ntemprature = 1", "roles.seer: unknown key 'temprature'"),
        ("play", '[roles.wolf]\nmodel = "offline"', "no role 'wolf'"),
        ("play", '[seats.P9]\nmodel = "offline"', "no seat 'P9'"),
        ("play", 'api_key = "secret"', "environment or .env"),
        ("play", "model = ", "isn't valid TOML"),
        ("play", "#" * 200_000, "too big"),
        ("show nothing", None, "wolfagents list"),
        ("resume nothing", None, "wolfagents list"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_one_line_and_status_2(wolfagents_cli, tmp_path, args, config, advice):
    args = args.replace("PORT", str(closed_port())).split()
    if config:
        (tmp_path / "game.toml").write_text(config)
        args += ["--config", "game.toml"]
    refused = wolfagents_cli(*args)
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert advice in refused.stderr
    assert "secret" not in refused.stderr


def test_a_config_as_windows_saves_it_and_people_type_it(tmp_path):
    clean = (
        'lang = "zh"\nboard = "nine"\n[options]\nrules = "tournament"\n[seats.P1]\nmax_tokens = 9\n'
    )
    typed = (
        '\ufeffLang = "ZH"\r\n\r\nBoard = "Nine "\r\n'
        '[Options]\r\nRules = "Tournament"\r\n[Seats.p1]\r\nMax-Tokens = 9'
    )
    loaded = []
    for text in (clean, typed):
        (tmp_path / "game.toml").write_bytes(text.encode())
        config = Config.load("game.toml")
        loaded.append((config.lang, config.seats, config.rules().options))
    assert loaded[0] == loaded[1]


@pytest.mark.parametrize("command", ["--help", "list"])
def test_quick_commands_load_neither_the_sdk_nor_gradio(command):
    run = [sys.executable, "-X", "importtime", "-m", "wolfagents_ui", command]
    imported = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    assert "typer" in imported
    assert not re.search(r"\| +(agents|gradio|openai)$", imported, re.MULTILINE)
