"""The features that the model weighs. Each is a short string, as `weights.tsv` lists them."""

from collections.abc import Iterator
from itertools import pairwise

from wolfagents.games.werewolf.leaks._context import Echo
from wolfagents.games.werewolf.leaks._moods import Mood
from wolfagents.games.werewolf.leaks._network import Words
from wolfagents.games.werewolf.leaks._outline import BROAD, outline
from wolfagents.games.werewolf.leaks._tokens import SEAT, Sentence

OTHERS = {SEAT, "THEY", "YOU", "YOUALL", "ANYONE"}

_LIGHT = {"DET", "JUST", "DE", "PARTICLE"}
_SCHEMING = {"FAKE", "HIDE", "TRICK", "SO", "EXPOSE", "SEEM", "KILL", "DUO", "WHISPER"}
_GUILTY = {"WOLF", "WOLFISH", "PACK", "MATE", "FRIEND", "VILLAGE", "STRIKE", "TARGET", "WIN"}
_TELLING = _SCHEMING | _GUILTY | {"NIGHT", "LASTNIGHT", "TONIGHT", "PLAN", "SPEECH", "ROLE"}
_PERSONS = {
    **dict.fromkeys(OTHERS | {"VICTIM"}, "other"),
    **dict.fromkeys(("I", "MY", "SELF"), "me"),
    **dict.fromkeys(("WE", "OUR", "DUO"), "us"),
    "MATESEAT": "mate",
}


def of_sentence(tokens: Sentence, mood: list[Mood]) -> set[str]:
    return {*_wording(tokens), *_meaning(tokens, mood), *_persons(tokens, mood), *_asides(tokens)}


def _wording(tokens: Sentence) -> list[str]:
    """Runs of up to two words, and of up to three concepts."""
    words = ["^", *(token.word for token in tokens)]
    symbols = ["^", *(token.symbol for token in tokens if token.concept not in _LIGHT)]
    triples = zip(symbols, symbols[1:], symbols[2:], strict=False)
    return [*words, *map(" ".join, (*pairwise(words), *pairwise(symbols), *triples))]


def _meaning(tokens: Sentence, mood: list[Mood]) -> list[str]:
    """Concepts alone and in nearby pairs. A "?" marks one that is not said in earnest."""
    said = [
        (token.concept, f"{token.concept}?" if held else token.concept)
        for token, held in zip(tokens, mood, strict=True)
        if token.concept and token.concept not in _LIGHT
    ]
    features = [f"{marked}/" for _, marked in said]
    for gap in range(1, 7):
        pairs = zip(said, said[gap:], strict=False)
        if gap <= 3:
            features += [f"{first}+{marked}" for (first, _), (_, marked) in pairs]
        else:
            features += [f"{first}>{second}" for (first, _), (second, _) in pairs]
    return features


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


def _asides(tokens: Sentence) -> Iterator[str]:
    """What is said in brackets or between asterisks, where stage directions and notes go."""
    inside = False
    for token in tokens:
        if token.word in ("(", "[", ")", "]", "*"):
            inside = token.word in "([" or (token.word == "*" and not inside)
        elif inside:
            yield f"aside:{token.symbol}"


def of_echo(echo: Echo) -> Iterator[str]:
    """How a sentence repeats a private one: the scheme itself, or only the cover story?"""
    source, shared = echo
    kept = {token.concept for token in source.tokens if token.word in shared}
    dropped = {token.symbol for token in source.tokens if token.word not in shared}
    scheming = min(2, len(kept & _SCHEMING - {"SO"}))
    share = len(shared) / len(source.words)
    if share < (0.3 if scheming else 0.5) or len(shared) + scheming < 4 - (share > 0.7):
        return  # Among a game's many private lines, one is always this close by chance.
    author = "pack" if source.author else "own"
    part = "story" if dropped & {"SAY", ":", '"'} else "line"
    for step in range(1, int(share * 4) + 1):
        yield f"echo:{step}-{scheming}"
        yield f"echo:{step}-{author}-{part}-{'long' if len(shared) > 5 else 'short'}"
    if source.whole and share > 0.85:
        yield f"echo:5-whole-{author}-{part}"
    yield from (f"echo:kept-{concept}" for concept in kept - {""})
    yield from (f"echo:dropped-{concept}" for concept in dropped & _SCHEMING)
    yield f"echo:opens-{source.tokens[0].symbol}-{source.tokens[0].word in shared}"


def of_repeat(echo: Echo) -> Iterator[str]:
    """What a sentence takes up from one said at the table, as a quotation or a reply does."""
    source, shared = echo
    if len(shared) >= 2:
        repeated = tuple(token for token in source.tokens if token.word in shared)
        yield from (f"heard:{name}" for name in outline(repeated))
        yield f"heard:{int(3 * len(shared) / len(source.words))}"


def of_words(said: Sentence, tokens: Sentence, mood: list[Mood], echo: Echo | None) -> Words:
    """What the networks are told of each word. `said` is `tokens` with the seats' own numbers."""
    closeness = [name for name in of_echo(echo) if name[5].isdigit()][-1:] if echo else []
    words = []
    for original, token, held in zip(said, tokens, mood, strict=True):
        tags = [f"w:{token.word}", token.concept, BROAD.get(token.symbol), *sorted(held)]
        repeated = echo and original.word in echo.shared
        words.append([*filter(None, tags), *(closeness if repeated else ())])
    return words
