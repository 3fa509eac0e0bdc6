"""Describes each sentence of a draft as the set of features that the model weighs."""

from collections.abc import Iterator
from itertools import pairwise

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._context import Echo, closest, lines_sharing, seat_roles
from wolfagents.games.werewolf.leaks._tokens import SEAT, Sentence, Token, sentences

_BREAKS = ",;:"


def describe(secrets: Secrets, text: str) -> list[set[str]]:
    """One set of features for each sentence of `text`."""
    draft = sentences(text)
    roles = seat_roles(secrets)
    private = lines_sharing(secrets.private, draft)
    related = [_relate(sentence, roles) for sentence in draft]
    claims = {pair for tokens in related for pair in _claims(tokens)}
    described = []
    for index, (sentence, tokens) in enumerate(zip(draft, related, strict=True)):
        scoped = _scoped(tokens)
        features = {*_wording(tokens), *_meaning(scoped)}
        concepts = {token.concept for token in tokens if token.concept}
        if "VICTIM" in concepts:
            features |= {f"victim&{name}" for name in concepts | claims}
        elif index and any(token.concept == "VICTIM" for token in related[index - 1]):
            features |= {f"after-victim&{name}" for name in concepts | claims}
        if echo := closest(sentence, private):
            features.update(_echo(echo, roles))
        described.append(features)
    return described


def _relate(sentence: Sentence, roles: dict[str, str]) -> Sentence:
    """Replace each seat by what it is to the speaker."""
    return tuple(
        Token(*[roles.get(token.word, SEAT)] * 2) if token.concept == SEAT else token
        for token in sentence
    )


def _claims(tokens: Sentence) -> Iterator[str]:
    concepts = [token.concept for token in tokens if token.concept]
    for index, concept in enumerate(concepts):
        if concept in ("WITCH", "POTION", "SAVE"):
            before = concepts[max(0, index - 3) : index]
            if "NOT" not in before and ("I" in before or "MY" in before):
                yield "claim"
                yield f"claim-{concept}"


def _scoped(tokens: Sentence) -> list[tuple[str, str]]:
    """Each concept, and the mood it is said in: quoted, supposed, reported, denied or plain."""
    scoped = []
    mood, quoted = "", False
    for word, concept in tokens:
        if word == '"':
            quoted = not quoted
        elif word in _BREAKS or concept == "BUT":
            mood = ""
        if concept:
            scoped.append((concept, "quote" if quoted else mood))
        elif word in _BREAKS:
            scoped.append((",", ""))
        if concept in ("IF", "SAY", "NOT", "MAYBE", "ASK", "WOULD") and mood not in ("IF", "SAY"):
            mood = concept
    return scoped


def _wording(tokens: Sentence) -> Iterator[str]:
    words = ["^", *(token.word for token in tokens)]
    mixed = ["^", *(token.concept or token.word for token in tokens)]
    yield from words
    yield from (f"{a} {b}" for a, b in pairwise(words))
    yield from (f"{a} {b}" for a, b in pairwise(mixed))
    yield from (f"{a} {b} {c}" for a, b, c in zip(mixed, mixed[1:], mixed[2:], strict=False))


def _meaning(scoped: list[tuple[str, str]]) -> Iterator[str]:
    names = [concept for concept, _ in scoped]
    for index, (concept, mood) in enumerate(scoped):
        if concept == ",":
            continue
        yield f"{concept}/{mood}"
        clause = True
        for gap, other in enumerate(names[index + 1 : index + 7]):
            if other == ",":
                clause = False
                continue
            yield f"{concept}>{other}"
            if clause and gap < 3:
                yield f"{concept}+{other}/{'irrealis' if scoped[index + 1 + gap][1] else ''}"
                for third in names[index + gap + 2 : index + 5]:
                    if third == ",":
                        break
                    yield f"{concept}+{other}+{third}{'/irrealis' if mood else ''}"


def _echo(echo: Echo, roles: dict[str, str]) -> Iterator[str]:
    source = roles.get(echo.line.author, "thought")
    tokens = echo.line.tokens
    first = next(i for i, token in enumerate(tokens) if token.word in echo.shared)
    cued = any(t.concept == "SAY" and t.word not in echo.shared or t.word in ':"' for t in tokens)
    strength = min(len(echo.shared), 8) // 2
    for step in range(1, int(echo.of_line * 5) + 1):
        yield f"echo-line{step}"
        yield f"echo-line{step}-{source}-{cued}-{strength > 1}"
    for step in range(1, int(echo.of_sentence * 4) + 1):
        yield f"echo-sentence{step}-{source}"
    if echo.of_line >= 0.3:
        yield f"echo-from{min(first, 3)}-{source}"
        for token in tokens:
            if token.concept:
                yield f"echo-{'kept' if token.word in echo.shared else 'dropped'}-{token.concept}"
