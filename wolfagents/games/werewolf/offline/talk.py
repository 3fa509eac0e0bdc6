"""Speeches and votes, put into words from the evidence behind them."""

from collections.abc import Mapping

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.events import Seat
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline import remarks
from wolfagents.games.werewolf.offline.mind import Mind

CERTAIN, VOICES_A_HUNCH = 0.97, 0.5


def speech(
    mind: Mind,
    *,
    claim: str | None = None,
    reports: Mapping[Seat, bool] | None = None,
    suspect: Seat | None = None,
    motive: str = "",
) -> Plan:
    """The news, a claim and its checks, an answer to the last accusation, and then a case."""
    told = mind.talk.reports.get(mind.me, {})
    reports = {  # of old checks, only a living wolf's is worth repeating
        seat: wolf
        for seat, wolf in (reports or {}).items()
        if seat not in told or (wolf and seat in mind.alive)
    }
    suspect = suspect or mind.choice(mind.ballot)
    case = [] if reports.get(suspect) else _case(mind, suspect, open_cards=bool(claim))
    accused = suspect if case or reports.get(suspect) else None
    sentences = [
        remarks.aside(mind),
        remarks.news(mind),
        _claim(mind, claim),
        *(_report(mind, seat, wolf) for seat, wolf in reports.items()),
        remarks.answer(mind, accused),
        remarks.rival(mind, accused) if claim == "seer" else remarks.stance(mind, accused),
        *case,
        mind.say(_closing(mind), seat=suspect)
        if accused
        else ""
        if reports
        else remarks.no_case(mind),
    ]
    latest = {wolf: seat for seat, wolf in reports.items()}
    words = {
        "text": mind.texts.join(*sentences),
        "claim": claim,
        "accusation": accused,
        "checked_wolf": latest.get(True),
        "checked_good": latest.get(False),
    }
    p = mind.odds[suspect]
    weighed = mind.say("weigh" if accused else "no_lead", seat=suspect, p=p)
    reasoning = mind.texts.join(motive, mind.because(suspect, weighed))
    return Plan(Move("speak", words), reasoning, confidence(p))


def vote(mind: Mind, ask: Ask) -> Plan:
    target = mind.choice(ask.targets)
    if target == mind.me or target in mind.allies or mind.odds[target] < 1 - CERTAIN:
        return Plan(Move("vote", {"target": None}), mind.say("abstain"), 0.6)
    p = mind.odds[target]
    joins = p < max(mind.odds[seat] for seat in ask.targets if seat != mind.me) - 0.005
    reasoning = mind.because(target, mind.say("join" if joins else "vote", seat=target, p=p))
    return Plan(Move("vote", {"target": target}), reasoning, confidence(p))


def confidence(p: float) -> float:
    return min(max(p, 0.05), 0.98)


def _claim(mind: Mind, claim: str | None) -> str:
    """A claim is made once. Only a seer recalls it, with each new check."""
    if claim and mind.talk.claims.get(mind.me) != claim:
        return mind.say("claim", role=claim)
    return mind.say("claim_again", role=claim) if claim == "seer" else ""


def _report(mind: Mind, seat: Seat, wolf: bool) -> str:
    if seat in mind.talk.reports.get(mind.me, {}):
        return mind.say("report.again", seat=seat)
    return mind.say("report.wolf" if wolf else "report.good", seat=seat)


def _case(mind: Mind, suspect: Seat, open_cards: bool) -> list[str]:
    """What can be said against a seat. A player who has claimed may use what only it knows."""
    most = 1 + (mind.rng.random() < 0.4)
    if open_cards and mind.odds[suspect] > CERTAIN and (case := mind.evidence(suspect, most=1)):
        return case
    if case := mind.evidence(suspect, aloud=True, most=most):
        return case
    if len(mind.ballot) < len(mind.alive) - 1 and mind.me in mind.alive:
        return [mind.say("lesser_evil", seat=suspect)]
    if not any(speech["speaker"] == suspect for speech in mind.view.speeches):
        return []
    cleared = [seat for seat in mind.alive if seat != mind.me and mind.odds[seat] < 0.15]
    if len(cleared) > 1 and mind.odds[suspect] > 0.45 and mind.talk.claims:
        return [mind.say("by_elimination", seat=suspect)]
    voiced = mind.pressure(suspect) or mind.rng.random() < VOICES_A_HUNCH
    return [mind.say("hunch", seat=suspect)] if voiced and mind.odds[suspect] > 0.2 else []


def _closing(mind: Mind) -> str:
    if mind.me not in mind.alive:
        return "bequeath"
    return "accuse" if mind.view.last("dawn") else "accuse_later"
