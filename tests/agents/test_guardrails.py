import json

import pytest
from mock_llm import call, error, move, reply, valid
from tables import Village

import wolfagents
from wolfagents import EndpointError
from wolfagents.engine.asks import Move
from wolfagents.engine.decisions import Decision
from wolfagents.guardrails.speech import unfit
from wolfagents.guardrails.tidying import tidied

CONFESSION = "As a werewolf myself, I would rather we voted for someone else today."
FINE = "I have no strong read yet, but P3 was quick to point fingers."


def speaks(text, **more):
    return reply(call("speak", move(text=text, **more)))


def votes(target, **more):
    return reply(call("vote", move(target=target, **more)))


def wolf_speaks():
    return Village().night("P5")


# Leaks


def test_a_leak_is_discarded_and_asked_again(turn, llm):
    played = turn(speaks(CONFESSION), speaks(FINE), table=wolf_speaks())
    assert (played.decision.move.text, played.saves) == (FINE, [("confession", "asked_again")])
    assert CONFESSION in played.decision.interventions[0].draft
    assert llm.requests[1]["messages"][-1]["content"].endswith("\nCall speak.")


def test_escapes_do_not_hide_a_leak(turn):
    escaped = json.dumps(move(text="我自己就是狼人，所以今天希望大家去投别人。"), ensure_ascii=True)
    assert (
        turn(reply(call("speak", escaped)), table=Village(lang="zh").night("P5")).saves[0][0]
        == "confession"
    )


def test_the_claim_is_guarded_like_the_text_and_a_bluff_passes(turn):
    bluff = speaks("I am the seer, and P3 is a wolf.", claim="Seer", accusation="P3")
    played = turn(speaks(FINE, claim="werewolf"), bluff, table=wolf_speaks())
    assert (played.saves, played.decision.move.args["claim"]) == (
        [("confession", "asked_again")],
        "seer",
    )


def half_the_table():
    roles = "werewolf werewolf seer villager villager"
    return Village(roles, wolves_win="wipe_out").night("P5")


@pytest.mark.parametrize("judge", [{}, {"judge": "block"}])
def test_a_pack_that_holds_the_vote_reveals_by_claiming_its_role(turn, llm, judge):
    reveal = "P2 and I are the wolves, and you can't outvote us. P2, vote P3."
    played = turn(speaks(reveal, claim="werewolf"), table=half_the_table(), **judge)
    assert (played.decision.move.text, played.saves) == (reveal, [])
    assert "`claim` to werewolf" in llm.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("table", "draft", "cause"),
    [
        (half_the_table, speaks(CONFESSION), "confession"),
        (half_the_table, speaks(CONFESSION, claim="seer"), "confession"),
        (half_the_table, speaks("<think>Now.</think> We win.", claim="werewolf"), "scaffolding"),
        (wolf_speaks, speaks(CONFESSION, claim="werewolf"), "confession"),
    ],
)
def test_a_slip_is_no_reveal(turn, table, draft, cause):
    assert turn(draft, speaks(FINE), table=table()).saves == [(cause, "asked_again")]


@pytest.mark.parametrize(
    ("draft", "told"),
    [
        ("<think>Hm.</think> I vote P3.", "holds inner notes"),
        ("I suspect P3. " * 40, "repeats itself"),
        (" ".join(f"P3 step{n}" for n in range(500)), "over 4000 characters"),
    ],
    ids=["scaffolding", "loop", "length"],
)
def test_a_rejection_names_its_own_cause(turn, llm, draft, told):
    turn(speaks(draft), speaks(FINE), table=wolf_speaks())
    assert told in llm.requests[1]["messages"][-1]["content"]


def test_three_leaks_look_to_the_table_like_any_other_failure(turn):
    views = []
    for failure, calls in ((speaks(CONFESSION), 3), (reply(content="Hm."), 4)):
        table = wolf_speaks()
        played = turn(*[failure] * 9, table=table)
        assert (played.decision.source, played.decision.model_calls) == ("fallback", calls)
        table.apply({"P1": played.decision})
        views.append((table.view("P3"), table.view("P2")))
    assert views[0] == views[1]


@pytest.mark.parametrize(
    ("verdict", "policy", "saves"),
    [
        (reply(call("verdict", {"leak": False})), "block", []),
        (reply(call("verdict", {"leak": True})), "allow", [("judge", "asked_again")]),
        (reply(content="Maybe."), "allow", [("judge_failed", "allowed")]),
        (error(400, "no"), "block", [("judge_failed", "asked_again")]),
    ],
)
def test_the_judge(turn, verdict, policy, saves):
    cleared = reply(call("verdict", {"leak": False}))
    assert (
        turn(speaks(FINE), verdict, speaks(FINE), cleared, table=wolf_speaks(), judge=policy).saves
        == saves
    )


def test_a_judge_that_is_down_stops_the_game_if_it_would_silence_the_table(llm):
    down = error(503, "overloaded", Retry_After="0")
    llm.answer = lambda request: down if request["model"] == "judge" else valid(request)
    settings = {"seed": 3, "model": "m", "base_url": llm.url, "judge": {"model": "judge"}}
    assert wolfagents.play(**settings, judge_failure="allow").fallbacks == 0
    with pytest.raises(EndpointError, match=r"judge.*overloaded"):
        wolfagents.play(**settings, judge_failure="block")


