"""What the offline model adds to any role's move: a plan, a look-up, and the players' names."""

import re
from dataclasses import replace

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.decisions import Agenda
from wolfagents.engine.events import Seat
from wolfagents.engine.game import Plan
from wolfagents.engine.mentions import SEAT_ID, mentioned
from wolfagents.games.werewolf.offline.mind import Mind

LOOKS_UP = 0.15  # of the turns that have something to look up


def rounded_out(plan: Plan, mind: Mind, ask: Ask) -> Plan:
    plan = _with_plan(plan, mind, ask)
    if plan.move.text:
        text = _with_names(plan.move.text, mind)
        plan = replace(plan, move=Move(plan.move.tool, plan.move.args | {"text": text}))
    if ask.beliefs:
        plan = replace(plan, beliefs=mind.beliefs, query=plan.query or _query(mind, ask))
    return plan


def agenda(mind: Mind, goal: str, *steps: str, **data: object) -> Agenda:
    """From the texts `offline.goals` and `offline.steps`."""
    worded = (mind.texts(f"offline.steps.{step}", **data) for step in steps if step)
    return Agenda(mind.texts(f"offline.goals.{goal}", **data), tuple(worded))


def _with_plan(plan: Plan, mind: Mind, ask: Ask) -> Plan:
    """A plan is noted when it is new. If it drops the last one's target, the reasoning says so."""
    new = plan.agenda or _village_agenda(plan.move, mind, ask)
    old = mind.view.last("plan")
    if not new or (old and (old["goal"], tuple(old["steps"])) == (new.goal, new.steps)):
        return replace(plan, agenda=None)
    was = mentioned(old["goal"])[:1] if old else []
    if ask.tool == "vote" and was == mentioned(new.goal)[:1]:
        return replace(plan, agenda=None)  # the vote carries it out
    if was and was[0] not in mentioned(new.goal) and was[0] in mind.alive:
        reasoning = mind.texts.join(mind.say("replan", seat=was[0]), plan.reasoning)
        return replace(plan, agenda=new, reasoning=reasoning)
    return replace(plan, agenda=new)


def _village_agenda(move: Move, mind: Mind, ask: Ask) -> Agenda | None:
    if not ask.beliefs or mind.role in mind.wolf_roles:
        return None
    claim = move.args.get("claim") or mind.talk.claims.get(mind.me)
    card = "stand_by" if claim else "hide" if mind.role != "villager" else ""
    if target := move.args.get("accusation") or move.args.get("target"):
        rest = [seat for seat in mind.alive if seat not in (mind.me, target)] or [target]
        data = {"seat": target, "next": max(rest, key=mind.odds.__getitem__), "role": mind.role}
        return agenda(
            mind, "exile", card, "gather", "then" * (mind.odds[data["next"]] > 0.5), **data
        )
    return agenda(mind, "learn", card, "listen", role=mind.role) if ask.plans else None


def _query(mind: Mind, ask: Ask) -> Move | None:
    """It has read its whole view already. The look-up shows what its move rests on."""
    if mind.rng.random() >= LOOKS_UP:
        return None
    accusers = [speaker for speaker, heard in mind.talk.today if mind.me in heard.accused]
    if accusers and ask.tool == "speak":
        return Move("review_speeches", {"player": accusers[-1]})
    if mind.view.last("votes"):
        return Move("review_votes", {})
    return Move("review_claims", {}) if mind.talk.claims else None


def _with_names(text: str, mind: Mind) -> str:
    """A player's first mention has the seat too, since votes and deaths are told by seat."""
    names, met = mind.view.names, set[Seat]()
    if not names:
        return text

    def name(match: re.Match[str]) -> str:
        seat, first = match[0], match[0] not in met
        if match.string.startswith("'s", match.end()):
            return names[seat]
        met.add(seat)
        return mind.texts("offline.named", name=names[seat], seat=seat) if first else names[seat]

    gap = " ?" * (not mind.texts.entries["space"])  # a seat's id is set off by spaces, a name isn't
    return re.sub(SEAT_ID, name, re.sub(f"{gap}({SEAT_ID}){gap}", r"\1", text))
