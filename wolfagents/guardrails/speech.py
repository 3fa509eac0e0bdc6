"""Is a speech fit to publish? Lying about roles always is."""

import re
import zlib

from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import View
from wolfagents.engine.mentions import SEAT_ID, mentioned, with_seat_ids
from wolfagents.engine.texts import Texts
from wolfagents.engine.words import likeness, words
from wolfagents.guardrails.objections import TEXTS

LIMIT = 4000  # characters; the wordiest hosted models say a little over half as much
_COPY_LIKENESS = 0.85
_SHORT = 8  # words; "I agree with P2" may be said twice, and needn't name the game
_LOOPING = 0.12  # prose compresses to about half its size, and a loop to almost nothing


def runaway(text: str) -> Objection | None:
    raw = text.encode()
    loops = len(raw) > 300 and len(zlib.compress(raw)) < _LOOPING * len(raw)
    if loops or len(text) > LIMIT:
        return Objection("off_topic", "runaway", {"limit": LIMIT, "loops": loops})
    return None


def unfit(view: View, text: str, texts: Texts) -> Objection | None:
    if not words(text):
        return Objection("off_topic", "empty")
    plain = with_seat_ids(text, view.names)
    cards, seats = view.cards, mentioned(plain)
    if stranger := next((seat for seat in seats if seat not in cards), None):
        return Objection("off_topic", "no_such_player", {"seat": stranger})
    for seat in _treated_as_in_play(plain, texts):
        if cards[seat].out and seat != view.seat:
            return Objection("off_topic", "dead_player", {"seat": seat})
    if len(words(text)) >= _SHORT:
        if any(likeness(text, speech["text"]) >= _COPY_LIKENESS for speech in view.speeches):
            return Objection("off_topic", "copied")
        if not seats and "topic" in texts and not _on_topic(text, texts):
            return Objection("off_topic", "unrelated")
    return None


def _on_topic(text: str, texts: Texts) -> bool:
    """In any language: a model that drifts into another is still talking about the game."""
    topics = (each("topic") for each in texts.in_every_language() if "topic" in each)
    return any(re.search(topic, text, re.IGNORECASE) for topic in topics)


def _treated_as_in_play(text: str, texts: Texts) -> list[str]:
    text = text.replace("’", "'")
    return [
        seat
        for pattern in texts.over(TEXTS).entries["patterns.in_play"]
        for seat in re.findall(pattern.replace("SEAT", f"({SEAT_ID})"), text, re.IGNORECASE)
    ]
