"""A key and a prompt go only where the user sent them."""

import os
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mock_llm import MockLLM, call, due, error, reply, valid

import wolfagents
from wolfagents import ConfigError
from wolfagents.match.seating import create, set_up
from wolfagents.settings import Config, destination
from wolfagents_ui.dashboard.launch import Launch, Launcher

A, B = "http://127.0.0.1:1/a", "http://127.0.0.1:2/b"
SHORT = {"seed": 3, "options": {"round_limit": 1}}
ROUTES = st.fixed_dictionaries(
    {},
    optional={
        "model": st.sampled_from(["offline", "plain", "other", "named", "openai/x", "deepseek/y"]),
        "base_url": st.sampled_from([A, B]),
    },
)
KEYS = ("WOLFAGENTS_API_KEY", "OPENAI_API_KEY", "DEEPSEEK_API_KEY", "KEY_A", "KEY_B")


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(ROUTES, st.booleans()), min_size=5, max_size=5))
def test_each_key_reaches_one_server_and_each_model_its_own(layers):
    for route, names_its_key in layers:
        if names_its_key and "base_url" in route:
            route["api_key_env"] = {A: "KEY_A", B: "KEY_B"}[route["base_url"]]
    top, role, seat, judge, agent = (route for route, _ in layers)
    below = {"roles": {"seer": role}, "seats": {"P5": seat}, "judge": judge or None}
    with patch.dict(os.environ, {name: name for name in KEYS}):
        try:
            setup = set_up(Config.load(seed=3, agents={"named": agent}, **top, **below))
        except ConfigError:
            return
        reached = [destination(setup.config, route) for route in setup.routes]
        sent = {(to.key(), to.base_url) for to in reached if to.key()}
    assert len(sent) == len(dict(sent))
    homes = {"KEY_A": A, "KEY_B": B, "OPENAI_API_KEY": "api.openai", "DEEPSEEK_API_KEY": "deepseek"}
    assert all(homes[key] in url if key in homes else url in (A, B) for key, url in sent)
    if "/" in seat.get("model", "") and "base_url" not in seat:
        assert destination(setup.config, setup.seats["P5"].route).base_url not in (A, B)


def keys_at(server):
    return {headers.get("Authorization") for headers in server.headers}


def test_the_default_key_is_never_guessed_between_two_servers(llm, monkeypatch):
    monkeypatch.setenv("WOLFAGENTS_API_KEY", "sk-for-one")
    with MockLLM() as other:
        seat = {"model": "n", "base_url": other.url}
        with pytest.raises(ConfigError, match="api_key_env"):
            wolfagents.play(model="m", base_url=llm.url, seats={"P3": seat})
        seat["api_key_env"] = "WOLFAGENTS_API_KEY"
        wolfagents.play(model="m", base_url=llm.url, seats={"P3": seat}, **SHORT)
        assert (keys_at(llm), keys_at(other)) == ({None}, {"Bearer sk-for-one"})


def loaded(text, **flags):
    Path("c.toml").write_text(text, encoding="utf-8")
    return Config.load("c.toml", **flags)


