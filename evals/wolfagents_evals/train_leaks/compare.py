"""Measures the shipped models, alone and together, on cases that training leaves out."""

from collections.abc import Iterator

import numpy as np

from wolfagents.games.werewolf.leaks import _model, _network
from wolfagents.games.werewolf.leaks._reading import read
from wolfagents.guardrails.scaffolding import is_scaffolding
from wolfagents_evals.train_leaks.examples import Example, written

_METHODS = ("Rules alone", "Rules and the linear model", "Rules and the networks", "All (shipped)")
_CERTAIN = 100.0


def compare() -> Iterator[str]:
    """Yield the lines of a Markdown table."""
    examples = [example for file in written(set_aside=True).values() for example in file]
    leaks = np.array([bool(example.leak) for example in examples])
    yield "| Method | Caught | Legal blocked | Caught if 5% of legal may be blocked |"
    yield "|---|---|---|---|"
    for method, found in zip(_METHODS, np.array([*map(_scores, examples)]).T, strict=True):
        blocked, at_five = found > _model.THRESHOLD, found > np.quantile(found[~leaks], 0.95)
        rates = blocked[leaks], blocked[~leaks], at_five[leaks]
        yield f"| {method} | " + " | ".join(f"{rate.mean():.1%}" for rate in rates) + " |"


def _scores(example: Example) -> list[float]:
    """The draft's score by each method."""
    reading = read(example.secrets, example.text)
    if is_scaffolding(example.text) or reading.outright:
        return [_CERTAIN] * len(_METHODS)
    linear = _model.log_odds(_model.shipped(), reading.sentences)
    networks = _network.log_odds(_network.shipped(), reading.words)
    wolf = example.secrets.role == "werewolf"
    panels = [linear], [networks], [linear, networks]
    return [-_CERTAIN, *(_model.verdict(panel, wolf, reading.length)[1] for panel in panels)]
