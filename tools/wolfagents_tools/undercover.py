"""The host's tool in Undercover."""

from wolfagents_tools.base import Turn, move
from wolfagents_tools.fields import (
    Confidence,
    Reasoning,
)


def pick_words(
    turn: Turn,
    reasoning: Reasoning,
    confidence: Confidence,
    civilian_word: str,
    undercover_word: str,
) -> str:
    return turn.play(
        reasoning, confidence, civilian_word=civilian_word, undercover_word=undercover_word
    )


PickWords = move(pick_words, words=("civilian_word", "undercover_word"))
