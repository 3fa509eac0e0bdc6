import json
import socket
import time
from pathlib import Path

import pytest
from mock_llm import call, error, reply, valid


@pytest.fixture
def doctor(wolfagents_cli, llm):
    def run(*flags):
        done = wolfagents_cli("doctor", "--model", "m", "--base-url", llm.url, *flags)
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    return run


def calls_in(answer):
    return answer.body["choices"][0]["message"]["tool_calls"]


@pytest.mark.parametrize(("lang", "said"), [("en", "not an LLM"), ("zh", "不是大语言模型")])
def test_offline_is_fine_and_stores_nothing(wolfagents_cli, home, lang, said):
    done = wolfagents_cli("doctor", "--lang", lang)
    assert (done.returncode, home.exists()) == (0, False)
    assert said in done.stdout


def test_a_good_endpoint(doctor, llm, monkeypatch):
    def answer(request):
        usage = {"prompt_tokens": 900, "completion_tokens": 20, "prompt_cache_hit_tokens": 500}
        belief = call("update_belief", {"suspicion": {"P1": 0.5}})
        return reply(belief, *calls_in(valid(request)), usage=usage)

    llm.answer = answer
    monkeypatch.setenv("WOLFAGENTS_API_KEY", "sk-not-a-real-key")
    status, said = doctor()
    assert (status, len(llm.requests)) == (0, 4)
    for finding in ("was sent, and accepted", "All 4 moves", "same reply", "3600 tokens in"):
        assert finding in said
    assert "2000 input tokens came from its cache" in said
    assert not any(word in said for word in ("warn", "sk-not"))


def test_what_was_dropped_repaired_and_retried(doctor, llm):
    def in_text(request):
        function = calls_in(valid(request))[0]["function"]
        return reply(content=f"<tool_call>{json.dumps(function)}</tool_call>")

    llm.script = [
        error(400, "Unsupported parameter: temperature"),
        error(429, "slow down", Retry_After="0"),
        reply(call("vote", {"target": "P1"})),
    ]
    llm.answer = in_text
    status, said = doctor()
    assert status == 0
    for finding in ("dropped temperature", "Calls came as text", "rate limited (1)"):
        assert finding in said
    for finding in ("3 at the first try", "counts no tokens", "never called"):
        assert finding in said


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (reply(content="I will wait and see."), "Choose a model that can call tools"),
        (reply(call("vote", {"target": "P99"})), "Try a larger model"),
        (reply(content="Well, first", finish="length"), "Raise max_tokens"),
    ],
)
def test_a_model_that_makes_no_moves(doctor, llm, answer, advice):
    llm.answer = answer
    status, said = doctor()
    assert status == 1
    assert advice in said
    assert doctor("--lang", "zh")[0] == 1


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (error(401, "bad key"), "set WOLFAGENTS_API_KEY"),
        (error(404, "model m not found"), "check the model's name"),
        (error(503, "overloaded", Retry_After="0"), "check the server"),
    ],
)
def test_an_endpoint_that_cannot_be_used(doctor, llm, answer, advice):
    llm.answer = answer
    status, said = doctor()
    assert status == 2
    assert advice in said


def test_a_silent_server_costs_one_turn(doctor, llm):
    llm.answer = llm.hang
    status, said = doctor("--timeout", 0.1)
    assert status == 2
    assert len(llm.requests) <= 2
    assert "raise --timeout" in said


def test_nobody_listening(doctor):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        status, said = doctor("--base-url", url, "--timeout", 0.1)
    assert status == 2
    assert url in said


def test_a_call_close_to_the_timeout(doctor, llm):
    llm.script = [lambda request: time.sleep(1.05) or valid(request)]
    assert "use --timeout" in doctor("--timeout", 2)[1]


@pytest.mark.parametrize(("length", "short"), [(4096, True), (32768, False)])
def test_ollamas_context_length(wolfagents_cli, llm, monkeypatch, length, short):
    def loaded_models(handler):
        handler.send_response(200 if handler.path == "/api/ps" else 404)
        handler.end_headers()
        models = [{"name": "other", "context_length": 1}]
        models += [{"name": "qwen3:latest", "context_length": length}]
        handler.wfile.write(json.dumps({"models": models}).encode())

    monkeypatch.setattr(llm.RequestHandlerClass, "do_GET", loaded_models, raising=False)
    Path("c.toml").write_text(
        f'roles.seer.model = "ollama/qwen3"\nproviders.ollama.base_url = "{llm.url}"'
    )
    said = wolfagents_cli("doctor", "--config", "c.toml").stdout
    assert f"{length} tokens" in said
    assert ("OLLAMA_CONTEXT_LENGTH=8192" in said) == short
    assert said.count("This model can play.") == 2  # the other seats are offline