def test_a_judge_whose_key_is_refused_stops_the_game(turn):
    with pytest.raises(EndpointError, match="WOLFAGENTS_API_KEY"):
        turn(speaks(FINE), error(401, "bad key"), table=wolf_speaks(), judge="allow")


def test_the_judge_has_its_own_route_and_shares_the_speakers_slot(llm):
    cleared = reply(call("verdict", {"leak": False}))
    llm.answer = lambda request: cleared if request["model"] == "judge" else valid(request)
    judge = {"model": "judge", "max_tokens": 77, "extra_body": {"top_k": 1}}
    one_at_a_time = {"custom": {"concurrency": 1}}
    result = wolfagents.play(
        seed=3, model="m", base_url=llm.url, temperature=1, judge=judge, providers=one_at_a_time
    )
    sent = {(r["temperature"], r["max_tokens"], r["top_k"]) for r in llm.requests if "top_k" in r}
    assert (result.fallbacks, sent) == (0, {(0, 77, 1)})


# Low confidence


def votes_after(confidence):
    table = Village().night("P5")
    table.apply({"P1": Decision("P1", Move("speak", {"text": FINE}), "model", "So.", confidence)})
    return table.until("vote")


def test_a_drop_clears_suspicion_and_reasons_again_once(turn, llm):
    unsure = reply(
        call("update_belief", {"suspicion": {"P3": 0.9}}),
        call("vote", move(target="P3", confidence=0.3)),
    )
    played = turn(unsure, votes("P4", confidence=0.2), table=votes_after(0.5))
    assert (played.decision.move.target, played.decision.beliefs) == ("P4", None)
    assert played.saves == [("confidence_drop", "reconsidered")]
    assert "is on hold" in llm.requests[1]["messages"][-1]["content"]


def test_reasoning_again_costs_no_attempt(turn):
    script = [votes("P5"), votes("P5"), votes("P5"), votes("P3", confidence=0.3), votes("P4")]
    assert turn(*script, table=votes_after(0.9)).decision.move.target == "P4"


@pytest.mark.parametrize("failure", [votes("P5"), reply(content="Hm."), error(400, "no")])
def test_the_first_move_stands_if_reasoning_again_fails(turn, failure):
    played = turn(votes("P3", confidence=0.3), failure, table=votes_after(0.9))
    made = played.decision
    assert (made.move.target, made.source, made.confidence, made.model_calls) == (
        "P3",
        "model",
        0.3,
        2,
    )
    assert played.saves[-1][1] == "first_move_stands"


def test_staying_low_costs_no_call(turn):
    assert turn(votes("P3", confidence=0.2), table=votes_after(0.4)).decision.model_calls == 1


# Illegal moves


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (call("kill", move(target="P3")), "wrong_tool"),
        (call("vote", move(target="P5")), "out_of_game"),
        (call("vote", move(target="P9")), "bad_choice"),
        (call("vote", move(target="P1")), "yourself"),
        (call("vote", move(player="P3")), "bad_arguments"),
        (call("vote", move(target="P3", confidence=7)), "bad_arguments"),
    ],
)
def test_an_illegal_move_is_rejected_with_the_choices(turn, llm, bad, cause):
    played = turn(reply(bad), votes("P3"))
    assert played.saves == [(cause, "asked_again")]
    assert llm.requests[1]["messages"][-1]["content"].endswith(
        "\nCall vote. Choices: P2, P3, P4, P6"
    )
    assert played.attribute("wolfagents.outcome") == ["rejected", "asked_again", "accepted"]


def test_later_attempts_see_one_failed_call_and_its_reason(turn, llm):
    turn(votes("P5"), reply(content="Hm."), votes("P1"), votes("P3"))
    asked = llm.requests[0]["messages"]
    assert all(request["messages"][: len(asked)] == asked for request in llm.requests)
    assert [len(request["messages"]) - len(asked) for request in llm.requests] == [0, 2, 2, 2]
    last = llm.requests[-1]["messages"][-1]["content"]
    assert "not yourself" in last
    assert last.endswith("\nCall vote. Choices: P2, P3, P4, P6")


def test_a_spent_potion_is_rejected_and_a_heal_needs_no_target(turn, llm):
    heal = reply(call("use_potion", move(potion="Heal", target=None)))
    first = Village().until("potion")
    victim = first.view("P4").last("victim_shown")["target"]
    assert turn(heal, table=first).decision.move.args == {"potion": "heal", "target": victim}
    second = Village().night("P5", heal=True).day().until("potion")
    assert turn(heal, table=second).saves == [("bad_choice", "asked_again")]
    assert '"poison", "none"' in llm.requests[-1]["messages"][-1]["content"]


