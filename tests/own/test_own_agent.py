import asyncio
import copy
import sys

import pytest
from agents import (
    Agent,
    AgentHooks,
    GuardrailFunctionOutput,
    ModelSettings,
    OpenAIChatCompletionsModel,
    RunContextWrapper,
    ToolGuardrailFunctionOutput,
    function_tool,
    input_guardrail,
    output_guardrail,
    tool_input_guardrail,
)
from agents.mcp import MCPServerStdio
from mock_llm import MockLLM, call, error, first_try, reply, valid
from openai import AsyncOpenAI

import wolfagents
from wolfagents import ConfigError, PlayerError

SMALL = {"board": "werewolf=1,seer=1,villager=3", "options": {"round_limit": 1}, "seed": 1}


@pytest.fixture
def seat(llm):
    def play(agent, **route):
        wolf = {"player": agent, "model": "m", "base_url": llm.url} | route
        return wolfagents.play(roles={"werewolf": wolf}, **SMALL)

    return play


def looks_up_first(tool):
    """A model that calls a tool at the start of each turn, and then makes a valid move."""

    def answer(request):
        if first_try(request):
            return reply(call(tool, {}))
        return valid(request | {"messages": request["messages"][:-2]})

    return answer


def tool_spans(record, result, name):
    spans = [span for span in record.spans(result.game_id) if span.name == f"execute_tool {name}"]
    return [
        (s.attributes["wolfagents.outcome"], s.attributes["gen_ai.tool.call.result"]) for s in spans
    ]


def saves(result):
    return {
        (e.data["mode"], e.data["cause"])
        for e in result.events
        if e.type == "intervention" and e.data["seat"]
    }


def test_it_keeps_its_parts_gains_the_games_tools_and_is_never_changed(llm, seat, record):
    keys, ended = set(), []

    @function_tool
    def recall(run: RunContextWrapper) -> str:
        keys.add((run.context.view.game_id, run.context.view.seat))
        return "Remember the Alamo."

    class Hooks(AgentHooks):
        async def on_tool_end(self, context, agent, tool, result):
            ended.append(tool.name)

    agent = Agent(
        name="Grey",
        instructions=lambda run, agent: f"Howl from {run.context.view.seat}.",
        tools=[recall],
        hooks=Hooks(),
        model_settings=ModelSettings(temperature=0.1, top_p=0.5),
    )
    before = {name: copy.copy(value) for name, value in vars(agent).items() if name != "hooks"}
    llm.answer = looks_up_first("recall")
    result = seat(agent)

    ((game_id, wolf),) = keys
    sent = llm.requests[1]
    assert (game_id, result.fallbacks) == (result.game_id, 0)
    assert sent["messages"][0]["content"].endswith(f"Howl from {wolf}.")
    assert sent["messages"][-1]["content"] == "Remember the Alamo."
    assert (sent["temperature"], sent["top_p"]) == (0.1, 0.5)
    assert {"recall", "kill", "vote"} <= {tool["function"]["name"] for tool in sent["tools"]}
    assert ended[:2] == ["recall", "kill"]
    assert set(tool_spans(record, result, "recall")) == {("answered", "Remember the Alamo.")}
    assert {name: vars(agent)[name] for name in before} == before
    assert "Grey (m)" in record.game(game_id).models


def test_the_sdks_defaults_for_openai_go_to_no_other_model(llm, seat):
    seat(Agent(name="Plain"))
    assert not {"reasoning_effort", "verbosity"} & llm.requests[0].keys()


def test_its_own_model_is_used_retried_and_metered(llm, seat, record, short_pauses):
    with MockLLM() as own:
        own.script = [error(503, "Busy.")]
        client = AsyncOpenAI(base_url=own.url, api_key="its-own", max_retries=0)
        result = seat(Agent(name="Grey", model=OpenAIChatCompletionsModel("theirs", client)))
        asyncio.run(client.close())
    assert (llm.requests, result.fallbacks, own.requests[0]["model"]) == ([], 0, "theirs")
    assert ("timeout", "server_error") in saves(result)
    assert 100 in {
        s.attributes.get("gen_ai.usage.input_tokens") for s in record.spans(result.game_id)
    }


def test_a_model_that_only_ever_uses_its_own_tool_falls_back(llm, seat):
    llm.answer = lambda request: reply(call("again", {}))
    result = seat(Agent(name="Loop", tools=[function_tool(lambda: "ok", name_override="again")]))
    assert result.fallbacks
    assert ("illegal", "too_many_queries") in saves(result)


