"""Replies that real servers send."""

import json

import pytest
from mock_llm import DROP, Raw, call, error, move, reply

from wolfagents import EndpointError

ARGS = move(target="P3")
VOTE = {"name": "vote", "arguments": ARGS}
GOOD = reply(call("vote", ARGS))

WHOLE = {
    "tagged": reply(content=f"Fine. <tool_call>{json.dumps(VOTE)}</tool_call>"),
    "tagged list": reply(content=f"<tool_call>[{json.dumps(VOTE)}]</tool_call>"),
    "unclosed tag": reply(content=f"<think>Hm.</think><tool_call>{json.dumps(VOTE)}"),
    "bare": reply(content=json.dumps({"name": "vote", "parameters": ARGS})),
    "fenced call": reply(content=f"```json\n{json.dumps(VOTE)}\n```"),
    "python": reply(content='vote(reasoning="It\'s P3.", confidence=0.8, target=P3)'),
    "name, then JSON": reply(content=f"vote {json.dumps(ARGS)}"),
    "JSON in brackets": reply(content=f"<tool_call>\nvote({json.dumps(ARGS)})\n</tool_call>"),
    "under a heading": reply(content=f"Tool call\n\nvote({json.dumps(ARGS)})"),
    "mismatched tags": reply(content=f"[tool_call]{json.dumps(VOTE)}</tool_call>"),
    "in a sentence": reply(content=f"Here is my vote: {json.dumps(VOTE)} I hope it helps."),
    "bare quotes": reply(
        call("vote", '{"reasoning": "P3 said "no", then "yes"", "confidence": 0.8, "target": "P3"}')
    ),
    "two in a row": reply(content=f"{json.dumps(VOTE)}, {json.dumps(VOTE)}"),
    "no reasoning": reply(call("vote", {"target": "P3", "confidence": 0.8})),
    "python list": reply(content='[vote(reasoning="", confidence=0.8, target="P3")]'),
    "fenced arguments": reply(call("vote", f"```json\n{json.dumps(ARGS)}\n```")),
    "encoded twice": reply(call("vote", json.dumps(json.dumps(ARGS)))),
    "an object": reply({"id": "a", "type": "function", "function": VOTE}),
    "null id": reply(call("vote", ARGS, id=None)),
    "no type": reply({"id": "a", "function": call("vote", ARGS)["function"]}),
    "same id": reply(call("update_belief", {"suspicion": {}}, id="a"), call("vote", ARGS, id="a")),
    "twice": reply(call("vote", ARGS), call("vote", move(target="P4"))),
    "bad then good": reply(call("vote", move(target="P5")), call("vote", ARGS)),
    "invented too": reply(call("peek", {}), call("vote", ARGS)),
    "player 3": reply(call("vote", move(target="Player 3"))),
    "3号": reply(call("vote", move(target="3号"))),
    "三号": reply(call("vote", move(target="三号玩家"))),
    "number": reply(call("vote", move(target=3))),
    "percent": reply(call("vote", move(target="p3", confidence="80%"))),
    "whole at the limit": reply(call("vote", ARGS), finish="length"),
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_reply_with_the_whole_move_costs_no_second_call(turn, name):
    made = turn(WHOLE[name]).decision
    assert (made.move.target, made.confidence, made.model_calls) == ("P3", 0.8, 1)


def test_none_as_text_is_an_abstention(turn):
    made = turn(reply(call("vote", move(target="None")))).decision
    assert (made.move.target, made.source) == (None, "model")


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        (reply(content="I will wait and see about P3."), "no_call"),
        (reply(content=""), "no_call"),
        (reply(content=json.dumps(ARGS)), "no_call"),
        (reply(call("peek", ARGS)), "unknown_tool"),
        (reply(call("vote", '{"reasoning": "x", "confidence": 1, "target": "P3')), "malformed"),
        (
            reply(call("vote", '{"reasoning": "\\ud800", "confidence": 1, "target": "P3"}')),
            "malformed",
        ),
        (reply(call("vote", "[1]")), "malformed"),
        (reply(call("vote", '{"a": ' + "[" * 600 + "]" * 600 + "}")), "malformed"),
        (reply(content='vote(reasoning="", confidence=1, target="P3'), "no_call"),
        (reply(content='I might vote(reasoning="", confidence=1, target=P3)'), "no_call"),
        (reply(content=f"I might vote {json.dumps(ARGS)}"), "no_call"),
        (reply(content=f"vote {json.dumps(ARGS)} or {{}}"), "no_call"),
        (
            reply(content=f"Either {json.dumps(VOTE)} or vote({json.dumps(move(target='P2'))})."),
            "no_call",
        ),
        (reply(content=f"First {json.dumps(VOTE)}, but rather {json.dumps(VOTE)[:-4]}"), "no_call"),
        (
            reply(call("vote", '{"target": "P3", "confidence": 1, "reasoning": "He said "no" and')),
            "malformed",
        ),
        (
            reply(
                call("vote", '{"target": "P3", "confidence": 1, "text": "Hi" "reasoning": "I lie"}')
            ),
            "malformed",
        ),
    ],
)
def test_a_move_is_never_guessed(turn, llm, first, cause):
    played = turn(first, reply(call("vote", move(target="P4"))))
    assert (played.decision.move.target, played.saves) == ("P4", [(cause, "asked_again")])
    again = llm.requests[1]["messages"]
    assert again[-1]["content"].endswith("\nCall vote. Choices: P2, P3, P4, P6")
    for sent in again[-2].get("tool_calls", []):
        assert isinstance(json.loads(sent["function"]["arguments"]), dict)


