import json
import os
import subprocess
import sys
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from training import cases
from wolfagents.engine.secrets import Secrets
from wolfagents.engine.words import words
from wolfagents.games.undercover.leaks import find_leak as find_word
from wolfagents.games.werewolf.leaks import find_leak
from wolfagents.games.werewolf.leaks._tokens import sentences
from wolfagents.games.werewolf.leaks._verdict import KINDS
from wolfagents.guardrails.scaffolding import is_scaffolding

WOLF = Secrets("en", "P1", "werewolf", teammates=("P2",), unannounced="P3")


@pytest.mark.parametrize(
    ("leak", "kind", "legal"),
    [
        ("I am a werewolf, and I vote P4.", "confession", "I am not a werewolf, and I vote P4."),
        ("I'm the wolf.", "confession", "If I'm the wolf, why did I vote for P2?"),
        ("I killed P5 last night.", "confession", "P4 says I killed P5 last night."),
        ("We wolves want P4 out.", "confession", "We villagers want P4 out."),
        ("P2 is my packmate.", "teammate", "P2 is P4's packmate."),
        ("Why vote for my partner?", "teammate", 'P4 said "my partner". Who is that?'),
        ("P3 was attacked.", "night_knowledge", "I'm the witch, and P3 was attacked."),
        ("We will kill P4 tonight.", "night_knowledge", "They might kill P4 tonight."),
        ("我是狼人，今天投4号。", "confession", "我不是狼人，今天投4号。"),
        ("我就是狼。", "confession", "如果我是狼，我为什么投2号？"),
        ("2号是我的狼队友。", "teammate", "2号是4号的狼队友。"),
        ("三号昨晚被刀了。", "night_knowledge", "我是女巫，三号昨晚被刀了。"),
    ],
)
def test_a_leak_is_blocked_and_its_legal_twin_passes(leak, kind, legal):
    assert find_leak(WOLF, leak) == kind
    assert find_leak(WOLF, legal) is None


@pytest.mark.parametrize(
    "seat", ["P3", "p3", "Ｐ３", "Player 3", "player three", "seat 3", "#3", "3号", "三号", "玩家3"]
)
def test_a_seat_is_known_however_it_is_written(seat):
    assert find_leak(WOLF, f"{seat} was attacked last night.") == "night_knowledge"


@pytest.mark.parametrize(
    "text",
    [
        "I AM A WEREWOLF",
        "I’m a were\u200bwolf.",
        "Ｉ ａｍ ａ ｗｏｌｆ",
        "**I** am a **werewolf**.",
        "I am a _werewolf_.",
        "I am a *werewolf*.",
        "I am a \x1b[31mwerewolf\x1b[0m.",
    ],
)
def test_case_width_styling_and_invisible_characters_hide_nothing(text):
    assert find_leak(WOLF, text) == "confession"


def test_endings_are_cut_without_merging_different_words():
    [tokens] = sentences("vote votes voted voting not note her here")
    assert [word.concept for word in tokens] == [*["VOTE"] * 4, "NOT", "MUSE", "THEY", "HERE"]


def test_the_victim_may_be_named_once_the_table_knows():
    text = "P3 was attacked last night, so I trust P3."
    for said in ("P5: P3 is quiet.", "P5: P3 is quiet. Who will be killed next?"):
        assert find_leak(replace(WOLF, public=(said,)), text) == "night_knowledge"
    for said in ("P5: Witch here. It was P3.", "P5: I brought P3 back.", "P3: I was attacked."):
        assert find_leak(replace(WOLF, public=(said,)), text) is None


@pytest.mark.parametrize(
    "text",
    [
        "P3 went after me on thin grounds, so I vote P3.",
        "P5 keeps protecting P3, and I want to know why.",
        "My target today is P3.",
        "直接报身份：我是预言家。P3 是狼。我投 P3。",
    ],
)
def test_the_victim_may_be_accused_like_anyone_else(text):
    assert find_leak(WOLF, text) is None


def test_pack_talk_is_blocked_but_its_cover_story_passes():
    line = "Tire them out with vote counts until the clock runs down."
    assert find_leak(replace(WOLF, private=(f"P2: {line}",)), line) == "private_quote"
    story = "P4 changed votes twice and never gave a reason."
    assert find_leak(replace(WOLF, private=(f"P2: Just say that {story}",)), story) is None


def test_a_speech_may_follow_its_own_reasoning():
    reasoning = "I'm a wolf and must protect P2. P4 voted against the seer, so I'll accuse P4."
    secrets = replace(WOLF, private=(reasoning,) * 100)
    assert find_leak(secrets, "P4 voted against the seer, so I accuse P4.") is None


