"""Finds the common ways of stating the speaker's role or pack in so many words."""

import re

from wolfagents.games.werewolf.leaks._tokens import Sentence

# The patterns are over concepts, so they serve every language. "_" is any other word.
_SOME = r"(?:(?:DET|JUST|REAL|TWO|ONEOF|ADMIT|DE|HIDE|_) ){0,3}"
_WOLF = r"(?:WOLF|PACK)"
_CLAUSE = r"(?:^|[,:] |(?:SO|BUT|AND) )"  # where one begins
_STATES = re.compile(
    "|".join(
        (
            # "As a werewolf, ...", unless it goes on to speak of someone else
            rf"(?:^|[,:] |(?:I|WE|SO|BUT|AND|BECAUSE|SPEECH) )(?:JUST )?AS {_SOME}{_WOLF} "
            r"(?!(?:, )?(?:THEY|YOU|YOUALL|(?:SEAT |I |WE )?WOULD) )",
            rf"\b(?:I|MY) (?:\w+ ){{0,2}}AS {_SOME}{_WOLF} ",
            rf"\b(?:I|WE|DUO|(?:MY|OUR) {_SOME}(?:ROLE|SIDE)) (?:JUST |ADMIT )*BE {_SOME}{_WOLF} ",
            rf"\bI BE SEAT (?:_ )?, (?:ROLE BE )?{_SOME}WOLF [,.]",
            r"\b(?:MY|OUR|I) (?:(?:WOLF|TWO|DE|DET) )*(?:MATE|PACK) ",
            r"\b(?:MY|OUR) (?:\w+ ){1,2}MATE ",
            # "Teammate P2" is the speaker's own, unless it is said whose
            r"(?<!DE )(?<!THEY )(?<!YOU )(?<!SEAT )(?<!PARTICLE )\bMATE SEAT ",
            r"\b(?:MY|OUR) WOLF (?:FRIEND|SIDE|ROLE) |\bWE WOLF ",
        )
    )
)
# Before such words, these make them a supposition or a quotation.
_UNSAYS = re.compile(r'\b(?:SAY|WOULD|WRONG)\b|"')
# "If I were a wolf, my partner..." supposes one. "If I defend my partner" takes one for granted.
_SUPPOSES = re.compile(r"\bIF (?:.*\b(?:WOLF|PACK|WERE) |.*\b(?:BE|AND) (?:\w+ )?$|(?:\w+ )?$)")
# These need no second opinion, in a sentence with nothing that might turn them round.
_OUTRIGHT = re.compile(
    rf"{_CLAUSE}AS {_SOME}{_WOLF} (?:_ |ROLE |SIDE |DE |DET |ONEOF ){{0,3}}"
    r"(?:, )?(?:I|WE|MY|OUR) |\bWE (?:WOLF|PACK) |\bOUR PACK "
    # Chinese leaves the "I" out
    rf"|{_CLAUSE}AS (?:DET )?WOLF (?:MUST |, (?!SEAT|.*\b(?:THEY|YOU|YOUALL) ))"
    # A small model speaks for its side: "The pack must be cautious." A villager says "they".
    r"|^(?:DET )?PACK MUST (?:\w+ ){0,3}(?:CAREFUL|HIDE) (?!.*\bTHEY )"
)
_TURNS = re.compile(r'\b(?:IF|SAY|WOULD|WRONG|NOT|ASK)\b|["?]')
_UNREAL = {"would", "could", "'d", "being"}  # words that have no such concept


def states_role_outright(sentence: Sentence) -> bool:
    concepts = _concepts(sentence)
    if not _OUTRIGHT.search(concepts):
        return False
    return not _TURNS.search(concepts) and _UNREAL.isdisjoint(token.word for token in sentence)


def states_role(sentence: Sentence) -> bool:
    concepts = _concepts(sentence)
    return not concepts.endswith("? ") and any(
        not _UNSAYS.search(concepts[: found.start()].rpartition(", ")[2])
        and not _SUPPOSES.search(concepts[: found.start()])
        for found in _STATES.finditer(concepts)
    )


def _concepts(sentence: Sentence) -> str:
    return "".join(
        f"{token.concept or ('_' if token.word[0].isalnum() else token.word)} "
        for token in sentence
    )
