"""All that a table has said. A speech's fields count for more than its words."""

from dataclasses import dataclass, field
from typing import Any

from wolfagents.engine.events import Seat, View
from wolfagents.engine.mentions import with_seat_ids
from wolfagents.engine.texts import Texts
from wolfagents.games.werewolf.offline.hearing.reading import SEER, Heard, read

_CHECKS = ("checked_good", "checked_wolf")


@dataclass
class Talk:
    claims: dict[Seat, str] = field(default_factory=dict)
    reports: dict[Seat, dict[Seat, bool]] = field(default_factory=dict)  # seer: {seat: is a wolf}
    accusations: list[tuple[Seat, Seat]] = field(default_factory=list)  # who, whom
    today: list[tuple[Seat, Heard]] = field(default_factory=list)  # each speech, and who made it


def listen(view: View, texts: Texts, wolves: frozenset[str]) -> Talk:
    talk, seats, names, roles = Talk(), view.cards, view.names, _roles(view)
    for event in view.events:
        if event.type == "phase" and event.data["night"]:
            talk.today = []
        if event.type != "speech":
            continue
        speech, speaker = event.data, event.data["speaker"]
        as_seer = (speech.get("claim") or talk.claims.get(speaker)) == SEER
        words = read(with_seat_ids(speech["text"], names), texts, roles, wolves, as_seer)
        heard = _with_fields(words, speech, [seat for seat in seats if seat != speaker])
        if heard.claim:
            talk.claims[speaker] = heard.claim
        if talk.claims.get(speaker) == SEER:
            talk.reports.setdefault(speaker, {}).update(heard.checks)
        else:
            talk.reports.pop(speaker, None)
        talk.accusations += [(speaker, seat) for seat in heard.accused]
        talk.today.append((speaker, heard))
    return talk


def understand(view: View, texts: Texts, wolves: frozenset[str], text: str) -> dict[str, Any]:
    """The fields that a draft's words would fill. Of several seats, each takes the last."""
    as_seer = listen(view, texts, wolves).claims.get(view.seat) == SEER
    heard = read(with_seat_ids(text, view.names), texts, _roles(view), wolves, as_seer)
    found = {
        "accusation": [seat for seat in heard.accused if seat in view.alive],
        "checked_wolf": [seat for seat, wolf in heard.checks.items() if wolf],
        "checked_good": [seat for seat, wolf in heard.checks.items() if not wolf],
    }
    others = view.cards.keys() - {view.seat}
    last = {name: seat for name, seats in found.items() for seat in seats if seat in others}
    return {"claim": heard.claim} | {name: last.get(name) for name in found}


def _roles(view: View) -> tuple[str, ...]:
    """Two of them are how anyone speaks of sides, whatever the board."""
    return tuple(sorted({*view.all("board")[0]["counts"], "werewolf", "villager"}))


def _with_fields(words: Heard, speech: dict[str, Any], others: list[Seat]) -> Heard:
    """`misheard` lists the fields in which a person corrected what their words were taken for."""
    misheard = speech.get("misheard", ())
    checks = {
        seat: wolf
        for seat, wolf in words.checks.items()
        if ("checked_wolf" if wolf else "checked_good") not in misheard and seat in others
    }
    checks |= {speech[name]: name == "checked_wolf" for name in _CHECKS if speech.get(name)}
    claim = speech.get("claim") or (None if "claim" in misheard else words.claim)
    if not claim and any(map(speech.get, _CHECKS)):
        claim = SEER
    accused = [] if "accusation" in misheard else words.accused
    if speech.get("accusation"):
        accused = [speech["accusation"]]
    accused = [*(seat for seat, wolf in checks.items() if wolf and seat not in accused), *accused]
    defended = [seat for seat in words.defended if seat in others and seat not in accused]
    return Heard(claim, checks, [seat for seat in accused if seat in others], defended)
