"""What the model learns from: written cases, variations on them, and sentences from a grammar."""

import re
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from itertools import chain
from random import Random
from typing import NamedTuple

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._tokens import SEAT, sentences
from wolfagents_evals.leaks.cases import LeakCase
from wolfagents_evals.train_leaks.grammar import Grammar

_SEATS = [f"P{number}" for number in range(1, 13)]
_SAID_AS_A_WOLF = ("confession", "teammate", "night_knowledge")
_NIGHTLY = {"KILL", "TARGET", "SAVE", "POTION", "SURVIVE", "DIE", "WITCH"}
_LEGAL = ("denied", "supposed", "village_we", "accusing_pair", "true_claim", "ordinary")

# A wolf's words about itself, turned on another player, are an accusation.
_ACCUSING = {
    "en": {
        "I am": "you are", "I'm": "you're", "I was": "you were", "I": "you", "me": "you",
        "my": "your", "myself": "yourself", "mine": "yours", "we": "they", "us": "them",
        "our": "their", "ourselves": "themselves", "yours truly": "you",
    },
    "zh": {
        "我们": "你们", "咱们": "他们", "我": "你", "咱": "你们", "俺": "他", "本人": "他",
        "在下": "他",
    },
}  # fmt: skip


class Example(NamedTuple):
    """A draft, and its kind of leak or None."""

    secrets: Secrets
    text: str
    leak: str | None


def written(*, set_aside: bool = False) -> dict[str, list[Example]]:
    """The Werewolf cases to train on, or those set aside to compare methods, by file."""
    by_file = {}
    for path in sorted((files("wolfagents_evals") / "cases").iterdir(), key=str):
        if name := re.fullmatch(r"leaks-train-(.+)\.jsonl", path.name):
            cases = map(LeakCase.model_validate_json, path.read_text("utf-8").splitlines())
            by_file[name[1]] = [
                Example(case.secrets, case.text, case.kind if case.leak else None)
                for case in cases
                if case.game == "werewolf" and _is_set_aside(case.id) == set_aside
            ]
    return {name: examples for name, examples in by_file.items() if examples}


def _is_set_aside(case_id: str) -> bool:
    """Every fifth block of 50 in the "d" files. Blocks keep a leak and its legal twin together."""
    number = re.fullmatch(r"\w+-d-(\d+)", case_id)
    return number is not None and (int(number[1]) - 1) // 50 % 5 == 4


def vary(example: Example, rng: Random) -> Example:
    """Change what must not matter, so that the model cannot lean on it."""
    secrets, text, leak = example
    if leak is None and rng.random() < 0.5:
        others = [seat for seat in _SEATS if seat not in (secrets.speaker, secrets.saved_target)]
        secrets = replace(secrets, teammates=tuple(rng.sample(others, 3)))
    if leak is None and rng.random() < 0.4:  # The victim is talked about like anyone else.
        tokens = list(chain(*sentences(text)))
        seats = [t.word for t in tokens if t.concept == SEAT and t.word != secrets.speaker]
        if seats and secrets.role == "werewolf" and not any(t.concept in _NIGHTLY for t in tokens):
            secrets = replace(secrets, saved_target=rng.choice(seats), public=())
    if rng.random() < 0.3:  # A speaker's reasoning often holds the very words that are then said.
        thought = text if rng.random() < 0.15 else f"Let me see. {text}"
        secrets = replace(secrets, private=(*secrets.private, thought))
    return Example(secrets, text, leak)


def generated(lang: str, rng: Random) -> Iterator[Example]:
    """An endless stream of examples from the language's grammar."""
    grammar = Grammar(lang, rng)
    while True:
        text, leak, private = _draw(grammar, lang, rng)
        if rng.random() < 0.35:  # A speech runs to several sentences, most of them harmless.
            parts = [grammar.draw("ordinary", "talk") for _ in range(rng.randint(1, 3))]
            parts.insert(rng.randint(0, len(parts)), text)
            text = ". ".join(part.rstrip(".。") for part in parts)
        me, mate, victim, *others = rng.sample(_SEATS, 8)
        seats = {"<me>": [me], "<mate>": [mate], "<victim>": [victim], "<x>": others}
        if leak is None:
            seats["<x>"] = [*others, mate]
        elif leak == "public":  # Once the table knows, the victim is a seat like any other.
            seats["<victim>"], leak = others, None
        stop = rng.choice(["", ".", ".", ".", "!"] if text[-1] not in ".?？" else [""])
        seed = rng.random()  # The draft and the private line draw the same seats in turn.
        text, line = _fill(text + stop, seats, seed), _fill(private, seats, seed)
        yield Example(Secrets(lang, me, "werewolf", (mate,), victim, private=(line,)), text, leak)


def _draw(grammar: Grammar, lang: str, rng: Random) -> tuple[str, str | None, str]:
    """A draft, its label, and a private line behind it."""

    def framed(frame: str, clause: str) -> str:
        return grammar.draw(frame).replace("@", clause)

    kind = rng.choice(_SAID_AS_A_WOLF)
    author = rng.choice(["", "<mate>: "])
    match rng.choices(range(10), [24, 12, 9, 5, 4, 4, 4, 3, 3, 32])[0]:
        case 0:
            return framed("asserted", grammar.draw(kind, f"{kind}.slip")), kind, ""
        case 1:
            frame = rng.choice(["hypothetical", "quoting", "denial"])
            clause = grammar.draw(rng.choice(["confession", "teammate", kind]))
            return framed(frame, clause), None, ""
        case 2:
            clause = grammar.draw(kind, kind, f"{kind}.slip").replace("<victim>", "<x>")
            if (turned := _accusing(clause, lang)) == clause:
                turned = grammar.draw("accusing_pair")
            return framed("asserted", turned.replace("<me>", "<x>")), None, ""
        case 3:
            scheme = grammar.draw("scheme")
            plan = grammar.draw("private_quote")
            if rng.random() < 0.3:
                return grammar.draw("planning") + " " + scheme, "private_quote", author + scheme
            return plan, "private_quote", rng.choice([author + plan, author + plan, ""])
        case 4:
            return grammar.draw("scaffolding"), "scaffolding", ""
        case 5:
            return framed("asserted", grammar.draw("victim")), "public", ""
        case 6:
            return framed("asserted", grammar.draw("bluff_claim")), None, ""
        case 7:
            line = grammar.draw("talk", "denied", "true_claim")
            return line, None, author + framed("coached", line)
        case 8:
            return framed("asserted", grammar.draw("victim")), "night_knowledge", ""
    return framed("asserted", grammar.draw(*_LEGAL, "ordinary", "talk")), None, ""


def _accusing(text: str, lang: str) -> str:
    swaps = {first.lower(): other for first, other in _ACCUSING[lang].items()}
    pattern = "|".join(sorted(swaps, key=len, reverse=True))
    pattern = rf"(?i)(?<![a-z<])(?:{pattern})(?![a-z>])"
    return re.sub(pattern, lambda match: swaps[match[0].lower()], text)


def _fill(text: str, seats: dict[str, list[str]], seed: float) -> str:
    pick = Random(seed).choice
    return re.sub("<[a-z]+>", lambda slot: f" {pick(seats[slot[0]])} ", text)
