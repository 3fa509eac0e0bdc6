"""What the page needs of the models: a reply while it arrives, and a key that is held in memory."""

import asyncio
import json

import pytest
from mock_llm import MockLLM, Raw, call, move, reply, streamed, valid

from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Draft, Servers
from wolfagents.settings import Config, destination, resolve_route

WHY = 'P3 said "狼" twice,\nso \\ I doubt it. 🐺'
VOTE = json.dumps(move(reasoning=WHY, target="P3"))


def responses_api(kind, text):
    return [f"event: {kind}\ndata: {json.dumps({'type': kind, 'delta': c})}\n\n" for c in text]


@pytest.mark.parametrize(
    "lines",
    [
        streamed(reply(call("update_belief", {"suspicion": {"P3": 1}}), call("vote", VOTE)), 3),
        streamed(reply(content=f'<tool_call>{{"name": "vote", "arguments": {VOTE}}}')),
        streamed(reply(call("vote", move(reasoning="")), reasoning_content=WHY)),
        streamed(reply(content=f"<think>{WHY}</think>I vote P3.")),
        responses_api("response.function_call_arguments.delta", VOTE),
        responses_api("response.reasoning_summary_text.delta", WHY),
        ["data: 1\n", "data: {\n", ": ping\n", *streamed(reply(call("vote", VOTE))), "data: []\n"],
    ],
)
def test_a_draft_grows_with_its_stream_wherever_that_is_cut(lines):
    draft, body, seen = Draft(), "".join(lines).encode(), []
    for start in range(0, len(body), 11):
        draft.add(body[start : start + 11])
        seen.append(draft.reasoning)
    assert seen[-1] == WHY
    assert len({text for text in seen if text and WHY.startswith(text)}) > 3


def play(record, config, on_draft=lambda seat, draft: None):
    async def run():
        async with Servers() as servers:
            await Match(record, create(record, config), servers, on_draft=on_draft).run()

    asyncio.run(run())


def test_a_judges_reasoning_is_no_draft_of_the_seats(record, llm):
    def answer(request):
        judging = request["model"] == "judge"
        verdict = reply(call("verdict", {"reasoning": "Harmless.", "leak": False}))
        return Raw(200, iter(streamed(verdict if judging else valid(request), 500)))

    llm.answer, heard = answer, set()
    judge = {"model": "judge", "base_url": llm.url}
    config = Config.load(seed=3, seats={"P1": {"model": "m", "base_url": llm.url}}, judge=judge)
    play(record, config, lambda seat, draft: heard.add((seat, draft.reasoning)))
    assert any(request["model"] == "judge" for request in llm.requests)
    assert heard - {("P1", "")} == {("P1", "Because.")}


def test_a_held_key_goes_to_its_own_server_alone_and_is_not_stored(record, llm, home):
    with MockLLM() as other:
        roles = {"seer": {"model": "m", "base_url": other.url}}
        config = Config.load(seed=3, model="m", base_url=llm.url, roles=roles)
        to = destination(config, resolve_route(config))
        to.hold_key("sk-held-123456")
        try:
            play(record, config)
        finally:
            to.hold_key(None)
    assert {sent.get("Authorization") for sent in llm.headers} == {"Bearer sk-held-123456"}
    assert {sent.get("Authorization") for sent in other.headers} == {None}
    assert to.key() is None
    assert not any(b"sk-held" in file.read_bytes() for file in home.glob("games.*"))
