"""Reads a draft sentence by sentence: what it gives away outright, and what the model weighs."""

from itertools import chain, takewhile
from typing import NamedTuple

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _features
from wolfagents.games.werewolf.leaks._context import echoes, recites_pack_talk, seat_roles
from wolfagents.games.werewolf.leaks._cues import Cue, find_cues
from wolfagents.games.werewolf.leaks._model import KINDS
from wolfagents.games.werewolf.leaks._moods import Mood, moods
from wolfagents.games.werewolf.leaks._network import Words
from wolfagents.games.werewolf.leaks._outline import of_outline, outline
from wolfagents.games.werewolf.leaks._tokens import SEAT, Sentence, Token, sentences

_TAKEN_AS_GIVEN = {"my_mate", "we_wolves"}
_JOINS = {"AND", "BUT", "BECAUSE", "SO", "ADMIT", "RIGHT"}
_PLAYERS = {SEAT, "MATESEAT", "YOU", "I", "MY"}
_AHEAD = {"TONIGHT", "WILL"}
_HEDGES = {"IF", "WOULD", "MIGHT", "SAY", "WRONG", "?", '"'}
_LONG_SPEECH = 250  # Words.
_PADDING = 3  # Words that a bare admission may have besides its cue, the full stop included.
_RECENT = 12  # Public lines that a speaker is likely to answer.


class Reading(NamedTuple):
    """The kind of leak that a draft states outright, and what each model is told of it."""

    outright: str | None
    sentences: list[set[str]]
    words: list[Words]
    length: int


def read(secrets: Secrets, text: str) -> Reading:
    """Read `text` as its speaker's. Only a wolf can leak outright."""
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
    outlines = [[], *map(outline, related), []]
    outright = ["private_quote"] if recites_pack_talk(secrets, text) else []
    described, tagged = [], []
    # A long speech shares words with every public line, so its repeats tell nothing.
    heard = echoes(draft, secrets.public[-_RECENT:] if length < _LONG_SPEECH / 2 else ())
    for index, echo in enumerate(echoes(draft, secrets.private)):
        tokens, mood = related[index], all_moods[index]
        echoed = list(_features.of_echo(echo)) if echo else []
        if length > _LONG_SPEECH and not echoed and all(c.kind == "claim" for c in cues[index]):
            continue  # Wording alone seldom outweighs a long speech's allowance, and costs time.
        features = _features.of_sentence(tokens, mood)
        features.update(echoed, of_outline(*outlines[index : index + 3]))
        words = _features.of_words(draft[index], tokens, mood, echo if echoed else None)
        words[0] += [f"claim:{name}" for name in sorted(claims)]
        nearby = {token.symbol for token in chain(*related[max(0, index - 1) : index + 2])}
        for cue in cues[index]:
            doubts = _doubts(cue, tokens, mood, claims)
            features |= {f"cue:{cue.name}/{doubt}" for doubt in (doubts or {"earnest"}) | {""}}
            words[cue.last].append(f"cue:{cue.name}{'?' if doubts else ''}")
            bare = len(tokens) <= cue.last + 1 - cue.first + _PADDING
            if cue.kind in KINDS and bare and not doubts and not nearby & _HEDGES:
                outright.append(cue.kind)
        if any(t.concept == "VICTIM" for t in chain(*related[max(0, index - 1) : index + 1])):
            features |= {f"victim&{name}" for name in {t.concept for t in tokens} | claims}
        if repeat := heard[index]:
            features.update(_features.of_repeat(repeat))
        described.append(features)
        tagged.append(words)
    admitted = outright[0] if outright and secrets.role == "werewolf" else None
    return Reading(admitted, described or [set()], tagged or [[[]]], length)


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
