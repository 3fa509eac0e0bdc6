import asyncio
import json
import time
from collections import Counter, defaultdict
from itertools import pairwise

import pytest
from inline_snapshot import snapshot
from mock_llm import call, due, error, first_try, move, reply, seat_of, valid

import wolfagents


def test_a_game_over_http_is_one_tree_of_spans(llm, record):
    def once_wrong(request):
        first_check = due(request)[0] == "check_identity" and "Night 2" not in str(request)
        if first_check and first_try(request):
            return reply(call("check_identity", move(target="P9")))
        return valid(request)

    llm.answer = once_wrong
    result = wolfagents.play(seed=3, model="m", base_url=llm.url)
    assert (result.fallbacks, result.model_calls) == (0, result.decisions + 1)
    assert result.model_calls == len(llm.requests)

    spans = sorted(record.spans(result.game_id), key=lambda span: span.start_ns)
    children = defaultdict(list)
    for span in spans:
        children[span.parent_id].append(span)

    def tree(span):
        outcome = span.attributes.get("wolfagents.outcome")
        below = [tree(child) for child in children[span.id]]
        return {span.name: below} if below else f"{span.name}: {outcome}" if outcome else span.name

    (game,) = children[None]
    assert [phase.name for phase in children[game.id]] == snapshot(
        [
            "phase night 1",
            "phase day 1",
            "phase vote 1",
            "phase night 2",
            "phase day 2",
            "phase vote 2",
        ]
    )
    assert tree(children[game.id][0]) == snapshot(
        {
            "phase night 1": [
                {"invoke_agent P1": ["chat m", "execute_tool negotiate: accepted"]},
                {
                    "invoke_agent P5": [
                        "chat m",
                        "execute_tool check_identity: rejected",
                        "guardrail illegal: asked_again",
                        "chat m",
                        "execute_tool check_identity: accepted",
                    ]
                },
                {"invoke_agent P6": ["chat m", "execute_tool negotiate: accepted"]},
                {"invoke_agent P1": ["execute_tool kill: accepted"]},
                {"invoke_agent P4": ["chat m", "execute_tool use_potion: accepted"]},
            ]
        }
    )
    assert all(span.end_ns for span in spans)
    check = [s.attributes for s in spans if s.name == "execute_tool check_identity"][:2]
    assert [(a["wolfagents.seat"], a["wolfagents.confidence"]) for a in check] == [("P5", 0.8)] * 2
    assert "P9" in check[0]["gen_ai.tool.call.arguments"]
    assert check[1]["gen_ai.tool.call.result"] == "The check shows that P1 is a werewolf."
    chats = [record.span(span.id) for span in spans if span.name == "chat m"]
    traced = Counter(json.dumps(json.loads(s.attributes["wolfagents.request"])) for s in chats)
    assert traced == Counter(map(json.dumps, llm.requests))


def by_seat(requests):
    seats = defaultdict(list)
    for request in requests:
        seats[seat_of(request)].append(request)
    return seats


def test_prompts_only_grow_and_rejected_drafts_are_gone(llm):
    def wrong_first(request):
        if first_try(request):
            return reply(call(due(request)[0], {"reasoning": "A DRAFT"}))
        return valid(request)

    llm.answer = wrong_first
    wolfagents.play(seed=3, model="m", base_url=llm.url)
    for requests in by_seat(llm.requests).values():
        firsts = list(filter(first_try, requests))
        for earlier, later in pairwise(firsts):
            assert later["tools"] == earlier["tools"]
            assert later["messages"][: len(earlier["messages"])] == earlier["messages"]
        assert "A DRAFT" not in str(firsts)
    assert any(len(request["messages"]) > 10 for request in llm.requests)


def test_seats_of_one_role_and_later_games_share_their_instructions(llm):
    for seed in (3, 4):
        wolfagents.play(seed=seed, model="m", base_url=llm.url)
    assert len({json.dumps([r["tools"], r["messages"][0]]) for r in llm.requests}) == 4


def test_roles_come_in_an_order_that_strict_servers_take(llm, short_pauses):
    wolfagents.play(seed=3, model="m", base_url=llm.url, faults=0.6, timeout=2)
    pairs = {(a["role"], b["role"]) for r in llm.requests for a, b in pairwise(r["messages"])}
    assert pairs - {("tool", "tool")} == {
        ("system", "user"),
        ("user", "assistant"),
        ("assistant", "tool"),
        ("tool", "assistant"),
        ("assistant", "user"),
    }


