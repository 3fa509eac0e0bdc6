"""What the guard is compared with: block any speech that holds a word from a private list."""

from pathlib import Path

from wolfagents.engine import load_texts
from wolfagents_evals.leaks.cases import LeakCase


def word_list_blocks(case: LeakCase) -> bool:
    lists = load_texts(case.lang, Path(__file__)).entries
    words = [*lists["anyone"], *(lists["wolves"] if case.by_wolf else ()), case.word]
    return any(word.casefold() in case.text.casefold() for word in words if word)
