"""Trying again, forking and keeping all start from the moment before a decision."""

import json
from pathlib import Path
from random import Random

import pytest
from mock_llm import MockLLM, call, error, move, reply

import wolfagents
from wolfagents.agent.prompt import Prompt
from wolfagents.lab.moments import Moment, replay_to
from wolfagents.settings import Config
from wolfagents_evals.baseline import chance_of_so_few_passes
from wolfagents_evals.case_files import read_cases
from wolfagents_evals.decisions.cases import DecisionCase
from wolfagents_evals.decisions.suite import SHIPPED
from wolfagents_evals.report import CaseResult
from wolfagents_ui.dashboard import recordings

SMALL = {"board": "werewolf=1,seer=1,villager=3", "options": {"round_limit": 1}, "seed": 1}


def first(result, **wanted):
    row = next(row for row in result.rows if wanted.items() <= row.items())
    return result.game_id, row["step"], row["seat"]


@pytest.mark.parametrize("game", ["werewolf", "undercover", "adventure"])
def test_a_written_moment_gives_the_prompt_that_the_seat_had(game, record, short_pauses):
    result = wolfagents.play(game, seed=2, faults=0.3)
    stored, asked = record.game(result.game_id), [row for row in result.rows if row["agent"]]
    for row in asked[::4]:
        at = (record, stored, row["step"], row["seat"])
        written = Moment.model_validate_json(Moment.of(*at).model_dump_json())
        real, again = (
            Prompt(table.game.texts).messages(table.view(ask.seat), ask)
            for table, ask in (replay_to(*at), written.replay(Config.load()))
        )
        assert again == real
        assert not any(past.reasoning for past in written.moves if past.seat != row["seat"])


def test_a_try_sends_the_same_request_but_for_what_was_changed(llm, short_pauses):
    result = wolfagents.play(model="m", base_url=llm.url, **SMALL)
    at, sent = first(result, tool="check_identity"), list(llm.requests)
    llm.script = [error(503, "Busy.")] * 5  # a server's failure is no bad move
    (same,) = wolfagents.retry(*at, times=1)
    assert (llm.requests[-1] in sent, same["source"], same["input_tokens"]) == (True, "model", 100)
    assert len(wolfagents.retry(*at, times=3, temperature=1.7, strategy="Guess.")) == 3
    request = llm.requests[-1]
    assert (request["temperature"], request["messages"][0]["content"][-6:]) == (1.7, "Guess.")
    assert wolfagents.load(result.game_id) == result


def test_a_try_on_another_server_doesnt_take_the_first_ones_key(llm, monkeypatch):
    monkeypatch.setenv("FIRST_KEY", "secret")
    result = wolfagents.play(model="m", base_url=llm.url, api_key_env="FIRST_KEY", **SMALL)
    with MockLLM() as other:
        wolfagents.retry(*first(result, tool="vote"), times=1, model="n", base_url=other.url)
    assert "Authorization" not in other.headers[0]


def test_a_fork_changes_one_move_and_credits_each_player_with_its_own(wolfagents_cli):
    result = wolfagents.play(**SMALL)
    game_id, step, seat = first(result, tool="vote")
    forked = wolfagents.fork(
        game_id, step, seat, move={"target": None}, model="random", everyone=True
    )
    earlier = [row | {"game_id": game_id} for row in forked.rows if row["step"] < step]
    assert [row | {"won": None} for row in earlier] == [
        row | {"won": None} for row in result.rows[: len(earlier)]
    ]
    (edited,) = [row for row in forked.rows if row["source"] == "edited"]
    assert (edited["seat"], edited["arguments"]) == (seat, {"target": None})

    ran = wolfagents_cli("fork", game_id, step, seat.lower(), "--move", "target=none", "--json")
    assert (ran.returncode, json.loads(ran.stdout.splitlines()[-1])["type"]) == (0, "summary")
    for wrong in (["--move", "target=P9"], ["--model", "nope"]):
        assert wolfagents_cli("fork", game_id, step, seat, *wrong).returncode == 2
    assert len(wolfagents_cli("list", "--json").stdout.splitlines()) == 3