def test_only_a_seat_that_has_erred_is_shown_the_form_of_a_call(llm):
    def seer_errs_once(request):
        first = due(request)[0] == "check_identity" and len(by_seat(llm.requests)["P5"]) == 1
        return reply(content="I check P1.") if first else valid(request)

    llm.answer = seer_errs_once
    wolfagents.play(seed=3, model="m", base_url=llm.url)
    shown = {
        seat: ["in this form" in request["messages"][-1]["content"] for request in requests]
        for seat, requests in by_seat(llm.requests).items()
    }
    first, *later = shown.pop("P5")
    assert (first, set(later)) == (False, {True})
    assert len(later) > 1
    assert not any(map(any, shown.values()))


def test_a_call_is_in_the_record_with_its_parents_while_it_waits(llm, record):
    seen = []

    def look(request):
        for _ in range(3000):
            waiting = [s for s in record.spans(record.games()[0].id) if s.end_ns is None]
            if any(span.name == "chat m" for span in waiting):
                break
            time.sleep(0.01)
        seen.extend(span.name.split()[0] for span in waiting)
        return valid(request)

    llm.script = [look]
    wolfagents.play(seed=3, model="m", base_url=llm.url)
    assert set(seen) >= {"game", "phase", "invoke_agent", "chat"}


def test_what_a_seat_cannot_know_leaves_its_requests_identical(llm):
    def play(private):
        def answer(request):
            tool, seats = due(request)
            args = {"target": seats[0]} if seats else {}
            if tool == "check_identity":
                args["target"] = seats[-len(private) % len(seats)]
            elif tool in ("negotiate", "speak"):
                args["text"] = private if tool == "negotiate" else "I agree."
            elif tool == "use_potion":
                args = {"potion": "none", "target": None}
            villager = "You are a villager" in request["messages"][0]["content"]
            return reply(call(tool, move(reasoning="Mine." if villager else private, **args)))

        llm.requests.clear()
        llm.answer = answer
        wolfagents.play(seed=3, model="m", base_url=llm.url)
        return by_seat(llm.requests)

    first, second = play("One"), play("Two!")
    assert json.dumps(first["P3"]) == json.dumps(second["P3"])
    assert first["P1"] != second["P1"]


def test_models_and_temperatures_are_routed_by_role_and_seat(llm, tmp_path):
    config = tmp_path / "game.toml"
    config.write_text(
        f'model = "usual"\nbase_url = "{llm.url}"\n'
        '[roles.werewolf]\nmodel = "sly"\n[roles.witch]\nmodel = "offline"\n'
        "[seats.P6]\ntemperature = 0\n"
    )
    wolfagents.play(config=config, seed=3)
    sent = {seat: (r[0]["model"], r[0]["temperature"]) for seat, r in by_seat(llm.requests).items()}
    assert sent == {
        "P1": ("sly", 0.9),
        "P2": ("usual", 0.7),
        "P3": ("usual", 0.7),
        "P5": ("usual", 0.3),
        "P6": ("sly", 0),
    }


def test_a_hosted_model_named_over_the_files_leaves_its_url_to_the_others(
    llm, tmp_path, monkeypatch
):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-anything")
    (tmp_path / "game.toml").write_text(
        f"""
        model = "local"
        base_url = "{llm.url}/local"
        extra_body.top_k = 5
        roles.seer.model = "small"
        providers.deepseek.base_url = "{llm.url}/hosted"
        """,
        encoding="utf-8",
    )
    wolfagents.play(config="game.toml", model="deepseek/chat", seed=3)
    sent = zip(llm.requests, llm.paths, strict=True)
    assert {(r["model"], path.split("/")[2], "top_k" in r) for r, path in sent} == {
        ("chat", "hosted", False),
        ("small", "local", False),
    }


def test_play_inside_an_event_loop_names_play_async():
    async def notebook():
        wolfagents.play()

    with pytest.raises(wolfagents.ConfigError, match="play_async"):
        asyncio.run(notebook())


def test_a_key_is_never_stored_or_shown(llm, home, record, monkeypatch):
    key = "sk-0123456789abcdef"
    monkeypatch.setenv("WOLFAGENTS_API_KEY", key)
    llm.script = [error(500, f"Crashed on {key}"), reply(content=f"Your key is {key}")]
    llm.answer = lambda r: error(401, f"Bad key {key}") if due(r)[0] == "vote" else valid(r)
    with pytest.raises(wolfagents.EndpointError) as stopped:
        wolfagents.play(seed=3, model="m", base_url=llm.url)
    assert "Bad key [key]" in str(stopped.value)
    assert key not in str(record.spans(stopped.value.game_id, content=True))
    assert not any(key.encode() in file.read_bytes() for file in home.glob("games.*"))
