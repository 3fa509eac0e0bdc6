"""Tells what a speaker says in earnest from what is quoted, supposed, reported, denied or asked."""

from collections.abc import Iterator, Sequence

from wolfagents.games.werewolf.leaks._tokens import Sentence

Mood = frozenset[str]

_SPEAKER = {"I", "MY", "WE", "OUR", "DUO", "SELF"}
_GUILT = {"WOLF", "PACK", "MATE", "KILL"}
_IN_EARNEST = ("BUT", "BECAUSE", "ADMIT")
_REPORTS = ("SAY", "MAYBE", "SUSPECT")
# The mood that a word sets for the rest of its clause.
_OPENS = {"IF": "supposed", "NOT": "denied", "ASK": "asked"} | dict.fromkeys(_REPORTS, "reported")
_FRAMES = {"supposed", "reported"}


def moods(draft: Sequence[Sentence]) -> Iterator[list[Mood]]:
    """For each word of each sentence, the ways in which the speaker stands back from it."""
    quoted = False
    story: set[str] = set()
    for sentence in draft:
        found: list[Mood] = []
        carried = set(story)
        for clause in _clauses([token.symbol for token in sentence]):
            if clause[0] in _IN_EARNEST:
                carried = set()
            mood = frozenset(carried | _whole_clause(clause))
            for index, symbol in enumerate(clause):
                quoted ^= symbol == '"'
                found.append(mood | {"quoted"} if quoted else mood)
                if symbol in _OPENS and not _stands_behind(clause[max(0, index - 3) : index + 1]):
                    mood |= {_OPENS[symbol]}
            # "Say I'm the wolf. My partner..." stays in the story until the speaker leaves it.
            if mood & _FRAMES and _SPEAKER.intersection(clause) and _GUILT.intersection(clause):
                story = carried = carried | {"story"}
            elif mood & _FRAMES and not _is_about_others(clause):
                carried = carried | {"framed"}
        yield found


def _whole_clause(clause: list[str]) -> set[str]:
    marks = {
        "asked": clause[-1] == "?",
        "unreal": "WOULD" in clause,
        "supposed": "IF" in clause[-2:] or clause[0] == "WERE",  # "……的话，", "Were I..."
    }
    return {mood for mood, marked in marks.items() if marked}


def _stands_behind(words: list[str]) -> bool:
    """Do `words` end in "I say", "I think" or "nobody suspects", which report nothing?"""
    return words[-1] in _REPORTS and ("I" in words or "NOBODY" in words)


def _is_about_others(clause: list[str]) -> bool:
    """Is this a complete "if P3 goes," whose frame ends with it?"""
    return clause[0] == "IF" and not _SPEAKER.intersection(clause) and len(clause) > 3


def _clauses(symbols: list[str]) -> Iterator[list[str]]:
    clause: list[str] = []
    for symbol in symbols:
        if symbol in ("BUT", "BECAUSE") and clause:
            yield clause
            clause = []
        clause.append(symbol)
        if symbol in (",", ":"):
            yield clause
            clause = []
    if clause:
        yield clause
