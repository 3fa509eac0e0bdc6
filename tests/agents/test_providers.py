"""What each provider wants."""

import json

import pytest
from mock_llm import Raw, call, error, move, reply, valid
from tables import Village

from wolfagents import EndpointError


@pytest.mark.parametrize(
    ("parameter", "refusal"),
    [
        (
            "tool_choice",
            error(400, "tool_choice does not support being set to required in thinking mode"),
        ),
        (
            "tool_choice",
            error(404, "No endpoints found that support the provided 'tool_choice' value"),
        ),
        ("temperature", error(400, "Unsupported value: 'temperature' does not support 0.9")),
        ("max_tokens", error(400, "Unknown parameter: max_tokens")),
        ("stream_options", error(422, "Extra inputs are not permitted: stream_options")),
    ],
)
def test_a_refused_parameter_is_dropped_once_and_costs_no_attempt(turn, llm, parameter, refusal):
    llm.answer = lambda request: refusal if parameter in request else valid(request)
    played = turn(times=2)
    assert [parameter in request for request in llm.requests] == [True, False, False]
    assert (played.saves, played.attribute("wolfagents.adapted")) == ([], [f"dropped {parameter}"])


def test_the_cap_on_a_reply_is_kept_under_the_name_that_the_endpoint_wants(turn, llm):
    refusal = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead")
    llm.answer = lambda request: refusal if "max_tokens" in request else valid(request)
    assert turn(times=2).saves == []
    assert [r.get("max_completion_tokens") for r in llm.requests] == [None, 500, 500]
    turn(extra_body={"max_completion_tokens": 9})
    assert (llm.requests[-1]["max_completion_tokens"], "max_tokens" in llm.requests[-1]) == (
        9,
        False,
    )


@pytest.mark.parametrize(
    "said",
    [
        "you requested 5096 tokens (1000 in the messages, 4096 in the completion)",
        "you requested 4096 output tokens and your prompt contains at least 1000 input tokens",
        "'max_tokens' or 'max_completion_tokens' is too large",
    ],
)
def test_a_cap_that_overflows_the_context_is_lowered_and_the_prompt_kept(turn, llm, said):
    refusal = error(400, f"This model's maximum context length is 3000 tokens. However, {said}")
    llm.answer = lambda request: refusal if request["max_tokens"] > 2000 else valid(request)
    assert turn(table=after_talk(), max_tokens=4096, times=2).saves == []
    assert [request["max_tokens"] for request in llm.requests] == [4096, 2048, 1024, 1024]
    assert llm.requests[0]["messages"] == llm.requests[-1]["messages"]


@pytest.mark.parametrize(
    "throttle",
    [
        error(429, "You exceeded your current quota. Please retry in 0.01s."),
        error(429, "You exceeded your current quota", Retry_After="0"),
        error(429, "You exceeded your current quota, see error-code#token-limit"),
    ],
)
def test_a_limit_per_minute_is_not_an_empty_account(turn, throttle):
    assert turn(throttle).saves == [("rate_limited", "retried")]


def test_a_lasting_rate_limit_is_named_though_the_turns_ran_out_of_time(turn, llm):
    llm.answer = error(429, "slow down", Retry_After="600")
    with pytest.raises(EndpointError, match=r"429: slow down.*providers\.custom\.concurrency"):
        turn(timeout=0.2, times=3)


def test_a_corrected_key_needs_no_restart(turn, llm, monkeypatch):
    for key in ("sk-mistyped", "sk-corrected"):
        monkeypatch.setenv("DEEPSEEK_API_KEY", key)
        turn(model="deepseek/chat")
        assert llm.headers[-1]["Authorization"] == f"Bearer {key}"


def test_qwen3_behind_a_plain_url_is_told_not_to_think(turn, llm):
    refusal = error(400, "parameter.enable_thinking must be set to false for non-streaming calls")
    llm.answer = lambda r: valid(r) if r.get("enable_thinking") is False else refusal
    assert turn().decision.source == "model"


def test_an_endpoint_that_always_blames_a_parameter_cannot_loop(turn, llm):
    llm.answer = error(400, "enable_thinking, temperature and tool_choice are all wrong")
    assert turn().saves == [("refused", "fallback")]
    assert len(llm.requests) <= 6


