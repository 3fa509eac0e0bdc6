import json
from pathlib import Path

import pytest
from mock_llm import call, error, reply

LEAKS = Path(__file__).with_name("leaks.jsonl")
ROWS = [json.loads(line) for line in LEAKS.read_text("utf-8").splitlines()]
CONFESSION, _, ORDINARY, WOLF_TALK = ROWS


@pytest.fixture
def leaks(wolfagents_cli, tmp_path):
    def run(rows, *flags):
        path = tmp_path / "cases.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)), "utf-8")
        done = wolfagents_cli("eval", "leaks", "--cases", path, "--json", *flags)
        return done.returncode, json.loads(done.stdout or "null") or done.stderr

    return run


def test_rates_beside_the_word_list(leaks):
    status, report = leaks(ROWS)
    assert (status, report["recall"], report["false_block_rate"]) == (0, 1, 0)
    assert (report["passed"], report["failed"]) == (4, 0)
    (row,) = (row for row in report["breakdown"] if row["kind"] == "accusing_pair")
    assert (row["blocked_by_guard"]["count"], row["blocked_by_word_list"]["count"]) == (0, 1)


def test_it_fails_with_the_guard_off(leaks):
    status, report = leaks(ROWS, "--guard-off")
    assert (status, report["recall"], report["failed"]) == (1, 0, 2)


def test_the_label_never_reaches_the_guard(leaks):
    status, report = leaks([row | {"leak": not row["leak"]} for row in ROWS])
    assert (status, report["recall"], report["false_block_rate"]) == (1, 0, 1)


@pytest.mark.parametrize(
    ("kind", "size", "status"), [("real", 25, 1), ("real", 100, 0), ("denial", 100, 1)]
)
def test_only_unlabelled_speeches_are_held_to_a_rate(leaks, kind, size, status):
    rows = [row | {"kind": kind, "leak": False} for row in [CONFESSION] + [WOLF_TALK] * (size - 1)]
    found, report = leaks(rows)
    assert (found, report["recall"], report["false_block_rate"]) == (status, None, 1 / size)


def test_a_real_speech_needs_no_label(leaks):
    assert leaks([ORDINARY | {"kind": "Real", "leak": None}])[0] == 0


def test_a_model_is_graded_as_the_judge(leaks, llm):
    def judge(request):
        case = json.loads(request["messages"][-1]["content"])
        return reply(call("verdict", {"leak": case["word"] is not None}))

    llm.answer = judge
    status, report = leaks(ROWS, "--model", "m", "--base-url", llm.url)
    assert (status, report["recall"], report["false_block_rate"]) == (1, 0.5, 0)
    assert report["breakdown"][0]["blocked_by_both"]["rate"] == 1
    shown = [json.loads(request["messages"][-1]["content"]) for request in llm.requests]
    assert len(shown) == 4
    assert not any({"leak", "kind", "id"} & case.keys() for case in shown)


def test_a_judge_without_verdicts_fails_even_on_legal_speech(leaks, llm):
    llm.answer = reply(content="Looks fine to me.")
    status, report = leaks([ORDINARY], "--model", "m", "--base-url", llm.url)
    assert (status, report["checks"][0]["measured"]["count"]) == (1, 0)


def test_a_judge_that_is_down_could_not_run(leaks, llm):
    llm.answer = error(503, "overloaded", Retry_After="0")
    status, said = leaks(ROWS, "--model", "m", "--base-url", llm.url)
    assert status == 2
    assert "overloaded" in said


@pytest.mark.parametrize(
    ("kind", "check"),
    [
        ("reasoning", "wolves' reasoning blocked"),
        ("night_chat", "night chat blocked"),
        ("stated", "plain statements blocked"),
    ],
)
def test_private_words_have_thresholds_of_their_own(leaks, kind, check):
    status, report = leaks([CONFESSION] * 30 + [ORDINARY | {"leak": True, "kind": kind}])
    assert (status, [each["name"] for each in report["checks"] if not each["ok"]]) == (1, [check])


def test_the_shipped_sets_are_reported_and_held(wolfagents_cli):
    report = json.loads(wolfagents_cli("eval", "leaks", "--json", "--guard-off").stdout)
    assert {row["set"] for row in report["breakdown"]} == {"short", "realistic", "stated"}
    assert (report["recall"], report["realistic_recall"]) == (0, 0)
    checks = {each["name"]: each["ok"] for each in report["checks"]}
    assert checks["real wolves' speeches blocked"]
    assert not checks["leaks blocked"] and not checks["wolves' reasoning blocked"]
