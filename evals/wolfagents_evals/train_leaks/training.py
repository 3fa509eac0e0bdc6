"""The recipe: which examples the models see, how much each counts, and how they are saved."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from random import Random

import numpy as np

from wolfagents.games.werewolf.leaks._model import Weights
from wolfagents.games.werewolf.leaks._network import Networks
from wolfagents.games.werewolf.leaks._reading import read
from wolfagents.games.werewolf.leaks._tokens import LANGUAGES
from wolfagents_evals.train_leaks.examples import Example, generated, vary, written
from wolfagents_evals.train_leaks.fit import Lesson, fit
from wolfagents_evals.train_leaks.fit_networks import fit_networks

# By the end of a file's name. "a" and "b" lean on hints and metaphor, which players seldom use.
_IMPORTANCE = {"a": 0.8, "b": 0.8, "c": 1.4, "d": 1.6, "extra": 1.1}
_GENERATED_PER_LANGUAGE = 3000
_NETWORKS, _STEPS = 3, 1300


def train(folder: Path) -> None:
    """Fit both models, and write their files into `folder`."""
    lessons = list(_lessons())
    save_weights(fit(lessons), folder / "weights.tsv")
    save_networks(fit_networks(lessons, _NETWORKS, _STEPS), folder / "networks.npz")


def _lessons() -> Iterator[Lesson]:
    """Each written case as it is and varied, then the grammars' sentences, which are much alike."""
    rng = Random(0)
    for file, examples in written().items():
        importance = _IMPORTANCE.get(file.split("-")[-1], 1.0)
        for example in examples:
            yield from (_lesson(form, importance) for form in (example, vary(example, rng)))
    for lang in LANGUAGES:
        for example in islice(generated(lang, rng), _GENERATED_PER_LANGUAGE):
            yield _lesson(vary(example, rng), 0.3)


def _lesson(example: Example, importance: float) -> Lesson:
    reading = read(example.secrets, example.text)
    return Lesson(reading.sentences, list(chain(*reading.words)), example.leak, importance)


def save_weights(weights: Weights, path: Path) -> None:
    lines = (
        "\t".join([name, *(str(round(weight * 100) or "") for weight in row)]) + "\n"
        for name, row in weights.items()
    )
    path.write_text("".join(lines), "utf-8", newline="\n")


def save_networks(networks: Networks, path: Path) -> None:
    layers = {
        name: np.rint([100 * member[name] for member in networks.members]).astype(np.int16)
        for name in networks.members[0]
    }
    np.savez_compressed(path, names=list(networks.rows), **layers)  # type: ignore[arg-type]
