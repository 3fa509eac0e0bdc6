"""What the offline model makes of table talk: claims, reported checks and accusations."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from wolfagents.engine.events import Seat, View
from wolfagents.engine.mentions import with_seat_ids
from wolfagents.engine.texts import Texts

_SENTENCE_END = re.compile(r"(?<=[.!?。！？;；])")


@dataclass
class Talk:
    claims: dict[Seat, str] = field(default_factory=dict)
    reports: dict[Seat, dict[Seat, bool]] = field(default_factory=dict)  # seer: {seat: is a wolf}
    accusations: list[tuple[Seat, Seat]] = field(default_factory=list)  # who, whom


def listen(view: View, texts: Texts, roles: tuple[str, ...]) -> Talk:
    talk, seats = Talk(), view.cards
    for speech in view.speeches:
        speaker, accused = speech["speaker"], speech.get("accusation")
        said_role, verdicts, suspects = _read(speech["text"], texts, roles)
        verdicts = {s: wolf for s, wolf in verdicts.items() if s in seats and s != speaker}
        claim = speech.get("claim") or said_role
        if claim:
            talk.claims[speaker] = claim
        if talk.claims.get(speaker) == "seer":
            if claim and accused and not verdicts:
                verdicts = {accused: True}  # "I'm the seer, and I accuse P3" reports a check
            talk.reports.setdefault(speaker, {}).update(verdicts)
        named = [accused] if accused else [*(s for s, wolf in verdicts.items() if wolf), *suspects]
        talk.accusations += [
            (speaker, s) for s in dict.fromkeys(named) if s in seats and s != speaker
        ]
    return talk


@lru_cache(maxsize=1024)
def _read(
    text: str, texts: Texts, roles: tuple[str, ...]
) -> tuple[str | None, dict[Seat, bool], list[Seat]]:
    """The role that a speech claims, the sides that it states, and whom it merely suspects."""

    def find(key: str, sentence: str, **words: str) -> list[Any]:
        return re.findall(texts(f"hearing.{key}", **words), sentence, re.IGNORECASE)

    claim, suspects = None, []
    verdicts: dict[Seat, bool] = {}
    for sentence in _SENTENCE_END.split(with_seat_ids(text).replace("’", "'")):
        if find("unreal", sentence):
            continue
        claim = next((r for r in roles if find("claim", sentence, role=texts.name(r))), claim)
        wolves = find("wolf", sentence)
        suspects += find("suspect", sentence)
        if find("hedge", sentence):
            suspects += wolves
        else:
            verdicts |= dict.fromkeys(wolves, True) | dict.fromkeys(find("good", sentence), False)
    return claim, verdicts, suspects