def test_a_hosted_model_over_a_file_takes_neither_its_url_nor_its_key(monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-anything")
    setup = set_up(loaded(f"base_url = '{A}'\napi_key_env = 'KEY_A'", model="deepseek/x"))
    to = destination(setup.config, setup.routes[0])
    assert (to.base_url, to.key_variable) == ("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY")
    assert (
        loaded(f"model = 'm'\nbase_url = '{A}'\napi_key_env = 'KEY_A'", base_url=B).api_key_env
        is None
    )


def test_a_tournament_sends_a_hosted_entrant_home_and_keeps_its_gateway(
    llm, wolfagents_cli, monkeypatch
):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-anything")
    Path("c.toml").write_text(
        f"base_url = '{llm.url}/local'\nproviders.deepseek.base_url = '{llm.url}/gate'"
    )
    line = "tournament --games 1 --model deepseek/x --model m --config c.toml -o round_limit=1"
    tournament_id = wolfagents_cli(*line.split()).stderr.split()[1].rstrip(".")
    Path("c.toml").write_text("providers.deepseek.concurrency = 2")
    line = f"tournament --resume {tournament_id} --games 2 --config c.toml"
    assert wolfagents_cli(*line.split()).returncode == 0
    sent = {
        (r["model"], path.split("/")[2]) for r, path in zip(llm.requests, llm.paths, strict=True)
    }
    assert sent == {("x", "gate"), ("m", "local")}


def test_a_resume_moves_the_failed_server_with_its_judge_and_no_other(llm, wolfagents_cli, record):
    def answer(request):
        judging = request["model"] == "judge"
        return reply(call("verdict", {"leak": False})) if judging else valid(request)

    with MockLLM() as healthy, MockLLM() as new:
        llm.answer = lambda r: error(404, "gone") if due(r)[0] == "speak" else valid(r)
        new.answer = answer
        routes = {"judge": {"model": "judge", "base_url": llm.url}}
        routes["roles"] = {"werewolf": {"model": "wolf", "base_url": llm.url}}
        with pytest.raises(wolfagents.EndpointError) as stopped:
            wolfagents.play(model="m", base_url=healthy.url, **routes, **SHORT)
        llm.requests.clear()
        assert (
            wolfagents_cli("resume", stopped.value.game_id, "--base-url", new.url).returncode == 0
        )
        assert {request["model"] for request in new.requests} == {"wolf", "judge"}
    assert llm.requests == []


def test_the_judge_stays_on_its_server_whichever_model_the_page_picks():
    roles = {"seer": {"model": "n", "base_url": B}}
    launcher = Launcher(Config.load(model="m", base_url=A, roles=roles, judge={"model": "j"}))
    assert set_up(launcher.settings(Launch(model="n"))).judge.base_url == A


@pytest.mark.parametrize(
    ("variable", "value", "model", "url"),
    [
        ("OPENAI_BASE_URL", "http://127.0.0.1:9/gate/", "openai/x", "http://127.0.0.1:9/gate"),
        ("OLLAMA_HOST", "0.0.0.0", "ollama/x", "http://127.0.0.1:11434/v1"),
        ("OLLAMA_HOST", "localhost:9", "ollama/x", "http://localhost:9/v1"),
        ("OLLAMA_HOST", "http://[::1]:9/", "ollama/x", "http://[::1]:9/v1"),
        ("AZURE_OPENAI_ENDPOINT", "https://localhost/", "azure/x", "https://localhost/openai/v1"),
    ],
)
def test_a_url_from_the_environment_stays_with_the_game(monkeypatch, variable, value, model, url):
    for name in ("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY"):
        monkeypatch.setenv(name, "sk-anything")
    monkeypatch.setenv(variable, value)
    setup = set_up(Config.load(model=model))
    monkeypatch.delenv(variable)
    assert destination(setup.config, setup.routes[0]).base_url == url


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("extra_body.api_key = 'sk-hidden'", "environment or .env"),
        ("roles.seer.extra_body.headers.Authorization = 'sk-hidden'", "environment or .env"),
        ("providers.openai.extra_body.x = [{ apiKey = 'sk-hidden' }]", "environment or .env"),
        ("model = 'openai/x'\napi_key_env = 'sk-hidden'", "not the key"),
        (f"model = 'm'\nbase_url = '{A}?key=sk-hidden'", "query"),
        ("[seats.p3]\ntemperature = 1\n[seats.P3]\ntemperature = 0", "'P3' is there twice"),
        ("[roles.Seer]\n[roles.seer]", "'seer' is there twice"),
        ("seats.P1.api_key_env = 'KEY_A'", "beside it"),
        ("max-tokens = 1\nmax_tokens = 2", "is there twice"),
        ("providers.deepsek.concurrency = 1", "did you mean deepseek"),
    ],
)
def test_settings_that_would_store_a_key_or_lose_a_value_are_refused(text, said):
    with pytest.raises(ConfigError, match=said) as refused:
        loaded(text)
    assert "sk-hidden" not in str(refused.value)


def test_a_flags_board_wins_however_each_is_written():
    for text in ("board = 'nine'", "options.Board = 'nine'"):
        for flags in ({"board": "twelve"}, {"options": {"board": "twelve"}}):
            assert loaded(text, **flags).rules().options.board == "twelve"


def test_an_unreadable_env_file_stops_only_a_game_that_needs_it(llm):
    Path(".env").write_bytes("A=1".encode("utf-16"))
    assert wolfagents.play(model="m", base_url=llm.url, **SHORT).winner
    with pytest.raises(ConfigError, match=r"Can't read \.env"):
        wolfagents.play(model="openai/x")


def test_a_route_has_its_own_timeout():
    setup = set_up(Config.load(seed=3, timeout=7, roles={"seer": {"timeout": 99}}))
    assert (setup.seats["P5"].route.timeout, setup.seats["P1"].route.timeout) == (99, 7)


def test_a_flag_does_not_free_the_default_key_for_another_server(monkeypatch):
    for name in KEYS:
        monkeypatch.setenv(name, name)
    top = f"model = 'm'\nbase_url = '{A}'\napi_key_env = 'WOLFAGENTS_API_KEY'"
    setup = set_up(loaded(f"{top}\n[seats.P1]\nbase_url = '{B}'", model="openai/x"))
    assert destination(setup.config, setup.seats["P1"].route).key() is None


def test_a_resume_never_moves_a_server_that_did_not_fail(record, wolfagents_cli, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-anything")
    config = Config.load(model="deepseek/x", seats={"P1": {"model": "m", "base_url": A}})
    game_id = create(record, config)
    record.update_game(game_id, failed_server="https://api.deepseek.com/v1")
    assert "add --model" in wolfagents_cli("resume", game_id, "--base-url", B).stderr
    assert record.game(game_id).setup.seats["P1"].route.base_url == A
