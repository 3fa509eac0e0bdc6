"""One game against each provider's documented behaviour. These are mocks, not the services."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count, pairwise

import pytest
from mock_llm import Raw, call, due, error, reply, streamed, valid

import wolfagents
from wolfagents.settings import PROVIDERS

SIX_SEATS_ONE_DAY = {"seed": 3, "options": {"round_limit": 1}}


def the_call(request):
    function = valid(request).body["choices"][0]["message"]["tool_calls"][0]["function"]
    return function["name"], function["arguments"]


def as_stream(answer):
    return Raw(200, iter(streamed(answer)))


def roles(request):
    return [message["role"] for message in request["messages"]]


def openai(request, number):
    if "max_tokens" in request:
        return error(
            400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        )
    if "temperature" in request:
        return error(400, "Unsupported value: 'temperature' does not support 0.9 with this model.")
    assert request["store"] is False and request["prompt_cache_key"]
    return as_stream(valid(request))


def responses_only(request, number):
    if "messages" in request:
        return error(
            400, "Function tools with reasoning_effort are not supported. Use /v1/responses."
        )
    assert (request["reasoning"], request["store"]) == ({"effort": "low"}, False)
    assert "reasoning_effort" not in request and "stream_options" not in request
    last = request["input"][-1]
    name, arguments = the_call({"messages": [{"content": last.get("content") or last["output"]}]})
    output = [
        {"type": "function_call", "call_id": f"c{number}", "name": name, "arguments": arguments}
    ]
    events = [
        {"type": "response.created", "response": {"status": "in_progress", "output": []}},
        {"type": "response.function_call_arguments.delta", "delta": arguments},
        {"type": "response.completed", "response": {"status": "completed", "output": output}},
    ]
    return Raw(200, iter(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events))


def anthropic(request, number):
    if request["temperature"] > 1:
        return error(400, "temperature: range: 0..1")
    return as_stream(valid(request))


def gemini(request, number):
    if "null" in json.dumps(request["tools"]):
        return Raw(400, [{"error": {"code": 400, "message": "enum[6]: cannot be empty"}}])
    name, arguments = the_call(request)
    calls = [call("update_belief", {"suspicion": {"P1": 0.5}})] * (name == "vote")
    deltas = [{"tool_calls": [each]} for each in [*calls, call(name, arguments)]]  # with no index
    chunks = [{"choices": [{"delta": delta, "finish_reason": "stop"}]} for delta in deltas]
    return Raw(200, iter(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks))


def openrouter(request, number):
    first, *_, last = request["messages"]
    assert first["content"][0]["cache_control"] and last["content"][0]["cache_control"]
    if "tool_choice" in request:
        raw = {
            "error": {"message": "Thinking may not be enabled when tool_choice forces tool use."}
        }
        wrapped = {"message": "Provider returned error", "metadata": {"raw": json.dumps(raw)}}
        return Raw(400, {"error": wrapped})
    if number % 5 == 0:
        return reply(content="", finish="error")
    answer = valid({"messages": [number, {"content": last["content"][0]["text"]}]})
    return Raw(200, iter([": OPENROUTER PROCESSING\n\n", *streamed(answer)]))


def deepseek(request, number):
    assert request["thinking"] == {"type": "disabled"}
    return reply(finish="insufficient_system_resource") if number % 5 == 0 else valid(request)


def streams_only(request, number):
    if not request.get("stream"):
        return error(
            400, "This model only support stream mode, please enable the stream parameter."
        )
    return as_stream(valid(request))


def never_streams(request, number):
    return (
        error(400, "Streaming is not supported with tools")
        if "stream" in request
        else valid(request)
    )


def groq(request, number):
    if request["max_tokens"] > 2000:
        return error(
            413, "Request too large on tokens per minute (TPM): Limit 6000, Requested 7100"
        )
    if number % 5 == 0:
        said = "Failed to call a function. Tool choice is required. See 'failed_generation'."
        failed = {"message": said, "code": "tool_use_failed", "failed_generation": "Let me think."}
        return Raw(400, {"error": failed})
    assert request["tool_choice"] == "required"
    return valid(request)


def mistral(request, number):
    if {("tool", "user"), ("user", "user")} & set(pairwise(roles(request))):
        return error(400, "Unexpected role 'user' after role 'tool'")
    ids = [m["tool_call_id"] for m in request["messages"] if m["role"] == "tool"]
    assert all(re.fullmatch(r"[A-Za-z0-9]{9}", each) for each in ids)
    return reply(content="Tool call\n\n{}({})".format(*the_call(request)))


def moonshot(request, number):
    if request.get("tool_choice") == "required":
        return error(400, "tool_choice 'required' is incompatible with thinking enabled")
    return valid(request)


def zhipu(request, number):
    if "Shall we?" in str(request["messages"]):
        return Raw(400, {"error": {"code": "1301", "message": "系统检测到输入可能包含敏感内容"}})
    return valid(request)


def a_minute_of_429s(request, number):
    return error(429, "Requests rate limit exceeded") if number < 60 else valid(request)


def small_model(request, number):
    name, arguments = the_call(request)
    written = f'{{"name": "{name}", "arguments": {arguments}}}'
    shapes = ["[tool_call]{}</tool_call>", "I will do this now: {} That is my move."]
    return reply(content=shapes[number % 2].format(written))


def thinker(request, number):
    if request["max_tokens"] < 5000:
        return reply(reasoning_content="Hm. " * 50, finish="length")
    return valid(request)


@dataclass
class Case:
    model: str
    behaviour: Callable
    settings: dict = field(default_factory=dict)
    path: str = ""


CASES = [
    Case("openai/gpt-5.6", openai),
    Case("openai/gpt-5.6-pro", responses_only, {"extra_body": {"reasoning_effort": "low"}}),
    Case("anthropic/claude-haiku-5-5", anthropic, {"temperature": 1.5}),
    Case("gemini/gemini-2.5-pro", gemini),
    Case("azure/mine", streams_only, path="/deployments/mine?api-version=2024-10-21"),
    Case("openrouter/anthropic/claude-haiku-5.5", openrouter),
    Case("deepseek/deepseek-flash", deepseek),
    Case("dashscope/qwq-plus", streams_only),
    Case("dashscope-intl/qwen-plus", a_minute_of_429s),
    Case("groq/openai/gpt-oss-20b", groq),
    Case("mistral/mistral-small-latest", mistral),
    Case("moonshot/kimi-k3", moonshot),
    Case("zhipu/glm-5", zhipu),
    Case("ollama/smollm3", small_model),
    Case("lmstudio/qwen3", thinker),
    Case("mine/any", never_streams),
]


def test_every_provider_has_a_case():
    assert {case.model.partition("/")[0] for case in CASES} == PROVIDERS.keys() ^ {"custom", "mine"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.model)
def test_a_game_needs_no_fallback(case, llm, monkeypatch, short_pauses, record):
    name, numbers = case.model.partition("/")[0], count(1)
    provider = {"base_url": llm.url + case.path} | (
        {"api_key_env": "MINE"} if name == "mine" else {}
    )
    variable = provider.get("api_key_env") or PROVIDERS[name].api_key_env
    monkeypatch.setenv(variable, "sk-the-right-one")
    llm.answer = lambda request: case.behaviour(request, next(numbers))
    settings = SIX_SEATS_ONE_DAY | case.settings
    game = wolfagents.play(model=case.model, providers={name: provider}, **settings)

    assert (game.fallbacks, game.winner is not None) == (0, True)
    assert {headers["Authorization"] for headers in llm.headers} == {"Bearer sk-the-right-one"}
    saves = [save for row in record.decisions(game.game_id) for save in row.decision.interventions]
    assert any(save.mode == "illegal" for save in saves) == (case.behaviour is groq)
    if case.path:
        assert set(llm.paths) == {"/v1/deployments/mine/chat/completions?api-version=2024-10-21"}
        assert llm.headers[0]["api-key"] == "sk-the-right-one"


def coded(status, code, message):
    return Raw(status, {"error": {"code": code, "message": message}})


@pytest.mark.parametrize(
    ("refusal", "advice"),
    [
        (error(400, "Your credit balance is too low to access the Anthropic API."), "add credit"),
        (coded(429, "1113", "余额不足或无可用资源包"), "add credit"),
        (coded(403, "AllocationQuota.FreeTierOnly", "The free tier is exhausted"), "add credit"),
        (coded(200, 402, "This request requires more credits"), "add credit"),
        (error(400, "The supported API model names are deepseek-flash"), "check the model's name"),
        (coded(400, "model_decommissioned", "The model m has been decommissioned"), "model's name"),
        (coded(403, "unsupported_country_region_territory", "Not here"), "in this region"),
        (error(400, "User location is not supported for the API use."), "in this region"),
        (coded(401, "invalid_api_key", "Incorrect API key provided."), "one region only"),
    ],
)
def test_a_stop_gives_the_providers_reason_and_the_right_advice(turn, llm, refusal, advice):
    with pytest.raises(wolfagents.EndpointError, match=advice) as stopped:
        turn(refusal)
    assert refusal.body["error"]["message"] in str(stopped.value)
    assert len(llm.requests) == 1


def test_a_model_that_is_always_cut_off_stops_the_game_and_names_the_setting(llm):
    llm.answer = reply(reasoning_content="Hm.", finish="length")
    with pytest.raises(wolfagents.EndpointError, match="raise max_tokens"):
        wolfagents.play(seed=3, model="m", base_url=llm.url)
    assert {request["max_tokens"] for request in llm.requests} == {4096, 16384, 65536}


def test_what_a_server_taught_one_game_ends_with_it(llm, wolfagents_cli):
    overflow = error(400, "maximum context length is 3000 tokens, with 4096 in the completion")
    llm.script = [overflow]
    line = f"tournament --games 2 --concurrency 1 --model m --base-url {llm.url} --seed 1"
    assert wolfagents_cli(*line.split()).returncode == 0
    caps = [request["max_tokens"] for request in llm.requests]
    assert (2048 in caps, caps[-1]) == (True, 4096)


def test_a_potion_and_a_claim_may_be_false(llm):
    def answer(request):
        name, arguments = the_call(request)
        false = {"use_potion": {"potion": "false", "target": "P1"}, "speak": {"claim": False}}
        return reply(call(name, json.loads(arguments) | false.get(due(request)[0], {})))

    llm.answer = answer
    game = wolfagents.play(model="m", base_url=llm.url, **SIX_SEATS_ONE_DAY)
    assert game.model_calls == game.decisions
