"""The parts of a speech that answer the table: its news, its accusations and its seers.
Each gives a sentence, or nothing where there is nothing to say."""

from itertools import takewhile

from wolfagents.engine.events import Seat
from wolfagents.games.werewolf.offline.mind import Mind

SHOWS_MANNER = 0.4


def aside(mind: Mind) -> str:
    """A stock manner shows in a turn of phrase. A user's own is beyond this model."""
    cast = mind.view.last("cast")
    manner = cast and cast["manners"][mind.me]
    asides = [m["asides"] for m in mind.texts.entries["cast.manners"] if m["about"] == manner]
    shows = asides and mind.me in mind.alive and mind.rng.random() < SHOWS_MANNER
    return str(mind.rng.choice(asides[0])) if shows else ""


def news(mind: Mind) -> str:
    """The night is for the day's first two living speakers to speak of."""
    phase, dawn = mind.view.all("phase")[-1]["name"], mind.view.last("dawn")
    if mind.me not in mind.alive:
        return mind.say("farewell")
    if not dawn:
        return mind.say("campaign")
    earlier = _speakers_this_phase(mind)
    if phase == "runoff":
        return "" if earlier else mind.say("after_tie", seats=mind.view.all("tie")[-1]["tied"])
    dead = list(dawn["out"])
    if len(earlier) >= (2 if dead else 1):
        return ""
    seers = [seat for seat in dead if seat in mind.talk.reports]
    if len(seers) > 1:
        return mind.say("seers_died", seats=seers)
    if claimant := next((seat for seat in seers + dead if mind.worth(seat) > 1), None):
        role, believed = mind.talk.claims[claimant], mind.odds[claimant] < 0.5
        return mind.say("claimant_died", seat=claimant, role=role, believed=believed)
    return mind.say("after_deaths", seats=dead) if dead else mind.say("after_peace")


def answer(mind: Mind, accused: Seat | None) -> str:
    """To the last who accused this seat since it spoke, or else to the last who accused another."""
    since = list(takewhile(lambda said: said[0] != mind.me, reversed(mind.talk.today)))
    for speaker, heard in since:
        if mind.me in heard.accused:
            return _defence(mind, speaker, checked=bool(heard.checks.get(mind.me)))
    if not (latest := next((said for said in since if said[1].accused), None)):
        return ""
    speaker, heard = latest
    if (target := heard.accused[-1]) not in mind.ballot or target in heard.checks:
        return ""
    if target == accused:
        return mind.say("agree", by=speaker, seat=target)
    if mind.odds[target] < 0.25:
        return mind.say("disagree", by=speaker, seat=target, seer=_cleared_by(mind, target))
    return mind.say("prefer", by=speaker, seat=target) if accused else ""


def stance(mind: Mind, accused: Seat | None) -> str:
    """Which living seer this seat believes."""
    seers = [seat for seat in mind.talk.reports if seat != mind.me]
    best = min(seers, key=mind.odds.__getitem__, default=None)
    if best is None or best == accused or best not in mind.alive or mind.odds[best] > 0.5:
        return ""
    named = [seat for seat in mind.alive if mind.talk.reports[best].get(seat)]
    if named and accused not in named:
        return ""  # to believe a seer is to follow its check
    if len(seers) > 1:
        return mind.say("side_with", seat=best)
    return mind.say("lone_seer", seat=best) if mind.rng.random() < 0.5 else ""


def rival(mind: Mind, accused: Seat | None) -> str:
    """A seer doesn't let another's claim pass, even with someone else to accuse."""
    others = [s for s in mind.talk.reports if s in mind.alive and s not in (mind.me, accused)]
    only_one = mind.counts.get("seer") == 1
    return mind.say("clues.claims_my_role", seat=others[0]) if others and only_one else ""


def no_case(mind: Mind) -> str:
    """With nothing against anyone, it asks to hear someone and casts no doubt."""
    spoken = {speaker for speaker, _ in mind.talk.today}
    unheard = [seat for seat in mind.ballot if seat not in spoken]
    named = [seat for seat in unheard if any(each.get(seat) for each in mind.talk.reports.values())]
    if named and mind.me in mind.alive:
        return mind.say("hear_answer", seat=named[0])
    if unheard and mind.me in mind.alive and mind.view.last("dawn"):
        return mind.say("hear_first", seat=mind.rng.choice(unheard))
    return mind.say("no_case")


def _defence(mind: Mind, accuser: Seat, checked: bool) -> str:
    if checked:
        return mind.say("deny_check", by=accuser)
    if seer := _cleared_by(mind, mind.me):
        return mind.say("deny_cleared", by=accuser, seer=seer)
    voted = (mind.view.last("votes") or {"votes": {}})["votes"].get(mind.me)
    if voted and mind.odds[voted] > 0.6:
        return mind.say("deny_record", by=accuser, seat=voted)
    return mind.say("deny", by=accuser)


def _cleared_by(mind: Mind, seat: Seat) -> Seat | None:
    seers = (seer for seer, report in mind.talk.reports.items() if report.get(seat) is False)
    return next((seer for seer in seers if seer != mind.me and mind.odds[seer] < 0.5), None)


def _speakers_this_phase(mind: Mind) -> list[Seat]:
    speakers: list[Seat] = []
    for event in mind.view.events:
        if event.type == "phase":
            speakers = []
        elif event.type == "speech" and event.data["speaker"] in mind.alive:
            speakers.append(event.data["speaker"])
    return speakers
