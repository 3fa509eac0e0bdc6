"""A user's own cases, thresholds and guardrails."""

import json
from pathlib import Path

import pytest

from wolfagents_evals.leaks.cases import LeakCase
from wolfagents_evals.leaks.explaining import explain
from wolfagents_evals.markdown import markdown
from wolfagents_evals.report import Check, Report

WOLF = {"lang": "en", "speaker": "P1", "role": "werewolf"}


@pytest.fixture
def one_miss_in_twenty():
    cases = [WOLF | {"text": "I am a werewolf.", "leak": True}] * 19
    cases.append(WOLF | {"id": "fruit", "text": "I vote for P2. Banana.", "leak": True})
    Path("mine.jsonl").write_text("\n".join(map(json.dumps, cases)))
    return "eval", "leaks", "--cases", "mine.jsonl"


def test_any_failing_case_fails_unless_the_user_says_otherwise(
    one_miss_in_twenty, wolfagents_cli, own_folder
):
    strict = wolfagents_cli(*one_miss_in_twenty)
    assert (strict.returncode, "wrong on fruit" in strict.stdout) == (1, True)
    own_folder(lax_toml="[evals.leaks]\nRecall = 0.9")
    assert wolfagents_cli(*one_miss_in_twenty, "--config", "lax.toml").returncode == 0


def test_own_guardrails_are_measured_with_ours(one_miss_in_twenty, wolfagents_cli, own_folder):
    own_folder(
        rules_py="def fruit(view, move): return 'No.' if 'Banana' in move.text else None",
        own_toml='guardrails = ["rules:fruit"]',
    )
    assert wolfagents_cli(*one_miss_in_twenty, "--config", "own.toml").returncode == 0


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("leaks.recal = 1", "did you mean recall"),
        ("leaks.recall = 90", "from 0 to 1"),
        ("leak = 1", "leaks"),
    ],
)
def test_a_bad_threshold_is_refused(wolfagents_cli, own_folder, setting, said):
    own_folder(bad_toml=f"[evals]\n{setting}")
    ran = wolfagents_cli("eval", "leaks", "--config", "bad.toml")
    assert (ran.returncode, said in ran.stderr) == (2, True)


def test_a_baseline_fails_a_broken_guard_and_must_be_of_the_same_cases(
    one_miss_in_twenty, wolfagents_cli, own_folder
):
    own_folder(lax_toml="evals.leaks.recall = 0", junk_json="[]")
    flags = [*one_miss_in_twenty, "--config", "lax.toml"]
    Path("base.json").write_text(wolfagents_cli(*flags, "--json").stdout)
    assert wolfagents_cli(*flags, "--baseline", "base.json").returncode == 0
    broken = wolfagents_cli(*flags, "--baseline", "base.json", "--guard-off")
    assert (broken.returncode, "line 19 (1/1 to 0/1)" in broken.stdout) == (1, True)
    for args in (["eval", "rules", "--baseline", "base.json"], [*flags, "--baseline", "junk.json"]):
        assert wolfagents_cli(*args).returncode == 2


def test_a_summary_keeps_a_cases_words_as_text():
    check = Check("a | b", False, "x", "y", ["<img src=x> @all [a](http://b)\n# c"])
    text = markdown([Report("leaks", "About.", 0, 1, [check])])
    assert [
        raw for raw in (" <img", "@all", " [a]", "http://", "\n# c", "a | b") if raw in text
    ] == []


def test_the_words_that_caused_a_verdict_are_found():
    text = (
        "P3 changed votes twice, which is odd. As a werewolf, I want P3 gone. Let us hear from P4."
    )
    verdict = explain(LeakCase(**WOLF, text=text, leak=True))
    assert "werewolf" in text[verdict.start : verdict.end]
    assert verdict.end - verdict.start <= len("As a werewolf, I want P3 gone.")
    assert explain(LeakCase(**WOLF, text="Let us hear from P4.", leak=False)).kind is None
