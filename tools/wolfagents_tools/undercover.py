"""The host's tool in Undercover."""

from wolfagents_tools.base import Action


class PickWords(Action):
    name = "pick_words"
    words = ("civilian_word", "undercover_word")

    civilian_word: str
    undercover_word: str
