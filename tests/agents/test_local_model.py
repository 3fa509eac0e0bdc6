"""One whole game as a small real model played it: SmolLM2-1.7B-Instruct, under Ollama.
One reply is left out, which answered a confidence check that is no longer made."""

import json
from collections import defaultdict
from pathlib import Path

from mock_llm import Raw, seat_of

import wolfagents


def test_the_recorded_replies_still_make_the_same_game(llm):
    replies = defaultdict(list)
    recorded = Path(__file__).with_name("smollm2-replies.jsonl").read_text(encoding="utf-8")
    for choice in map(json.loads, recorded.splitlines()):
        replies[choice.pop("seat")].append(Raw(200, {"choices": [choice]}))

    def answer(request):
        return replies[seat_of(request)].pop(0)

    llm.answer = answer
    as_recorded = {"speaking_order": "seats", "characters": False}
    game = wolfagents.play(seed=3, model="recorded", base_url=llm.url, options=as_recorded)
    assert not any(replies.values())
    assert game.winner == "werewolves"
    assert (game.decisions, game.model_calls, game.fallbacks) == (23, 52, 3)
