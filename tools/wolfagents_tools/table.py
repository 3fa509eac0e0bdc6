"""Tools that any game at a table may use."""

from wolfagents_tools.base import Turn, move, note, query
from wolfagents_tools.fields import (
    Confidence,
    FractionPerSeat,
    PlanLine,
    Reasoning,
    RoleOrNothing,
    Seat,
    SeatOrNobody,
    Steps,
)

QUERIES_PER_TURN = 6


def speak(turn: Turn, reasoning: Reasoning, confidence: Confidence, text: str) -> str:
    return turn.play(reasoning, confidence, text=text)


def speak_and_claim(
    turn: Turn,
    reasoning: Reasoning,
    confidence: Confidence,
    text: str,
    claim: RoleOrNothing = None,
    accusation: SeatOrNobody = None,
    checked_wolf: SeatOrNobody = None,
    checked_good: SeatOrNobody = None,
) -> str:
    checks = {"checked_wolf": checked_wolf, "checked_good": checked_good}
    return turn.play(reasoning, confidence, text=text, claim=claim, accusation=accusation, **checks)


def vote(turn: Turn, reasoning: Reasoning, confidence: Confidence, target: SeatOrNobody) -> str:
    return turn.play(reasoning, confidence, target=target)


def update_belief(turn: Turn, suspicion: FractionPerSeat) -> str:
    return turn.suspect(suspicion)


def update_plan(turn: Turn, goal: PlanLine, steps: Steps) -> str:
    return turn.plan(goal, steps)


def review_votes(turn: Turn) -> str:
    return turn.look_up("votes")


def review_claims(turn: Turn) -> str:
    return turn.look_up("claim")


def review_speeches(turn: Turn, player: Seat) -> str:
    return turn.look_up("speaker", player)


Speak = move(speak, words=("text",), public=True)
SpeakAndClaim = move(speak_and_claim, name="speak", words=("text",), public=True)
Vote = move(vote)
UpdateBelief = note(update_belief)
UpdatePlan = note(update_plan)
ReviewVotes = query(review_votes)
ReviewClaims = query(review_claims)
ReviewSpeeches = query(review_speeches)
QUERIES = ReviewVotes, ReviewClaims, ReviewSpeeches
NOTES = {UpdateBelief.name, UpdatePlan.name}
