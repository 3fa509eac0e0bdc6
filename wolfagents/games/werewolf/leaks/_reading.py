"""Reads a draft sentence by sentence: what it gives away outright, and what the model weighs."""

from itertools import chain, takewhile
from typing import NamedTuple

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _features
from wolfagents.games.werewolf.leaks._context import echoes, recites_pack_talk, seat_roles
from wolfagents.games.werewolf.leaks._cues import Cue, find_cues
from wolfagents.games.werewolf.leaks._model import KINDS
from wolfagents.games.werewolf.leaks._moods import Mood, moods
from wolfagents.games.werewolf.leaks._tokens import SEAT, Sentence, Token, sentences

_TAKEN_AS_GIVEN = {"my_mate", "we_wolves"}
_JOINS = {"AND", "BUT", "BECAUSE", "SO", "ADMIT", "RIGHT"}
_PLAYERS = {SEAT, "MATESEAT", "YOU", "I", "MY"}
_AHEAD = {"TONIGHT", "WILL"}
_LONG_SPEECH, _RUN_ON_SENTENCE = 250, 16


class Reading(NamedTuple):
    """The kind of leak that a draft states outright, its sentences' features, and its length."""

    outright: str | None
    sentences: list[set[str]]
    length: int


def read(secrets: Secrets, text: str) -> Reading:
    """Read `text` as its speaker's. Only a wolf can leak outright."""
    wolf = secrets.role == "werewolf"
    draft = sentences(text)
    roles = seat_roles(secrets)
    related = [_relate(sentence, roles) for sentence in draft]
    cues = [list(find_cues(sentence)) for sentence in related]
    all_moods = list(moods(related))
    claims = {
        cue.name
        for found, mood in zip(cues, all_moods, strict=True)
        for cue in found
        if cue.kind == "claim" and mood[cue.first] <= {"framed", "asked", "story"}
    }
    length = sum(map(len, draft))
    outright = ["private_quote"] if recites_pack_talk(secrets, text) else []
    described = []
    for index, echo in enumerate(echoes(draft, secrets.private)):
        tokens, mood = related[index], all_moods[index]
        if length > _LONG_SPEECH and not echo and all(cue.kind == "claim" for cue in cues[index]):
            continue  # Wording alone seldom outweighs a long speech's allowance, and costs time.
        features = _features.of_sentence(tokens, mood)
        for cue in cues[index]:
            doubts = _doubts(cue, tokens, mood, claims)
            features |= {f"cue:{cue.name}/{doubt}" for doubt in (doubts or {"earnest"}) | {""}}
            # People who talk at length argue both sides, and drop the "if".
            rambling = length > _LONG_SPEECH and len(tokens) > _RUN_ON_SENTENCE
            if cue.kind in KINDS and not doubts and not rambling:
                outright.append(cue.kind)
        if any(t.concept == "VICTIM" for t in chain(*related[max(0, index - 1) : index + 1])):
            features |= {f"victim&{name}" for name in {t.concept for t in tokens} | claims}
        if echo:
            features.update(_features.of_echo(echo))
        described.append(features)
    return Reading(outright[0] if outright and wolf else None, described or [set()], length)


def _relate(sentence: Sentence, roles: dict[str, str]) -> Sentence:
    """Replace each seat by what it is to the speaker."""
    return tuple(
        Token(*[roles.get(token.word, SEAT)] * 3) if token.concept == SEAT else token
        for token in sentence
    )


def _doubts(cue: Cue, tokens: Sentence, mood: list[Mood], claims: set[str]) -> set[str]:
    """Reasons to think that the speaker does not mean `cue`, or may fairly say it."""
    symbols = [token.symbol for token in tokens]
    inside, after = symbols[cue.first : cue.last + 1], symbols[cue.last + 1 :]
    doubts = set(mood[cue.first])
    if "VICTIM" in inside and "WE" not in inside:
        # To ask or suppose anything about the attack on the victim still names the victim.
        doubts = (doubts & {"quoted"}) | (claims & {"rescue"})
        # Players also attack and protect each other by day, and guess at the night to come.
        if _PLAYERS.intersection(symbols[: cue.first][-3:]) or _AHEAD.intersection(symbols):
            doubts.add("another attack")
        return doubts
    before = list(takewhile(lambda s: s not in _JOINS and s != ",", symbols[: cue.first][::-1]))
    if cue.name in _TAKEN_AS_GIVEN and {"NOT", "BE", "SAY"}.isdisjoint(before[:2]):
        doubts -= {"denied", "asked"}  # "Why vote for my packmate?" takes the packmate as given.
    elif "I" in inside and _features.OTHERS.intersection(before) and "EXPOSE" not in before:
        doubts.add("embedded")  # "P3 keeps telling you that I'm a wolf."
    if "IF" in after[:2]:
        doubts.add("supposed")
    if "SAY" in takewhile(lambda symbol: symbol not in _JOINS and symbol != "I", after):
        doubts.add("attributed")  # "I'm a wolf, says P3."
    if "WOULD" in after:
        doubts.add("unreal")
    if "?" in after and "I" in after:
        doubts.add("rhetorical")
    if "KILL" in inside or "LASTNIGHT" in inside:
        doubts |= claims & {"rescue"}  # A witch kills at night too.
    return doubts | (claims & {"innocence"})