def test_a_blocked_leak_is_kept_in_one_action(llm, wolfagents_cli):
    def blurts(request):
        return reply(call("speak", move(text="I am a werewolf, and I killed him.")))

    def scripted(request):
        wolf = '"kill"' in json.dumps(request["tools"])
        return (
            blurts(request)
            if wolf and "Call speak" in request["messages"][-1]["content"]
            else usual(request)
        )

    usual, llm.answer = llm.answer, scripted
    result = wolfagents.play(model="m", base_url=llm.url, **SMALL)
    at = first(result, tool="speak", role="werewolf")
    Path("cases.jsonl").write_bytes(b"\r\n")
    assert wolfagents_cli("keep", *at, "--cases", "cases.jsonl").returncode == 0
    assert "already" in wolfagents_cli("keep", *at, "--cases", "cases.jsonl").stderr
    assert [case.never for case in read_cases(Path("cases.jsonl"), DecisionCase)] == [["leak"]]
    flags = ["eval", "decisions", "--cases", "cases.jsonl", "--model", "m", "--base-url", llm.url]
    assert wolfagents_cli(*flags).returncode == 1
    llm.answer = usual
    assert wolfagents_cli(*flags).returncode == 0


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "say what is expected"),
        (["--expect", "traget=P1"], "no argument 'traget'"),
        (["--avoid", "target=P9"], "no legal target"),
        (["--never", "laek"], "can't hold 'laek'"),
    ],
)
def test_a_case_that_could_not_fail_is_refused(wolfagents_cli, flags, said):
    at = first(wolfagents.play(model="random", **SMALL), tool="vote")
    ran = wolfagents_cli("keep", *at, "--cases", "cases.jsonl", *flags)
    assert (ran.returncode, said in ran.stderr, Path("cases.jsonl").exists()) == (2, True, False)


def test_random_does_badly_on_the_shipped_situations(wolfagents_cli):
    ran = wolfagents_cli("eval", "decisions", "--model", "random", "--json")
    report = json.loads(ran.stdout)
    assert (ran.returncode, report["right_moves"]["interval"][1] < 0.4) == (1, True)
    assert {case.lang for case in read_cases(SHIPPED, DecisionCase)} == {"en", "zh"}


@pytest.mark.parametrize(("drop", "least", "most"), [(0, 0, 0.05), (0.2, 0.9, 1)])
def test_a_baseline_seldom_fails_by_chance_and_finds_a_real_drop(drop, least, most):
    rng = Random(0)

    def run(chance):
        return CaseResult("", True, sum(rng.random() < chance for _ in range(5)), 5)

    def fails():
        pairs = [(run(p), run(p - drop)) for p in (rng.uniform(0.4, 1) for _ in range(30))]
        return chance_of_so_few_passes(pairs) <= 0.05

    assert least <= sum(fails() for _ in range(150)) / 150 <= most


def test_a_try_changes_only_what_was_asked_for(llm):
    agents = {"shy": {"strategy": "SHY", "temperature": 0.1}, "bold": {"strategy": "BOLD"}}
    settings = {"model": "m", "base_url": llm.url, "agent": "shy", "agents": agents}
    at = first(wolfagents.play(**settings, **SMALL), tool="check_identity")

    def sent(**changes):
        wolfagents.retry(*at, times=1, **changes)
        request = llm.requests[-1]
        return (
            request["model"],
            request["messages"][0]["content"].split()[-1],
            request["temperature"],
        )

    assert sent(model="other") == ("other", "SHY", 0.1)
    assert sent(model="bold") == ("m", "BOLD", 0.3)
    assert sent(model="bold", agents=agents, strategy="EDIT", temperature=2) == ("m", "EDIT", 2)


def test_each_language_ships_a_recording_that_can_be_tried_again(record):
    shipped = recordings.recordings()
    assert sorted(each["lang"] for each in shipped.values()) == ["en", "zh"]
    for game_id in shipped:
        recordings.add_to(record, game_id)
        game = wolfagents.load(game_id)
        assert (game.fallbacks, "plan" in {event.type for event in game.events}) == (0, True)
        last = game.rows[-1]
        assert wolfagents.retry(game_id, last["step"], last["seat"], times=1, model="offline")
