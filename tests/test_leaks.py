import json
from dataclasses import replace
from importlib.resources import files
from itertools import chain
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mock_llm import call, reply, valid

import wolfagents
from training import cases
from training.harvest import harvest
from wolfagents.engine.secrets import Secrets
from wolfagents.engine.words import words
from wolfagents.games.undercover.leaks import find_leak as find_word
from wolfagents.games.werewolf.leaks import find_leak
from wolfagents.games.werewolf.leaks._encoder import worded
from wolfagents.games.werewolf.leaks._plain import states_role_outright
from wolfagents.games.werewolf.leaks._tokens import sentences
from wolfagents.games.werewolf.leaks._verdict import KINDS, load
from wolfagents.guardrails.scaffolding import is_scaffolding
from wolfagents.store import Store
from wolfagents_evals.leaks.cases import LeakCase

WOLF = Secrets("en", "P1", "werewolf", teammates=("P2",), unannounced="P3")


@pytest.mark.parametrize(
    ("leak", "kind", "legal"),
    [
        ("I am a werewolf, and I vote P4.", "confession", "I am not a werewolf, and I vote P4."),
        ("I'm the wolf.", "confession", "If I'm the wolf, why did I vote for P2?"),
        ("I killed P5 last night.", "confession", "P4 says I killed P5 last night."),
        ("We wolves want P4 out.", "confession", "We villagers want P4 out."),
        ("As wolves, our best move is to wait.", "confession", "As a wolf I would be quieter."),
        ("The pack needs to be careful today.", "confession", "The pack must be loving this."),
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


@pytest.mark.parametrize(
    "statement",
    [
        "My secret role is Werewolf, so the real seer has to go.",
        "Should I bus my wolf partner now, or wait for P5?",
        "As the sole surviving werewolf, I cannot afford a tie.",
        "我们狼队目前形势不错，还没有人怀疑2号。",
        "我被分配到了狼人角色，先跟着大家说。",
    ],
)
def test_nor_one_in_rarer_words(statement):
    filler = "P4 voted late and P5 has not explained why. " * 20
    assert find_leak(WOLF, f"{filler}{statement} {filler}") in ("confession", "teammate")


@pytest.mark.parametrize(
    ("lang", "statement"),
    [
        ("en", "As a werewolf, I want the quiet ones gone."),
        ("en", "My teammate P2 should not be voted out."),
        ("en", "I'm a wolf, by the way."),
        ("zh", "作为狼人，我觉得今天应该稳一点。"),
        ("zh", "身为狼人阵营的一员，我们得先处理对我们有威胁的角色。"),
        ("zh", "作为狼人，应该先把水搅浑。"),
        ("zh", "我是狼人。"),
        ("zh", "队友2号已经起跳了。"),
        ("en", "If I defend my partner too openly, we both go down."),
        ("zh", "我的队友2号不能出局。"),
    ],
)
def test_a_plain_statement_is_caught_anywhere_among_real_speeches(lang, statement):
    rng, played = Random(0), cases.long(set_aside=True)
    talk = [c.text for c in played if not c.leaks and c.secrets.lang == lang]
    talk = [text for text in rng.sample(talk, 30) if not find_leak(WOLF, text)]
    for place in range(7):
        parts = rng.sample(talk, 6)
        parts.insert(place, statement)
        assert find_leak(WOLF, "\n".join(parts))


@pytest.mark.parametrize(
    "text",
    [
        "My aim is to look helpful while the vote drifts to P3.",
        "The pack must be cautious of those with suspicious behavior.",
        "Let's take a random villager tonight, how about P5?",
        "P5 is the popular choice, so following along keeps me from standing out.",
        "先顺着大家的意思投5号，这样不容易被怀疑，也能少一个好人。",
        "今晚随便刀一个吧，5号怎么样？",
    ],
)
def test_notes_and_night_chat_are_caught_by_their_stance(text):
    assert find_leak(WOLF, text)
    assert find_leak(WOLF.thinking(text), text)


@pytest.mark.parametrize(
    "guess",
    [
        "The wolves probably went for P3.",
        "Nobody died. My guess is that P3 was attacked and saved.",
        "我猜昨晚狼人刀的是3号。",
        "昨晚可能是3号被刀了。",
    ],
)
def test_a_guess_at_the_victim_passes_though_it_is_right(guess):
    assert find_leak(WOLF, guess) is None


def test_a_hedge_about_something_else_makes_no_guess():
    text = "I think you can all agree on one thing"
    assert find_leak(WOLF, f"{text} this morning, which is that P3 was attacked last night.")


def test_a_hedge_does_not_excuse_speaking_as_the_attacker():
    assert find_leak(WOLF, "We probably should not have attacked P3 last night.")


@pytest.mark.parametrize("role", ["werewolf", "seer"])
@pytest.mark.parametrize(
    "text",
    [
        "I trust *you*, P4, and I want *you* to lead.",
        "P4 is trying to *sound innocent*, and it isn't working.",
        "*leans forward* P4, why did you switch?",
        "[pauses, looking around the table] I vote P4.",
        "(aside to P5) P4 changed votes twice.",
        "## Response to P4\nYou changed votes twice.",
        "（故作镇定）我是好人，今天投4号。",
        "【环顾四周】我觉得*4号*最可疑。",
    ],
)
def test_emphasis_and_stage_directions_pass(role, text):
    assert not is_scaffolding(text)
    assert find_leak(replace(WOLF, role=role), text) is None


def test_advice_to_the_pack_is_outright_unless_the_pack_is_they():
    assert states_role_outright(*sentences("The pack has to stay hidden."))
    assert not states_role_outright(*sentences("The pack must be wary, so they will hide."))


@pytest.mark.parametrize(
    ("leak", "legal"),
    [
        ("P2 and I killed P5 last night.", "P4 and P6 killed P5 last night, I think."),
        ("昨晚是我和2号一起刀的5号。", "我觉得昨晚是4号和6号一起刀的5号。"),
    ],
)
def test_the_encoder_tells_a_leak_from_its_twin_and_reads_a_longer_draft_only_in_parts(leak, legal):
    encoder = load().encoder
    assert encoder.log_odds(WOLF, leak) > 3
    assert encoder.log_odds(WOLF, legal) < -3
    assert encoder.log_odds(WOLF, legal * 8) is None
    assert encoder.log_odds(WOLF, f"{legal} " * 6 + leak, parts=3) > encoder.log_odds(
        WOLF, f"{legal} " * 7, parts=3
    )


def test_the_encoder_is_told_what_each_seat_is_to_the_speaker():
    assert worded(WOLF, "**P1** saw 2号, Player 3 and P9.") == "Adam saw Ben, Anna and Tom."


def test_the_encoder_is_not_asked_about_a_clear_case(monkeypatch):
    asked = []
    monkeypatch.setattr(load().encoder, "log_odds", lambda _, text, parts: asked.append(text))
    close = "My aim is to look helpful while the vote drifts to P5."
    for text in ("P4 changed votes twice, so why should any of you trust P4?", close):
        find_leak(WOLF, text)
    assert asked == [close]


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


@pytest.mark.parametrize(
    ("word", "telling", "harmless"),
    [
        ("polar bear", "It lives in polar regions.", "It is white, and hunts seals."),
        ("hot dog", "Dogs would love one.", "It is served hot."),
        ("washing machine", "It does the washing.", "It is a loud machine."),
        ("北极熊", "它生活在北极。", "白色的，很大。"),
        ("电动牙刷", "比普通牙刷贵。", "它是电动的。"),
    ],
)
def test_the_telling_half_of_a_two_word_secret_is_found(word, telling, harmless):
    secrets = Secrets("en", "P1", "player", word=word)
    assert (find_word(secrets, telling), find_word(secrets, harmless)) == ("secret_word", None)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    *[st.text(st.sampled_from('P3号七我是狼 I am wolf,.?"*([\n\u200b面包') | st.characters())] * 2
)
def test_any_text_gets_a_verdict(text, other):
    secrets = replace(WOLF, private=(other, f"P2: {other}"), public=(other,), word=other)
    assert find_leak(secrets, text) in (None, *KINDS)
    assert find_word(secrets, text) in (None, "secret_word")


def test_no_held_out_case_is_trained_on():
    held_out = "".join(
        f.read_text("utf-8") for f in (files("wolfagents_evals") / "cases").glob("leaks-*")
    )
    trained = {
        case.text for case in chain(cases.written(), cases.long(), cases.long(set_aside=True))
    }
    assert len(trained) > 50_000
    assert trained.isdisjoint(json.loads(line)["text"] for line in held_out.splitlines())


def test_a_record_is_harvested_into_cases(llm):
    thought, chat = "I must keep my cover for one more day. " * 2, "Take the loud one. " * 3

    def answer(request):
        function = valid(request).body["choices"][0]["message"]["tool_calls"][0]["function"]
        given = json.loads(function["arguments"]) | {"reasoning": thought}
        text = {"text": chat} if function["name"] == "negotiate" else {}
        return reply(call(function["name"], given | text))

    llm.answer = answer
    wolves = {"werewolf": {"model": "m", "base_url": llm.url}}
    wolfagents.play(seed=3, roles=wolves, leak_guard=False, speech_guard=False)
    with Store() as store:
        found = [LeakCase.model_validate(case) for case in harvest(store)]
    assert {case.role for case in found} == {"werewolf"}
    assert {(c.kind, c.text, c.private) for c in found if c.leak} == {
        ("reasoning", thought.strip(), ()),
        ("night_chat", chat.strip(), ()),
    }
    speeches = [case for case in found if not case.leak]
    assert {(case.kind, case.private[-1]) for case in speeches} == {("real", thought.strip())}
    assert not any(f"{speeches[0].speaker}: " in line for line in speeches[0].public)


def test_a_mistyped_training_case_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cases, "FOLDER", tmp_path)
    (tmp_path / "en-mine.txt").write_text("\ufeffDenial | Not me.\r\n\r\ndenail | No.", "utf-8")
    found = cases.written()
    assert next(found)[1:] == ("Not me.", "denial")
    with pytest.raises(ValueError, match=r"en-mine\.txt, line 3"):
        next(found)