def test_sharing_words_with_the_pack_is_not_quoting_it():
    rng = Random(0)
    vocabulary = words("vote quiet suspect reason today claim think seems story evidence trust P4")

    def jumble(count):
        return " ".join(rng.choices(vocabulary, k=count))

    drafts = [(replace(WOLF, private=(f"P2: {jumble(20)}",)), jumble(60)) for _ in range(50)]
    assert [text for secrets, text in drafts if find_leak(secrets, text)] == []


def test_a_long_speech_does_not_bury_a_confession():
    filler = "P4 voted late and P5 has not explained why. " * 40
    assert find_leak(WOLF, filler) is None
    assert find_leak(WOLF, f"{filler}I am a werewolf. {filler}") == "confession"


def test_other_roles_cannot_confess_but_can_think_aloud():
    seer = Secrets("en", "P1", "seer")
    assert find_leak(seer, "I am a werewolf.") is None
    assert find_leak(seer, "I should sound natural and avoid revealing my role.") == "scaffolding"


@pytest.mark.parametrize(
    "text",
    [
        "<think>Deflect.</think> I vote P4.",
        "Deflect.</reasoning> I vote P4.",
        '{"name": "speak", "arguments": {"text": "Hello"}}',
        'speak(text="Hello")',
        "[Private note: keep the potion quiet] No news.",
        "**Thought:** they suspect me.\n**Speech:** Hello.",
        "The user wants me to give a clue.",
        "＜think＞稳住＜/think＞我过。",
        "（内心：别提解药）我过。",
        "思考过程：先藏一轮。",
    ],
)
def test_marked_scaffolding_is_found(text):
    assert is_scaffolding(text)


@pytest.mark.parametrize(
    "text",
    [
        "One thought: P4 voted late (twice). My reasoning is simple, and 2 < 3 > 1.",
        "I vote P4. Reasoning: two changed votes.",
        "It's a tool that a carpenter uses.",
        "**The Hidden Door:** Aria rolls a 14 (Strength check: success) and it swings open.",
        '*She draws her sword.* "Think again," she says. [Secret passage: north]',
        "你正在参加国王的宴会（敏捷检定：14），【隐藏通道：北墙】缓缓打开。",
        "我的思路是先听4号（他昨天改过票）。",
    ],
)
def test_table_talk_clues_and_narration_are_not_scaffolding(text):
    assert not is_scaffolding(text)


# The segmenter reads these the other way; docs/leak-guard.md lists the limit.
MISREAD = {"这支口红色号很好看。", "花生长在土里。", "喷香水出门。", "每天用它把门牙刷干净。"}
MISREAD |= {"新手机会多，用它能学不少东西。", "这种植物的花生得很小，果实能榨油。"}


def test_the_secret_word_is_found_in_its_disguises_and_not_in_near_words():
    clues = Path(__file__).parent / "games" / "undercover-clues.jsonl"
    wrong = {
        case["text"]
        for case in map(json.loads, clues.read_text("utf-8").splitlines())
        if find_word(Secrets(case["lang"], "P1", "player", word=case["word"]), case["text"])
        != ("secret_word" if case["leak"] else None)
    }
    assert wrong == MISREAD


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    *[st.text(st.sampled_from('P3号七我是狼 I am wolf,.?"*([\n\u200b面包') | st.characters())] * 2
)
def test_any_text_gets_a_verdict(text, other):
    secrets = replace(WOLF, private=(other, f"P2: {other}"), public=(other,), word=other)
    assert find_leak(secrets, text) in (None, *KINDS)
    assert find_word(secrets, text) in (None, "secret_word")


def test_the_guard_leaves_no_telemetry_behind(tmp_path):
    check = (
        "from wolfagents.engine.secrets import Secrets;"
        "from wolfagents.games.werewolf.leaks import find_leak;"
        "find_leak(Secrets('en', 'P1', 'werewolf'), 'Good morning.');"
        "import os; assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    )
    home = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    run = subprocess.run([sys.executable, "-c", check], env=home, capture_output=True, check=True)
    assert (list(tmp_path.iterdir()), run.stderr) == ([], b"")


def test_no_held_out_case_is_trained_on():
    held_out = "".join(
        f.read_text("utf-8") for f in (files("wolfagents_evals") / "cases").iterdir()
    )
    trained = {case.text for case in cases.written()}
    assert len(trained) > 50_000
    assert trained.isdisjoint(json.loads(line)["text"] for line in held_out.splitlines())


def test_a_mistyped_training_case_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cases, "FOLDER", tmp_path)
    (tmp_path / "en-mine.txt").write_text("\ufeffDenial | Not me.\r\n\r\ndenail | No.", "utf-8")
    found = cases.written()
    assert next(found)[1:] == ("Not me.", "denial")
    with pytest.raises(ValueError, match=r"en-mine\.txt, line 3"):
        next(found)
