"""Streams, exact bytes, slow servers and replies that are too big."""

import asyncio
import json
import threading
import time
from itertools import repeat

import pytest
from agents import Agent, RunConfig, Runner, function_tool
from mock_llm import Raw, call, error, move, reply, streamed, valid
from tables import Village
from test_replies import ARGS, GOOD, VOTE, WHOLE

import wolfagents
from wolfagents.models import POLICIES, CallContext, OfflineModel, remote
from wolfagents.servers import Deadline

TO_RESPONSES = error(404, "This model is only supported in v1/responses.")


@pytest.mark.parametrize("name", WHOLE)
def test_every_repair_also_holds_in_a_stream(turn, name):
    made = turn(Raw(200, iter(streamed(WHOLE[name])))).decision
    assert (made.move.target, made.confidence, made.model_calls) == ("P3", 0.8, 1)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_span_holds_the_bytes_on_the_wire(turn, llm, api, stream):
    reasoning = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm, 狼."}]}
    response = {"status": "completed", "output": [reasoning, {"type": "function_call", **VOTE}]}
    answer = reply(call("vote", ARGS), reasoning_content="Hm, 狼.")
    body = {
        ("chat", False): json.dumps(answer.body, indent=3),
        ("chat", True): "".join(streamed(answer)),
        ("responses", False): json.dumps(response, indent=3),
        ("responses", True): f"data: {json.dumps({'response': response})}\n\n",
    }[api, stream]
    played = turn(
        *[TO_RESPONSES] * (api == "responses"), Raw(200, body), extra_body={"stream": stream}
    )
    assert played.attribute("wolfagents.request") == [sent.decode() for sent in llm.bodies]
    assert played.attribute("wolfagents.reply")[-1] == body
    assert llm.requests[-1].get("stream", False) is stream
    assert (played.decision.move.target, played.decision.thinking) == ("P3", "Hm, 狼.")


def test_responses_reasoning_is_never_taken_for_the_reply(turn):
    thought = {"type": "reasoning_text", "text": f"<tool_call>{json.dumps(VOTE)}</tool_call>"}
    only_thinks = Raw(200, {"output": [{"type": "reasoning", "content": [thought]}]})
    votes = {"type": "function_call", "name": "vote", "arguments": move(target="P4")}
    played = turn(TO_RESPONSES, only_thinks, Raw(200, {"output": [votes]}))
    assert (played.decision.move.target, played.saves) == ("P4", [("no_call", "asked_again")])


def test_thinking_and_cache_writes_are_counted_also_when_a_reply_is_incomplete(turn):
    usage = {
        "input_tokens": 90,
        "output_tokens": 500,
        "input_tokens_details": {"cache_write_tokens": 80},
        "output_tokens_details": {"reasoning_tokens": 500},
    }
    why = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    played = turn(TO_RESPONSES, *[Raw(200, {"output": [], "usage": usage, **why})] * 2)
    assert played.saves[-1] == ("length", "fallback")
    assert played.attribute("gen_ai.usage.reasoning.output_tokens") == [500, 500]
    assert played.attribute("gen_ai.usage.cache_creation.input_tokens") == [80, 80]
    in_the_total_only = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 115}
    played = turn(reply(call("vote", ARGS), usage=in_the_total_only))
    assert played.attribute("gen_ai.usage.output_tokens") == [105]


def test_a_stream_that_breaks_off_is_retried(turn, short_pauses):
    played = turn(Raw(200, iter(streamed(GOOD)[:4])), GOOD)
    assert played.saves == [("connection", "retried")]


def slowly(lines, seconds):
    for line in lines:
        time.sleep(seconds)
        yield line


def test_a_reply_that_is_still_arriving_is_waited_for(turn):
    lines = streamed(reply(call("vote", ARGS), reasoning_content="Hm. " * 100))
    played = turn(Raw(200, slowly(lines, 0.04)), timeout=0.5)
    assert len(lines) * 0.04 > 4 * 0.5
    assert (played.decision.source, played.saves) == ("model", [])


def test_a_reply_that_never_ends_meets_the_outer_bound(turn, monkeypatch):
    monkeypatch.setattr("wolfagents.servers.deadline.LONGEST_TURN", 5)
    played = turn(Raw(200, slowly(repeat(": waiting\n\n", 500), 0.02)), timeout=0.4)
    assert played.saves == [("out_of_time", "fallback")]


@pytest.mark.parametrize(
    "answer",
    [
        Raw(200, repeat("x" * 65_536, 1000)),
        reply(*[call("vote", ARGS)] * 33),
        reply(content=f"<tool_call>{json.dumps(VOTE)}</tool_call>" * 4000),
    ],
)
def test_a_reply_past_a_limit_is_refused(turn, answer, monkeypatch):
    monkeypatch.setattr(remote, "MAX_BYTES", 1_000_000)
    assert turn(answer).saves == [("too_big", "fallback")]


def test_waiting_in_a_servers_queue_decides_no_move(llm, wolfagents_cli):
    one_at_a_time = threading.Lock()

    def answer(request):
        with one_at_a_time:
            time.sleep(0.1 if len(llm.requests) < 45 else 0)
        return valid(request)

    llm.answer = answer
    line = f"--games 8 --model m --base-url {llm.url} --timeout 1 -o round_limit=1 --json"
    (entrant,) = json.loads(wolfagents_cli("tournament", *line.split()).stdout)["entrants"]
    assert (entrant["games"], entrant["fallbacks"]) == (8, 0)


def long_talk():
    table = Village().night("P5", heal=True)
    while table.asks[0].prompt == "speak":
        table.answer(lambda ask: {"text": f"{ask.seat} talks. " * 400})
    return table


@pytest.mark.parametrize("lists_its_models", [False, True])
def test_a_move_from_a_cut_prompt_is_never_used(turn, llm, monkeypatch, lists_its_models):
    def loaded_models(handler):
        handler.send_response(200)
        handler.end_headers()
        handler.wfile.write(b'{"models": [{"name": "m:latest", "context_length": 4096}]}')

    def answer(request):
        tokens = len(json.dumps([request["messages"], request["tools"]])) // 4
        kept = 3800 if lists_its_models else 4096  # Ollama drops whole messages
        usage = {"prompt_tokens": tokens if tokens <= 4096 else kept}
        return reply(call("vote", move(target="P3" if tokens <= 4096 else "P4")), usage=usage)

    if lists_its_models:
        monkeypatch.setattr(llm.RequestHandlerClass, "do_GET", loaded_models, raising=False)
    llm.answer = answer
    played = turn(table=long_talk())
    assert (played.decision.move.target, played.saves[0]) == ("P3", ("too_long", "shortened"))
    assert played.attribute("wolfagents.prompt_cut")


def test_the_openai_clients_variables_reach_no_server(llm, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private")
    wolfagents.play(seed=3, model="m", base_url=llm.url, options={"round_limit": 1})
    assert "private" not in str(llm.headers)


def test_our_models_also_serve_a_streamed_run():
    table = Village().night("P5").until("vote")

    async def run():
        context = CallContext(
            table.game, table.view("P1"), table.asks[0], table.chance("P1", ""), Deadline(1)
        )

        async def vote(target: str | None = None) -> str:
            return "voted"

        model, tools = OfflineModel(context, POLICIES["random"]), [function_tool(vote)]
        agent = Agent("P1", model=model, tools=tools, tool_use_behavior="stop_on_first_tool")
        result = Runner.run_streamed(agent, "Vote.", run_config=RunConfig(tracing_disabled=True))
        async for _ in result.stream_events():
            pass
        return result.final_output

    assert asyncio.run(run()) == "voted"
