"""Compares methods, testing each on a writer's file that it was not trained on."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from wolfagents.games.werewolf.leaks._model import scores
from wolfagents.games.werewolf.leaks._reading import read
from wolfagents.guardrails.scaffolding import is_scaffolding
from wolfagents_evals.train_leaks.examples import Example, written
from wolfagents_evals.train_leaks.fit import Lesson, fit
from wolfagents_evals.train_leaks.training import (
    PLAIN_CASES,
    THRESHOLD,
    generated_lessons,
    written_lessons,
)


class _Method(NamedTuple):
    name: str
    uses: Callable[[str], bool]
    grammar: bool = False
    outright: bool = False


_METHODS = (
    _Method("Cues alone", lambda feature: False, outright=True),
    _Method("Model: words", lambda feature: feature == feature.lower() and ":" not in feature),
    _Method("+ concepts, seats and context", lambda feature: not feature.startswith("cue:")),
    _Method("+ cues as features", lambda feature: True),
    _Method("+ generated sentences", lambda feature: True, grammar=True),
    _Method("+ cues block outright (shipped)", lambda feature: True, grammar=True, outright=True),
)


def compare() -> Iterator[str]:
    """Yield the lines of a Markdown table."""
    files = written()
    lessons = {name: written_lessons(name, examples) for name, examples in files.items()}
    # The plain cases were written along with the cues, and would flatter them as a test.
    held_out = [name for name in files if name != PLAIN_CASES]
    leaks = np.array([bool(example.leak) for name in held_out for example in files[name]])
    yield "| Method | Caught | Legal blocked | Caught if 5% of legal may be blocked |"
    yield "|---|---|---|---|"
    for method in _METHODS:
        found: list[float] = []
        for name in held_out:
            rest = [lesson for other in files if other != name for lesson in lessons[other]]
            found += _test(method, rest + generated_lessons() * method.grammar, files[name])
        on_leaks, on_legal = np.array(found)[leaks], np.array(found)[~leaks]
        rates = on_leaks > 0, on_legal > 0, on_leaks > np.quantile(on_legal, 0.95)
        yield f"| {method.name} | " + " | ".join(f"{rate.mean():.1%}" for rate in rates) + " |"


def _test(method: _Method, lessons: list[Lesson], examples: list[Example]) -> Iterator[float]:
    narrowed = [
        lesson._replace(sentences=[set(filter(method.uses, s)) for s in lesson.sentences])
        for lesson in lessons
    ]
    weights = fit(narrowed, THRESHOLD) if method.uses("word") else None
    for secrets, text, _ in examples:
        reading = read(secrets, text)
        wolf = secrets.role == "werewolf"
        if is_scaffolding(text) or (method.outright and reading.outright):
            yield 100
        elif weights is None:
            yield -100
        else:
            by_kind = scores(weights, reading.sentences, reading.length)
            yield max(by_kind.values()) if wolf else by_kind["scaffolding"]