def test_good_ids_are_kept_and_reasoning_goes_back_within_the_turn(turn, llm):
    signed = call(
        "vote", move(target="P5"), id="abc", extra_content={"google": {"thought_signature": "s"}}
    )
    played = turn(
        reply(signed, reasoning_content="Let me see."), reply(call("vote", ARGS, id="abc"))
    )
    echoed, result = llm.requests[1]["messages"][-2:]
    assert echoed["reasoning_content"] == played.decision.thinking == "Let me see."
    assert echoed["tool_calls"][0]["extra_content"] == signed["extra_content"]
    assert result["tool_call_id"] == "abc"
    assert len(set(played.attribute("gen_ai.tool.call.id"))) == 2


def test_usage_is_unknown_unless_given(turn):
    assert turn(GOOD).attribute("gen_ai.usage.input_tokens") == []
    for cached in ({"prompt_cache_hit_tokens": 7}, {"prompt_tokens_details": {"cached_tokens": 7}}):
        played = turn(reply(call("vote", ARGS), usage={"prompt_tokens": 9, **cached}))
        assert played.attribute("gen_ai.usage.cache_read.input_tokens") == [7]


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (Raw(200, {"choices": []}), "broken_reply"),
        (Raw(200, {"choices": None}), "broken_reply"),
        (Raw(200, {"error": {"message": "upstream"}}), "broken_reply"),
        (Raw(200, "<html>Bad gateway</html>"), "broken_reply"),
        (error(503, "overloaded"), "server_error"),
        (error(429, "slow down", Retry_After="0"), "rate_limited"),
        (DROP, "connection"),
    ],
)
def test_quick_failures_get_four_tries(turn, failure, cause, monkeypatch):
    monkeypatch.setattr("wolfagents.models.provider.FIRST_PAUSE", 0.001)
    played = turn(failure, failure, failure, GOOD)
    assert (played.decision.source, played.saves) == ("model", [(cause, "retried")] * 3)
    played = turn(*[failure] * 4, GOOD)
    assert (played.decision.source, played.saves[-1]) == ("fallback", (cause, "fallback"))


def test_retry_after_is_honoured(turn):
    first, second = (
        s for s in turn(error(429, "wait", Retry_After="0.7"), GOOD).spans if "chat" in s.name
    )
    assert second.start_ns - first.end_ns >= 0.69e9


@pytest.mark.parametrize("finish", ["length", "content_filter"])
def test_a_cut_reply_is_retried_once(turn, finish):
    cut = reply(call("vote", '{"target": "P'), finish=finish, usage={"completion_tokens": 500})
    played = turn(cut, cut, GOOD)
    assert played.saves == [(finish, "retried"), (finish, "fallback")]
    assert played.attribute("gen_ai.usage.output_tokens") == [500, 500]


@pytest.mark.parametrize(
    ("refusal", "advice"),
    [
        (error(401, "bad key"), "set WOLFAGENTS_API_KEY"),
        (error(403, "forbidden"), "set WOLFAGENTS_API_KEY"),
        (error(404, "model 'm' not found"), "check the model's name"),
        (error(400, "Model Not Exist"), "check the model's name"),
        (error(402, "Insufficient Balance"), "add credit"),
        (Raw(429, {"error": {"code": "insufficient_quota"}}), "add credit"),
        (Raw(400, [{"error": {"message": "API key not valid"}}]), "API key not valid.*set WOLF"),
        (error(400, '"auto" tool choice requires --enable-auto-tool-choice'), "--tool-call-parser"),
        (error(400, "m does not support tools"), "can call tools"),
    ],
)
def test_a_refusal_that_will_not_pass_stops_at_once(turn, llm, refusal, advice):
    with pytest.raises(EndpointError, match=advice):
        turn(refusal)
    assert len(llm.requests) == 1
