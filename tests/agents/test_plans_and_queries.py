import json

from mock_llm import call, move, reply
from tables import Village

from wolfagents.agent.prompt import Prompt
from wolfagents.engine import Agenda, Decision, Event, Move
from wolfagents.guardrails.confidence import confidence_drop
from wolfagents_tools.table import QUERIES_PER_TURN

VOTE = call("vote", move(target="P3"))
PLAN = {"goal": "Get P3 exiled", "steps": ["Claim seer", "Vote P3"]}


def results(llm):
    return [m["content"] for m in llm.requests[-1]["messages"] if m["role"] == "tool"]


def test_a_plan_rides_with_the_move_and_lasts(turn):
    table = Village().night("P5", heal=True)
    speech = call("speak", move(text="I would like to hear from P3 before the vote."))
    played = turn(reply(call("update_plan", PLAN), speech), table=table)
    assert (played.decision.agenda.goal, played.decision.model_calls) == (PLAN["goal"], 1)
    table.apply({"P1": played.decision})
    view = table.until("vote").view("P1")
    assert json.dumps(PLAN) in str(Prompt(table.game.texts).messages(view, table.asks[0]))
    assert "Get P3 exiled\nClaim seer\nVote P3" in table.game.secrets(view).private
    assert not table.view("P2").all("plan")


def test_a_plan_over_its_limit_is_refused_with_the_reason(turn, llm):
    played = turn(reply(call("update_plan", PLAN | {"steps": ["Wait"] * 7})), reply(VOTE))
    assert played.decision.agenda is None
    assert "at most 6 items" in results(llm)[-1]


def test_a_plan_outlasts_a_shortened_prompt():
    table = Village().night("P5", heal=True)
    said = Move("speak", {"text": "Hello."})
    table.apply({"P1": Decision("P1", said, agenda=Agenda("Get P3 exiled"))})
    view, prompt = table.until("vote").view("P1"), Prompt(table.game.texts)
    while prompt.shorten(view, "too_long"):
        assert "Get P3 exiled" in str(prompt.messages(view, table.asks[0]))
    assert len(prompt.messages(view, table.asks[0])) == 1


def test_a_query_reads_the_seats_own_view_and_is_a_span(turn, llm):
    table = Village(names="Ada,Bo")
    table.answer(lambda ask: {"target": "P5", "text": "Bite P5."} if ask.seat < "P3" else None)
    table.night("P5", heal=True)
    while table.asks[0].prompt == "speak":
        table.answer(lambda ask: {"text": f"{ask.seat} here.", "claim": None})
    looks = reply(call("review_speeches", {"player": "Bo"}), call("review_claims", {}))
    played = turn(looks, reply(call("vote", move(target="P2"))), table=table, seat="P3")
    speeches, claims = (result.splitlines() for result in results(llm)[-2:])
    assert speeches == ['P2 (Bo) says: "P2 here."', "Call vote. Choices: P1, P2, P4, P5, P6"]
    assert claims[0] == "Nothing so far."
    assert (played.saves, played.decision.model_calls) == ([], 2)
    tools = [span.name for span in played.spans if span.name.startswith("execute_tool")]
    assert [name.split()[1] for name in tools] == ["review_speeches", "review_claims", "vote"]


def test_queries_stop_at_the_limit_that_the_instructions_state(turn, llm):
    played = turn(*[reply(call("review_votes", {}))] * (QUERIES_PER_TURN + 1), reply(VOTE))
    assert played.saves == [("too_many_queries", "asked_again")]
    assert played.decision.move.target == "P3"
    assert f"up to {QUERIES_PER_TURN} times" in llm.requests[0]["messages"][0]["content"]


def test_a_days_confidence_is_not_compared_with_a_nights():
    table = Village()

    def answer(confidence):
        table.apply(
            {
                ask.seat: Decision(
                    ask.seat, ask.fallback(table.chance("", "")), confidence=confidence
                )
                for ask in table.asks
            }
        )

    while table.asks[0].prompt != "speak":
        answer(0.9)
    assert confidence_drop(table.view("P1"), table.asks[0], 0.4) is None
    answer(0.9)
    vote = table.until("vote").asks[0]
    assert confidence_drop(table.view("P1"), vote, 0.4).cause == "confidence_drop"
    exiled = table.view("P1")
    exiled.events += (Event("exiled", "all", {"out": {"P1": "exiled"}}),)
    assert confidence_drop(exiled, vote, 0.4) is None


def test_a_plan_in_the_same_reply_does_not_hide_a_repeat_of_the_reasoning(turn, monkeypatch):
    def repeats_the_latest_thought(game, secrets, text, claim):
        return "private_quote" if secrets.private[-1] == text else None

    monkeypatch.setattr("wolfagents.agent.guardrails.find_leak", repeats_the_latest_thought)
    thought = "I will wait for P3 to slip before I vote."
    speech = call("speak", move(text=thought, reasoning=thought))
    played = turn(reply(call("update_plan", PLAN), speech), table=Village().night("P5", heal=True))
    assert played.saves == [("private_quote", "asked_again")]