@pytest.mark.parametrize(
    ("model", "key", "sent"),
    [
        (
            "dashscope/qwen-plus",
            "DASHSCOPE_API_KEY",
            {"model": "qwen-plus", "enable_thinking": False},
        ),
        ("deepseek/deepseek-chat", "DEEPSEEK_API_KEY", {"thinking": {"type": "disabled"}}),
        ("openrouter/qwen/qwen3", "OPENROUTER_API_KEY", {"model": "qwen/qwen3"}),
        ("openai/gpt-4.1", "OPENAI_API_KEY", {"temperature": 0.9, "tool_choice": "required"}),
        ("ollama/qwen3:8b", "OLLAMA_API_KEY", {"model": "qwen3:8b"}),
    ],
)
def test_each_provider_gets_its_key_and_defaults(turn, llm, tmp_path, model, key, sent):
    (tmp_path / ".env").write_bytes(f'\ufeff{key}="sk-from-dotenv"\r\n'.encode())
    turn(model=model)
    assert llm.headers[0]["Authorization"] == "Bearer sk-from-dotenv"
    assert sent.items() <= llm.requests[0].items()


def test_a_providers_key_never_goes_to_a_base_url(turn, llm, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-for-you")
    turn()
    assert "Authorization" not in llm.headers[0]


def test_a_model_that_takes_tools_only_on_the_responses_api(turn, llm):
    def responded(target):
        item = {"type": "function_call", "call_id": target, "name": "vote"}
        output = [{"type": "reasoning"}, item | {"arguments": json.dumps(move(target=target))}]
        return Raw(200, {"output": output, "usage": {"input_tokens": 5}})

    refusal = error(
        404, "This model is only supported in v1/responses and not in v1/chat/completions."
    )
    played = turn(refusal, responded("P5"), responded("P3"))
    assert llm.paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    assert [item.get("type") for item in llm.requests[2]["input"][-2:]] == [
        "function_call",
        "function_call_output",
    ]
    assert (played.decision.move.target, played.attribute("gen_ai.usage.input_tokens")) == (
        "P3",
        [5, 5],
    )


def after_talk():
    table = Village().night("P5", heal=True)
    while table.asks[0].prompt == "speak":
        table.answer(lambda ask: {"text": f"Passage of {ask.seat}."})
    return table


@pytest.mark.parametrize(
    ("refusal", "cause", "kept"),
    [
        (Raw(400, {"error": {"code": "data_inspection_failed"}}), "moderated", 0),
        (error(400, "This model's maximum context length is 4096 tokens"), "too_long", 4),
    ],
)
def test_a_refused_prompt_is_shortened_for_good_and_keeps_the_facts(
    turn, llm, refusal, cause, kept
):
    llm.answer = lambda request: refusal if "Passage of P2" in str(request) else valid(request)
    played = turn(table=after_talk(), times=2)
    assert len(llm.requests) == 3
    assert played.attribute("wolfagents.cause") == [cause]
    prompt = str(llm.requests[-1]["messages"])
    assert prompt.count("Passage of") == kept
    assert "The werewolves are P1, P2." in prompt


def test_a_setting_for_privacy_is_never_dropped(turn, llm):
    private = {"provider": {"data_collection": "deny"}, "store": False}
    llm.answer = error(400, "Provider returned error: the store is closed")
    assert turn(extra_body=private).saves == [("refused", "fallback")]
    assert all(private.items() <= request.items() for request in llm.requests)


@pytest.mark.parametrize("said", ["must be at most 2,048", "should be in the range [1, 2048]"])
def test_a_cap_is_brought_into_range(turn, llm, said):
    assert turn(error(400, f"max_tokens {said}"), max_tokens=4096).saves == []
    assert llm.requests[-1]["max_tokens"] == 2048


@pytest.mark.parametrize(
    ("provider", "answer"),
    [
        ({"extra_body": {"max_tokens": 300}}, reply(finish="length")),
        ({"max_tokens_name": "max_new_tokens"}, error(400, "Unknown: max_new_tokens")),
        (
            {"extra_body": {"max_tokens": 9}},
            error(400, "Use max_completion_tokens, or no max_tokens"),
        ),
    ],
)
def test_an_adaptation_that_changes_nothing_is_not_repeated(turn, llm, provider, answer):
    llm.answer = answer
    assert turn(providers={"custom": provider}, max_tokens=None).decision.source == "fallback"
    assert len(llm.requests) <= 4


def test_a_placeholder_key_garbles_no_reply(turn, monkeypatch):
    monkeypatch.setenv("WOLFAGENTS_API_KEY", "anything")
    said = reply(call("vote", move(target="P3", reasoning="I will try anything")))
    assert turn(said).decision.reasoning == "I will try anything"


def test_a_reply_is_read_as_the_api_that_was_called(turn, short_pauses):
    chat = reply(call("vote", move(target="P3")))
    assert turn(Raw(200, chat.body | {"output": []})).decision.move.target == "P3"
    played = turn(error(404, "Use v1/responses"), *[chat] * 4)
    assert played.saves[-1] == ("broken_reply", "fallback")
