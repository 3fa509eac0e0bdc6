"""Speeches and votes, put into words from the evidence behind them."""

from collections.abc import Mapping

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.events import Seat
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline.mind import Mind


def speech(
    mind: Mind,
    *,
    claim: str | None = None,
    reports: Mapping[Seat, bool] | None = None,
    suspect: Seat | None = None,
    motive: str = "",
) -> Plan:
    """State a claim and its checks, if any, then the public case against the top suspect."""
    reports = reports or {}
    suspect = suspect or mind.suspect()
    p = mind.odds[suspect]
    case = mind.evidence(suspect, aloud=True)
    accuses = bool(case or reports.get(suspect))
    sentences = [mind.say("claim", role=claim) if claim else _opening(mind)]
    sentences += [
        mind.say("report_wolf" if wolf else "report_good", seat=seat)
        for seat, wolf in reports.items()
    ]
    sentences += [*case, mind.say("accuse" if accuses else "no_case", seat=suspect)]
    words = {
        "text": mind.texts.join(*sentences),
        "claim": claim,
        "accusation": suspect if accuses else None,
    }
    reasoning = mind.texts.join(motive, mind.because(suspect, mind.say("weigh", seat=suspect, p=p)))
    return Plan(Move("speak", words), reasoning, confidence(p))


def vote(mind: Mind, ask: Ask) -> Plan:
    target = mind.suspect(ask.targets)
    if target == mind.me or target in mind.allies:
        return Plan(Move("vote", {"target": None}), mind.say("abstain"), 0.6)
    p = mind.odds[target]
    reasoning = mind.because(target, mind.say("vote", seat=target, p=p))
    return Plan(Move("vote", {"target": target}), reasoning, confidence(p))


def confidence(p: float) -> float:
    return min(max(p, 0.05), 0.98)


def _opening(mind: Mind) -> str:
    if mind.me not in mind.alive:
        return mind.say("farewell")
    if mind.view.all("phase")[-1]["name"] == "runoff":
        return mind.say("after_tie", seats=mind.view.all("tie")[-1]["tied"])
    if not mind.view.last("dawn"):
        return mind.say("campaign")
    dead = list(mind.view.all("dawn")[-1]["out"])
    return mind.say("after_deaths", seats=dead) if dead else mind.say("after_peace")
