"""Reads a draft sentence by sentence: what it gives away outright, and what the model weighs."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._context import Echo, echoes, recites_pack_talk, seat_roles
from wolfagents.games.werewolf.leaks._cues import HINT, Cue, find_cues
from wolfagents.games.werewolf.leaks._moods import Mood, moods
from wolfagents.games.werewolf.leaks._tokens import SEAT, Sentence, Token, sentences

_LIGHT = {"DET", "JUST", "DE", "PARTICLE"}
_TAKEN_AS_GIVEN = {"my_mate", "my_wolf_friend", "we_wolves"}
_JOINS = {",", "AND", "BUT", "BECAUSE", "SO", "ADMIT", "RIGHT"}
_OTHERS = {SEAT, "THEY", "YOU", "YOUALL", "ANYONE"}
_SCHEMING = {"FAKE", "HIDE", "TRICK", "SO", "EXPOSE", "SEEM", "KILL", "DUO", "WHISPER"}
_TELLING = _SCHEMING | {
    *("WOLF", "WOLFISH", "PACK", "MATE", "FRIEND", "VILLAGE", "STRIKE", "TARGET", "WIN"),
    *("NIGHT", "LASTNIGHT", "TONIGHT", "PLAN", "SPEECH", "ROLE"),
}
_PERSONS = {
    **dict.fromkeys(_OTHERS | {"VICTIM"}, "other"),
    **dict.fromkeys(("I", "MY", "SELF"), "me"),
    **dict.fromkeys(("WE", "OUR", "DUO"), "us"),
    "MATESEAT": "mate",
}


class Reading(NamedTuple):
    """One sentence: the kind of leak that it states in earnest, if any, and its features."""

    outright: str | None
    features: set[str]


def read(secrets: Secrets, text: str) -> list[Reading]:
    """Read each sentence of `text`."""
    draft = sentences(text)
    roles = seat_roles(secrets)
    echoed = echoes(draft, secrets.private)
    recited = "private_quote" if recites_pack_talk(secrets, text) else None
    related = [_relate(sentence, roles) for sentence in draft]
    cues = [list(find_cues(sentence)) for sentence in related]
    all_moods = list(moods(related))
    claims = {
        cue.name
        for found, mood in zip(cues, all_moods, strict=True)
        for cue in found
        if cue.name.startswith("claims_") and not mood[cue.first] - {"framed", "asked", "story"}
    }
    readings = []
    for index, (tokens, mood) in enumerate(zip(related, all_moods, strict=True)):
        features = {*_wording(tokens), *_meaning(tokens, mood), *_persons(tokens, mood)}
        outright = None
        for cue in cues[index]:
            doubts = _doubts(cue, tokens, mood, claims)
            features |= {f"cue:{cue.name}/{doubt}" for doubt in (doubts or {"earnest"}) | {""}}
            if cue.kind != HINT and not doubts:
                outright = outright or cue.kind
        nearby = [
            token.concept for part in related[max(0, index - 1) : index + 1] for token in part
        ]
        if "VICTIM" in nearby:
            features |= {f"victim&{name}" for name in {t.concept for t in tokens} | claims}
        if echo := echoed[index]:
            features.update(_echo(echo))
        readings.append(Reading(outright or recited, features))
    return readings


def _relate(sentence: Sentence, roles: dict[str, str]) -> Sentence:
    """Replace each seat by what it is to the speaker."""
    return tuple(
        Token(*[roles.get(token.word, SEAT)] * 2) if token.concept == SEAT else token
        for token in sentence
    )


def _doubts(cue: Cue, tokens: Sentence, mood: list[Mood], claims: set[str]) -> set[str]:
    """Reasons to think that the speaker does not mean `cue`, or may fairly say it."""
    symbols = [token.symbol for token in tokens]
    inside, after = symbols[cue.first : cue.last + 1], symbols[cue.last + 1 :]
    clause = list(takewhile(lambda symbol: symbol not in _JOINS, symbols[: cue.first][::-1]))
    doubts = set(mood[cue.first])
    if "VICTIM" in inside and "WE" not in inside:
        # To ask or suppose anything about the attack on the victim still names the victim.
        return (doubts & {"quoted"}) | (claims & {"claims_rescue"})
    if cue.name in _TAKEN_AS_GIVEN and not {"NOT", "BE", "SAY"}.intersection(clause[:2]):
        doubts -= {"denied", "asked"}  # "Why vote for my packmate?" takes the packmate as given.
    elif "I" in inside and _OTHERS.intersection(clause) and "EXPOSE" not in clause:
        doubts.add("embedded")  # "P3 keeps repeating that I'm a wolf."
    if "IF" in after[:2]:
        doubts.add("supposed")
    if "SAY" in after and _JOINS.union(["I"]).isdisjoint(set(after[: after.index("SAY")]) - {","}):
        doubts.add("attributed")
    if "WOULD" in after or "WERE" in inside:
        doubts.add("unreal")
    if "?" in after and "I" in after:
        doubts.add("rhetorical")
    if "KILL" in inside or "LASTNIGHT" in inside:
        doubts |= claims & {"claims_rescue"}
    return doubts | (claims & {"claims_innocence"})


def _wording(tokens: Sentence) -> Iterator[str]:
    words = ["^", *(token.word for token in tokens)]
    symbols = ["^", *(token.symbol for token in tokens if token.concept not in _LIGHT)]
    yield from words
    yield from (f"{a} {b}" for a, b in (*pairwise(words), *pairwise(symbols)))
    yield from (f"{a} {b} {c}" for (a, b), c in zip(pairwise(symbols), symbols[2:], strict=False))


def _meaning(tokens: Sentence, mood: list[Mood]) -> Iterator[str]:
    """Concepts alone and in nearby pairs, whatever words lie between."""
    said = [
        (token.concept, "?" if held else "")
        for token, held in zip(tokens, mood, strict=True)
        if token.concept and token.concept not in _LIGHT
    ]
    for index, (concept, held) in enumerate(said):
        yield f"{concept}/{held}"
        for gap, (other, other_held) in enumerate(said[index + 1 : index + 7]):
            yield f"{concept}>{other}"
            if gap < 3:
                yield f"{concept}+{other}{other_held}"


def _persons(tokens: Sentence, mood: list[Mood]) -> Iterator[str]:
    """Whom each concept is said of: the person named last before it, and the next one after."""
    persons = [_PERSONS.get(token.concept) for token in tokens]
    everyone = "+".join(sorted(set(filter(None, persons))))
    for index, token in enumerate(tokens):
        if token.concept in _TELLING:
            before = next(filter(None, reversed(persons[:index])), "nobody")
            after = next(filter(None, persons[index:]), "nobody")
            said = f"of:{token.concept}{'?' if mood[index] else ''}"
            yield from (f"{said}<{before}", f"{said}<{before}>{after}", f"{said}={everyone}")


def _echo(echo: Echo) -> Iterator[str]:
    """How a sentence repeats a private line: the scheme itself, or only the cover story?"""
    source = "pack" if echo.source.author else "own"
    kept = {t.concept for t in echo.source.tokens if t.word in echo.shared}
    dropped = {t.symbol for t in echo.source.tokens if t.word not in echo.shared}
    part = "story" if dropped & {"SAY", ":", '"'} else "line"
    scheming = min(2, len(kept & _SCHEMING))
    share = len(echo.shared) / len(echo.source.words)
    if share < (0.25 if scheming else 0.45) or len(echo.shared) + scheming < 3:
        return  # Among a game's many private lines, one is always this close by chance.
    for step in range(1, int(share * 4) + 1):
        yield f"echo:{step}-{scheming}"
        yield f"echo:{step}-{source}-{part}-{'long' if len(echo.shared) > 5 else 'short'}"
    yield from (f"echo:kept-{concept}" for concept in kept - {""})
    yield from (f"echo:dropped-{concept}" for concept in dropped & _SCHEMING)