def test_its_guardrails_of_each_kind_stop_a_move_before_it_counts(llm, seat, record):
    @output_guardrail
    def no_thinking(run, agent, output):
        return GuardrailFunctionOutput("Don't think.", output.startswith("I think"))

    @input_guardrail
    def no_voting(run, agent, messages):
        return GuardrailFunctionOutput("No votes.", run.context.ask.tool == "vote")

    @tool_input_guardrail
    def shut(data):
        return ToolGuardrailFunctionOutput.reject_content("Shut.")

    peek = function_tool(lambda: "Seen.", name_override="peek", tool_input_guardrails=[shut])
    llm.script = [reply(call("peek", {}))]
    llm.answer = lambda r: valid(
        r | {"messages": r["messages"][:2]} if len(llm.requests) == 2 else r
    )
    result = seat(
        Agent("Grey", tools=[peek], input_guardrails=[no_voting], output_guardrails=[no_thinking])
    )
    assert {("custom", name) for name in ("no_thinking", "no_voting", "peek")} <= saves(result)
    made = [
        row.decision for row in record.decisions(result.game_id) if row.decision.model == "Grey (m)"
    ]
    assert {(d.move.tool, d.source) for d in made} == {
        ("kill", "model"),
        ("speak", "fallback"),
        ("vote", "fallback"),
    }


def test_its_mcp_server_is_connected_for_the_game(llm, seat, record, own_folder):
    own_folder(
        oracle_py="""
        from mcp.server import MCPServer

        server = MCPServer("oracle")

        @server.tool()
        def omen() -> str:
            return "Beware."

        server.run()
    """
    )
    server = MCPServerStdio(
        {"command": sys.executable, "args": ["oracle.py"]}, client_session_timeout_seconds=60
    )
    llm.answer = looks_up_first("omen")
    result = seat(Agent(name="Grey", mcp_servers=[server]))
    assert "Beware." in tool_spans(record, result, "omen")[0][1]
    assert (result.fallbacks, server.session) == (0, None)


def test_what_cant_work_is_said(seat):
    class Broken(AgentHooks):
        async def on_start(self, context, agent):
            raise RuntimeError("Oops.")

    with pytest.raises(PlayerError, match="Grey raised RuntimeError: Oops"):
        seat(Agent(name="Grey", hooks=Broken()))
    with pytest.raises(ConfigError, match="has a tool 'vote'"):
        seat(Agent(name="Grey", tools=[function_tool(lambda: "", name_override="vote")]))
    with pytest.raises(ConfigError, match="handoffs"):
        seat(Agent(name="Grey", handoffs=[Agent(name="Other")]))


def test_a_tool_that_raises_is_shown_as_that_without_the_key_in_its_error(
    llm, seat, record, monkeypatch
):
    monkeypatch.setenv("DIARY_TOKEN", "sk-diary-123456")

    @function_tool
    def diary() -> str:
        raise KeyError("oops sk-diary-123456")

    llm.answer = looks_up_first("diary")
    result = seat(Agent(name="Grey", tools=[diary]))
    assert (saves(result), result.fallbacks) == ({("timeout", "tool_failed")}, 0)
    assert any("KeyError: 'oops [key]'" in event.text for event in result.events)
    assert {s.error for s in record.spans(result.game_id) if s.name == "execute_tool diary"} == {
        "KeyError"
    }


@function_tool
async def slow() -> str:
    await asyncio.Event().wait()


def test_a_move_stands_though_a_later_call_in_its_reply_runs_out_of_time(llm, seat):
    def answer(request):
        made = valid(request)
        calls = made.body["choices"][0]["message"]["tool_calls"]
        if calls[0]["function"]["name"] == "vote":
            calls.append(call("slow", {}) | {"id": "later"})
        return made

    llm.answer = answer
    result = seat(Agent(name="Grey", tools=[slow]), timeout=1)
    assert (saves(result), result.fallbacks) == ({("timeout", "out_of_time")}, 0)


def test_a_rejection_is_logged_though_a_later_call_in_its_reply_runs_out_of_time(llm, seat):
    def answer(request):
        made = valid(request)
        calls = made.body["choices"][0]["message"]["tool_calls"]
        if calls[0]["function"]["name"] == "vote":
            calls[0]["function"]["arguments"] = "{}"
            calls[1:] = [call("slow", {}) | {"id": "later"}]
        return made

    def only_slow_seat(request):
        return answer(request) if "slow" in str(request["tools"]) else valid(request)

    llm.answer = only_slow_seat
    result = seat(Agent(name="Grey", tools=[slow]), timeout=1)
    assert saves(result) == {("illegal", "bad_arguments"), ("timeout", "out_of_time")}
