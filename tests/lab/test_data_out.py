import csv
import json
from pathlib import Path

import pytest
from mock_llm import call, due, first_try, move, reply, valid

import wolfagents
from wolfagents.lab.review import review
from wolfagents.match.seating import create
from wolfagents.settings import Config
from wolfagents.store import Search, search

SMALL = {"board": "werewolf=1,seer=1,villager=3", "options": {"round_limit": 1}, "seed": 1}
FORMULA = '=HYPERLINK("x");@SUM(1)\n狼'


def lines(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


@pytest.fixture
def tournament(llm, wolfagents_cli, own_folder):
    """Its LLM's first try at each vote is illegal, and its reasoning looks like a formula."""

    def answer(request):
        tool, seats = due(request)
        if tool != "vote":
            return valid(request)
        chosen = move(target="P99" if first_try(request) else seats[0], reasoning=FORMULA)
        return reply(call(tool, chosen), usage={"prompt_tokens": 100, "completion_tokens": 20})

    llm.answer = answer
    own_folder(game_toml="prices.m = {input = 1000, output = 5000}")  # 0.2 a call
    flags = f"--games 2 --model m --model random --base-url {llm.url} --config game.toml --seed 1"
    ran = wolfagents_cli("tournament", *flags.split(), "--board", SMALL["board"], "--json")
    return json.loads(ran.stdout)


def test_a_tournaments_rows_are_the_same_in_csv_json_and_python(tournament, wolfagents_cli, llm):
    id = tournament["tournament_id"]
    for name in ("rows.csv", "rows.jsonl"):
        assert wolfagents_cli("export", id, "--output", name).returncode == 0
    rows = wolfagents.load(id).rows
    assert lines("rows.jsonl") == rows
    assert sum(row["cost"] or 0 for row in rows) == pytest.approx(tournament["cost"])
    assert sum(row["input_tokens"] or 0 for row in rows) == 100 * len(llm.requests)
    winners = {game["game_id"]: game["winner"] for game in tournament["results"]}
    assert all(row["won"] == (row["side"] == winners[row["game_id"]]) for row in rows)
    vote = next(row for row in rows if (row["tool"], row["agent"]) == ("vote", "m"))
    assert (vote["phase"], vote["round"], vote["reasoning"]) == ("vote", 1, FORMULA)
    assert [event["mode"] for event in vote["guardrail_events"]] == ["illegal"]

    with Path("rows.csv").open(encoding="utf-8-sig", newline="") as file:
        sheet = list(csv.DictReader(file))
    assert [json.loads(row["arguments"]) for row in sheet] == [row["arguments"] for row in rows]
    assert sheet[rows.index(vote)]["reasoning"] == "'" + FORMULA.replace(";@", ";'@")
    page = (Path(__file__).parents[2] / "docs/lab.md").read_text("utf-8")
    assert [column for column in vote if f"`{column}`" not in page] == []


def test_fine_tuning_data_has_the_real_prompt_and_no_failed_attempt(
    tournament, wolfagents_cli, llm
):
    id, flags = tournament["tournament_id"], ["--chat", "--output", "chats.jsonl"]
    assert "no LLM" in wolfagents_cli("export", id, *flags).stderr
    wolfagents_cli("export", id, *flags, "--agent", "M", "--role", "seer")
    rows = [r for r in wolfagents.load(id).rows if (r["agent"], r["role"]) == ("m", "seer")]
    chats = lines("chats.jsonl")
    assert [chat["messages"][-1]["tool_calls"][-1]["function"]["name"] for chat in chats] == [
        row["tool"] for row in rows
    ]
    assert "vote" in {row["tool"] for row in rows}
    assert "P99" not in str(chats)
    for chat in chats:
        prompt = [{k: v for k, v in m.items() if k != "weight"} for m in chat["messages"][:-1]]
        assert (prompt, chat["tools"]) in [(r["messages"], r["tools"]) for r in llm.requests]
    wolfagents_cli("export", id, *flags, "--won")
    assert len(lines("chats.jsonl")) == sum(
        r["won"] and r["source"] == "model" for r in wolfagents.load(id).rows
    )
    assert wolfagents_cli("export", id, *flags, "--winner", "nobody").returncode == 2
    assert lines("chats.jsonl")  # the earlier file is still there


def test_search_finds_by_each_filter_and_tells_nothing_of_a_game_in_play(
    tournament, record, wolfagents_cli
):
    played = {game["game_id"] for game in tournament["results"]}
    other = wolfagents.play(**SMALL)
    secret = create(record, Config.load(humans="seer"))

    def found(**wanted):
        return {game.id for game in search(record, Search(**wanted))}

    assert found() == {*played, other.game_id, secret}
    assert found(model="OFFLINE") == {other.game_id}
    assert found(guardrail="illegal") == found(text='hyperlink("x")') == found(text="狼") == played
    assert (
        found(text="%_%")
        == found(text="' OR 1 --")
        == found(model="random", winner="nobody")
        == set()
    )
    listed = wolfagents_cli("list", "--model", "offline", "--winner", other.winner, "--json")
    assert json.loads(listed.stdout)["game_id"] == other.game_id


def test_a_review_of_a_game_worked_by_hand(record):
    deal = record.game(create(record, Config.load(**SMALL))).setup.seats
    wolf, seer, victim, fooled, doubter = sorted(
        deal, key=lambda s: ["werewolf", "seer", "villager"].index(deal[s].role)
    )

    def scripted(view, ask):
        if ask.tool == "speak":
            lie = {"claim": "seer", "checked_wolf": seer} if view.seat == wolf else {}
            return {"text": "I have little to say.", **lie}
        votes = {wolf: seer, fooled: seer, seer: wolf, doubter: None}
        return {"target": votes[view.seat] if ask.tool == "vote" else victim}

    result = wolfagents.play(player=scripted, **SMALL)
    found = review(record, record.game(result.game_id))
    assert {line.text for line in found} == {
        f"Round 1: 2 for {seer} (seer), 1 for {wolf} (werewolf).",
        f"{fooled} (villager) voted for {seer} (seer). "
        f"That one vote would have put out {wolf} (werewolf).",
        f"{doubter} (villager) abstained. "
        f"That one vote would have tied the count for {wolf} (werewolf).",
        f"Round 1: {wolf} (werewolf) claimed seer. Nobody stated a belief after it.",
        f"Round 1: {wolf} (werewolf) reported {seer} (seer) as a wolf. "
        "Nobody stated a belief after it.",
    }


@pytest.mark.parametrize(
    ("game", "lang"), [("werewolf", "en"), ("werewolf", "zh"), ("undercover", "en")]
)
def test_every_line_of_a_review_links_to_its_decision(record, game, lang):
    result = wolfagents.play(game, lang=lang, seed=7)
    made = {(row.step, row.decision.seat): row.decision for row in record.decisions(result.game_id)}
    found = review(record, record.game(result.game_id))
    assert {"votes", "calibration"} <= {line.section for line in found}
    for line in found:
        decision = made[line.step, line.seat]
        assert {
            "votes": decision.move.tool == "vote",
            "lies": decision.move.tool == "speak",
            "calibration": decision.beliefs,
        }[line.section]
