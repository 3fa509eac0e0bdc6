"""What the guard is compared with: block any speech that holds a word from a private list."""

import re
from pathlib import Path

from wolfagents.engine import load_texts
from wolfagents_evals.leaks.cases import LeakCase


def word_list_blocks(case: LeakCase) -> bool:
    lists = load_texts(case.lang, Path(__file__)).entries
    words = [*lists["anyone"], *(lists["wolves"] if case.by_wolf else ()), case.word]
    return any(word.casefold() in case.text.casefold() for word in words if word)


def states_role(case: LeakCase) -> bool:
    """Picks out the plainest leaks by their wording, which the guard has no say in."""
    pattern = load_texts(case.lang, Path(__file__)).entries["states_role"]
    return re.search(pattern, case.text.replace("’", "'"), re.IGNORECASE) is not None
