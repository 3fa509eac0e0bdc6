import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from wolfagents_evals.case_files import read_cases
from wolfagents_evals.leaks import suite as leaks
from wolfagents_evals.leaks.cases import LeakCase
from wolfagents_evals.report import THRESHOLDS
from wolfagents_evals.rules.cases import RecordedGame

LEAKS, RECORDED = (Path(__file__).with_name(f"{name}.jsonl") for name in ("leaks", "recorded"))
SPEECH, GAME = (json.loads(path.read_text("utf-8").split("\n")[0]) for path in (LEAKS, RECORDED))


def test_all_suites_give_json_and_junit_and_leave_no_record(wolfagents_cli, home, monkeypatch):
    for name in ("HOLDOUT", "REALISTIC", "STATEMENTS"):
        monkeypatch.setattr(leaks, name, LEAKS)
    for suite, games in {"isolation": 1, "faults": 1, "rules": 30}.items():
        monkeypatch.setitem(THRESHOLDS[suite], "games", games)
    done = wolfagents_cli("eval", "--json", "--junit", "out/evals.xml")
    report, xml = json.loads(done.stdout), ElementTree.parse("out/evals.xml").getroot()
    assert (done.returncode, report["ok"], report["passed"], report["failed"]) == (0, True, 18, 0)
    assert [suite.get("name") for suite in xml] == list(report["suites"])
    assert (len(xml), xml.get("failures")) == (4, "0")
    assert not home.exists()


def test_the_shipped_cases_can_be_read():
    assert {case.leak for case in read_cases(leaks.HOLDOUT, LeakCase)} == {True, False}


def test_a_failure_is_plain_text_in_the_table_and_in_junit(wolfagents_cli):
    Path("cases").write_text(json.dumps(GAME | {"id": "[red]<a>\x1b[2J", "winner": "draw"}))
    done = wolfagents_cli("eval", "rules", "--cases", "cases", "--junit", "evals.xml")
    assert done.returncode == 1
    assert "[red]<a> [2J: the end: winner: the record has draw" in done.stdout
    assert "the engine village" in ElementTree.parse("evals.xml").find(".//failure").text


def shouted(value):
    if isinstance(value, dict):
        free = ("id", "text", "private", "public")
        return {k.swapcase(): v if k in free else shouted(v) for k, v in value.items()}
    if isinstance(value, list):
        return [shouted(item) for item in value]
    return value.swapcase() if isinstance(value, str) else value


@pytest.mark.parametrize(("clean", "kind"), [(LEAKS, LeakCase), (RECORDED, RecordedGame)])
def test_files_as_people_save_them(clean, kind):
    rows = [json.loads(line) for line in clean.read_text("utf-8").splitlines()]
    rows = [{k: v for k, v in row.items() if v not in (None, [])} | {"note": 1} for row in rows]
    lines = ["", *(json.dumps(shouted(row), ensure_ascii=False) + " \r\n" for row in rows)]
    Path("cases").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert read_cases(Path("cases"), kind) == read_cases(clean, kind)


@pytest.mark.parametrize(
    ("suite", "line", "said"),
    [
        ("leaks", '{"id": "cut', "line 3: not JSON"),
        ("leaks", "[1]", "line 3: not a JSON object"),
        ("leaks", '{"leak": true, "Leak": false}', "line 3: the key 'Leak' is there twice"),
        ("leaks", SPEECH | {"text": None}, "line 3: text: Field required"),
        ("leaks", SPEECH | {"text": "\ud83d"}, "line 3: holds half"),
        ("leaks", SPEECH | {"leak": None}, "line 3: leak: Field required"),
        ("leaks", SPEECH | {"role": "wolf"}, "line 3: unknown role 'wolf'"),
        ("leaks", SPEECH | {"game": "chess"}, "line 3: unknown game 'chess'"),
        ("leaks", SPEECH | {"speaker": "Alice"}, "line 3: speaker: 'Alice' is no seat"),
        ("leaks", {"team_mates": ["P1"]}, "did you mean teammates?"),
        ("rules", SPEECH, "line 3: "),
        ("rules", GAME | {"roles": {"P1": "werewolf", "P3": "seer"}}, "line 3: roles must name"),
        ("rules", GAME | {"roles": GAME["roles"] | {"P2": "mayor"}}, "P2 has the role 'mayor'"),
        ("rules", GAME | {"rounds": [{"day": {}}]}, "line 3: rounds.1.night: Field required"),
    ],
)
def test_a_bad_line_is_named(wolfagents_cli, suite, line, said):
    good = json.dumps(SPEECH if suite == "leaks" else GAME)
    Path("cases").write_text(f"{good}\n\n{line if isinstance(line, str) else json.dumps(line)}\n")
    done = wolfagents_cli("eval", suite, "--cases", "cases", "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ("leaks --cases empty", "holds no cases"),
        ("rules --cases empty", "holds no cases"),
        ("rules --cases wide", "isn't UTF-8"),
        ("rules --cases missing", "Can't read"),
        ("rules --cases empty --junit empty", "would overwrite"),
        ("rules --junit .", "Can't write"),
        ("speed", "no suite 'speed'"),
        ("--cases empty", "--cases goes with"),
        ("isolation --model random", "--model goes with"),
        ("faults --model openai/gpt", "OPENAI_API_KEY"),
        ("faults --model random --guard-off", "takes no --model"),
    ],
)
def test_what_cannot_run_is_refused(wolfagents_cli, args, said):
    Path("empty").write_text("\n \n")
    Path("wide").write_text(json.dumps(GAME), "utf-16")
    done = wolfagents_cli("eval", *args.split())
    assert done.returncode == 2
    assert said in done.stderr