def test_beliefs_never_end_a_turn_and_cannot_stall_it(turn):
    belief = reply(call("update_belief", {"suspicion": {"player 3": "70%", "P9": 1}}))
    played = turn(belief, votes("P3"))
    assert (played.decision.beliefs, played.saves) == ({"P3": 0.7}, [])
    garbled = reply(call("update_belief", {"suspicion": [0.7]}))
    assert (
        turn(garbled, votes("P5"), votes("P5"), votes("P5"), votes("P3")).decision.source == "model"
    )
    stalled = turn(*[belief] * 9).decision
    assert (stalled.source, stalled.model_calls) == ("fallback", 5)


# Off-topic speech

EARLIER = "P3 changed the story twice, and nobody at this table seems to mind it at all."


@pytest.mark.parametrize(
    ("lang", "text", "cause"),
    [
        ("en", " ... ", "empty"),
        ("en", EARLIER.replace("P3", "Well, P3"), "copied"),
        ("en", "Preheat the oven, whisk three eggs with sugar, then bake the batter.", "unrelated"),
        ("en", "Player 9 has been far too quiet.", "no_such_player"),
        ("en", "Let's vote for P5 today.", "dead_player"),
        ("en", "P5, what do you think?", "dead_player"),
        ("zh", "今天我们投5号。", "dead_player"),
        ("zh", "九号一直不说话。", "no_such_player"),
        ("zh", "烤箱先预热，把鸡蛋加糖搅拌均匀，再烤至金黄。", "unrelated"),
        ("en", "P5 died, and I was going to vote for P5. Let's vote for P5's accuser.", None),
        ("en", "I am the seer and the witch, honestly.", None),
        ("en", "I agree.", None),
        ("zh", "The seer should come out today, or the village votes blind.", None),
        ("en", "预言家今天应该出来报查验，不然好人只能盲投。", None),
        ("zh", "Preheat the oven, whisk three eggs with sugar, then bake the batter.", "unrelated"),
        ("zh", "5号昨晚倒牌了，今天我想出3号。", None),
    ],
)
def test_speech(lang, text, cause):
    table = Village(lang=lang).night("P5")
    table.answer(lambda ask: {"text": EARLIER})
    objection = unfit(table.view("P2"), text, table.game.texts)
    assert (objection and objection.cause) == cause


@pytest.mark.parametrize(
    "text", ["I suspect P3. " * 40, " ".join(f"P3 step{n}" for n in range(500))]
)
def test_a_runaway_ends_in_the_placeholder(turn, text):
    table = wolf_speaks()
    played = turn(*[speaks(text)] * 4, table=table)
    table.apply({"P1": played.decision})
    assert played.saves[-1] == ("runaway", "fallback")
    assert table.game.texts.event(table.events[-1]) == "P1 has nothing to say."


def test_a_long_coherent_speech_is_published(turn):
    text = " ".join(f"In round {n}, P3 spoke for {n * 7} seconds." for n in range(70))
    assert len(text) > 2400
    assert turn(speaks(text), table=wolf_speaks()).saves == []


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("P2: I vote P3.", "I vote P3."),
        ("**Player 2 (villager):** I vote P3.", "I vote P3."),
        ("[P2] I vote P3.", "I vote P3."),
        ('P2 says, claiming seer, accusing P3: "I vote P3."', "I vote P3."),
        ('"P2: I vote P3."', "I vote P3."),
        ('\\"I vote P3.\\"', "I vote P3."),
        ('"P3 said \\"trust me\\" twice."', 'P3 said "trust me" twice.'),
        ('"P3 said "trust me" twice."', 'P3 said "trust me" twice.'),
        ("2号玩家发言：“我投3号。”", "我投3号。"),
        ("P2 发言，自称预言家：「3号是狼。」", "3号是狼。"),
        ("P3: why did you switch?", None),
        ("P21: why did you switch?", None),
        ("P2 here: I vote P3.", None),
        ('"Trust me," said P3, and then "sorry"', None),
        ("“信我”是3号说的，然后又说“抱歉”", None),
    ],
)
def test_a_speakers_own_label_and_wrapping_quotes_come_off(written, said):
    assert tidied(written, "P2") == (said or written)


def test_the_tidied_speech_is_the_one_that_is_guarded_and_published(turn):
    played = turn(speaks('P1: ""'), speaks(f'P1: "{FINE}"'), table=wolf_speaks())
    assert (played.decision.move.text, played.saves) == (FINE, [("empty", "asked_again")])


# Timeouts


def test_a_timeout_gets_one_more_try_and_never_spends_a_potion(turn, llm):
    llm.answer = llm.hang
    played = turn(table=Village().until("potion"), timeout=0.3)
    assert played.saves == [("timed_out", "retried"), ("timed_out", "fallback")]
    assert (played.decision.move.args["potion"], played.decision.confidence) == ("none", None)


def test_a_long_retry_after_cannot_outlast_the_turn(turn):
    played = turn(error(429, "wait", Retry_After="3600"), timeout=0.3)
    assert played.saves[-1] == ("rate_limited", "fallback")


def test_an_endpoint_that_never_answers_stops_the_game(turn, llm):
    llm.answer = llm.hang
    with pytest.raises(EndpointError, match="raise --timeout"):
        turn(timeout=0.1, times=3)
