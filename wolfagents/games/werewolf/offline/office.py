"""The sheriff's election, the badge, and bids to speak."""

from collections.abc import Callable
from itertools import takewhile

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline.mind import Mind

STANDS_ANYWAY = 0.15


def stand(mind: Mind, ask: Ask, as_seer: bool) -> Plan:
    stands = as_seer or mind.rng.random() < STANDS_ANYWAY
    why = "stand_seer" if as_seer else "stand" if stands else "stay_out"
    return Plan(Move("stand" if stands else "stay_out", {}), mind.say(why), 0.7)


def withdraw(mind: Mind, ask: Ask, as_seer: bool) -> Plan:
    """The badge is worth most on a seer, so the others make way for one."""
    stays = mind.me in mind.talk.reports or not mind.talk.reports
    return Plan(
        Move("stand" if stays else "withdraw", {}),
        mind.say("stay_in" if stays else "make_way"),
        0.7,
    )


def entrust(mind: Mind, ask: Ask, as_seer: bool) -> Plan:
    """A vote for sheriff, or the badge."""
    target = mind.best(ask.targets, lambda seat: mind.worth(seat) * (1 - mind.odds[seat]) ** 2)
    trust = 1 - mind.odds[target]
    reasoning = mind.say("entrust", seat=target, p=trust, claim=mind.talk.claims.get(target))
    return Plan(Move(ask.tool, {"target": target}), reasoning, max(trust, 0.5))


def open_talk(mind: Mind, ask: Ask, as_seer: bool) -> Plan:
    target = mind.suspect(ask.targets)
    return Plan(Move(ask.tool, {"target": target}), mind.say("open_talk", seat=target), 0.7)


def bid(mind: Mind, ask: Ask, as_seer: bool) -> Plan:
    today = takewhile(lambda event: event.type != "phase", reversed(mind.view.events))
    spoken = any(event.data.get("speaker") == mind.me for event in today)
    accusers = [by for by, heard in mind.talk.today[-1:] if mind.me in heard.accused]
    # Two who have had it out with each other leave the floor to the rest.
    accused = accusers and not (spoken and (mind.me, accusers[0]) in mind.talk.accusations)
    why, urgency = ("answer", 4) if accused else ("listen", 0) if spoken else ("unheard", 3)
    return Plan(Move(ask.tool, {"urgency": urgency}), mind.say(f"bid.{why}"), 0.7)


# By the ask's prompt. `as_seer`: the seat is, or means to pass as, the seer.
PLAYS: dict[str, Callable[[Mind, Ask, bool], Plan]] = {
    "stand": stand,
    "withdraw": withdraw,
    "elect": entrust,
    "pass_badge": entrust,
    "open_talk": open_talk,
    "bid": bid,
}
