"""Evidence about a seat, and what public events give of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from wolfagents.engine.events import Seat
from wolfagents.games.werewolf.offline.hearing import Heard

if TYPE_CHECKING:
    from wolfagents.games.werewolf.offline.mind import Mind

SURE = 1e6  # the likelihood ratio of a fact; finite, so that contradictions still give odds
NOTICES_IDLERS = 0.4


@dataclass(frozen=True, slots=True)
class Clue:
    """Evidence about one seat. It is put into words by `offline.clues.<key>`."""

    seat: Seat
    ratio: float  # how many times likelier this is if the seat is a wolf
    key: str
    data: dict[str, Any] = field(default_factory=dict)
    counted: bool = True  # False where the seer hypotheses weigh it instead

    @classmethod
    def certain(cls, seat: Seat, wolf: bool, key: str) -> "Clue":
        return cls(seat, SURE if wolf else 1 / SURE, key)

    @classmethod
    def check(cls, seat: Seat, wolf: bool) -> "Clue":
        return cls.certain(seat, wolf, "my_check_wolf" if wolf else "my_check_good")


def deaths(mind: "Mind") -> Iterator[Clue]:
    for event in mind.view.events:
        if event.type == "dawn":  # of two dead, one was probably poisoned as a suspect
            dead = event.data["out"]
            yield from (Clue(seat, 0.1 if len(dead) == 1 else 0.7, "died") for seat in dead)
        elif event.public:
            for seat, role in event.data.get("roles", {}).items():
                yield Clue.certain(seat, role in mind.wolf_roles, "card_shown")


def claims(mind: "Mind") -> Iterator[Clue]:
    claimed = Counter(mind.talk.claims.values())
    for seat, role in mind.talk.claims.items():
        if seat == mind.me or role == "villager":
            continue
        rivals = [s for s, r in mind.talk.claims.items() if r == role and s != seat]
        if role in mind.wolf_roles:
            yield Clue(seat, 20, "confessed")
        elif claimed[role] > mind.counts.get(role, 0) and rivals:
            rival = mind.me if mind.me in rivals else rivals[0]
            key = "claims_my_role" if rival == mind.me else "contested"
            yield Clue(seat, 3, key, {"role": role, "rival": rival}, counted=role != "seer")
        elif role != "seer":
            yield Clue(seat, 0.3, "uncontested")
        if role == mind.role and mind.counts.get(role) == 1:
            mind.private.append(Clue(seat, 30, "claims_my_role", {"role": role}))
    for seer, report in mind.talk.reports.items():
        for seat, wolf in report.items():
            if wolf and seer != mind.me and seat != mind.me:
                yield Clue(seat, 4, "reported", {"seer": seer}, counted=False)
            elif wolf and seat == mind.me:
                yield Clue(seer, 5, "reported_me", counted=False)


def conduct(mind: "Mind") -> Iterator[Clue]:
    for poll in mind.view.all("votes"):
        for voter, target in poll["votes"].items():
            if target and voter != mind.me:
                p = mind.odds[target]  # wolves seldom vote for a wolf
                ratio = (0.3 * p + 1.3 * (1 - p)) / (1.3 * p + 0.8 * (1 - p))
                key = "voted_me" if target == mind.me else "voted"
                yield Clue(voter, ratio, key, {"target": target, "sure": p < 0.2})
    for voter, backed in (mind.view.last("sheriff_votes") or {"votes": {}})["votes"].items():
        if backed and voter != mind.me:  # wolves mostly back a wolf
            yield Clue(voter, 0.5 + 1.5 * mind.odds[backed] ** 2, "backed", {"target": backed})
    for speaker, target in dict.fromkeys(mind.talk.accusations):
        if mind.talk.reports.get(speaker, {}).get(target):
            continue  # a check, which the seer hypotheses weigh
        if target == mind.me:
            yield Clue(speaker, 1.3, "accused_me")
        elif speaker != mind.me and mind.odds[target] < 0.15:
            yield Clue(speaker, 1.3, "accused_innocent", {"target": target})
        elif speaker != mind.me:
            yield Clue(target, 1 + 0.3 * (1 - mind.odds[speaker]), "accused", {"by": speaker})
    campaigned = (mind.view.last("candidates") or {}).get("candidates", ())
    for speaker, heard in mind.talk.today[1:]:  # the first had nothing to go on
        idle = heard == Heard() and speaker not in (*mind.talk.claims, *campaigned)
        if idle and speaker != mind.me and mind.rng.random() < NOTICES_IDLERS:
            yield Clue(speaker, 1.05, "noncommittal")
