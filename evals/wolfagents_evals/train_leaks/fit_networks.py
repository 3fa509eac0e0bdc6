"""Trains the convolutional networks by backpropagation, with dropout and AdamW."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wolfagents.games.werewolf.leaks._model import KINDS
from wolfagents.games.werewolf.leaks._network import (
    GAP,
    STRIDES,
    Array,
    Layers,
    Networks,
    Pass,
    forward,
)
from wolfagents_evals.train_leaks.fit import Lesson, matrix

_RAREST = 5
_TAG_SIZE, _WIDTH = 32, 64
_BATCH, _RATE, _DECAY = 64, 0.006, 0.1
_DROP_WORDS, _DROP_TAGS, _DROP_UNITS = 0.3, 0.12, 0.2


def fit_networks(lessons: Sequence[Lesson], count: int, steps: int) -> Networks:
    """Train `count` networks that differ only in their seeds."""
    seen = Counter(name for lesson in lessons for name in set().union(*lesson.words))
    names = ["", *sorted(name for name, times in seen.items() if times >= _RAREST)]
    tags = matrix([word for lesson in lessons for word in (*lesson.words, *[[]] * GAP)], names)
    members = [_train(lessons, tags, names, steps, seed) for seed in range(count)]
    return Networks({name: row for row, name in enumerate(names)}, members)


def _train(
    lessons: Sequence[Lesson], tags: csr_array, names: list[str], steps: int, seed: int
) -> Layers:
    rng = np.random.default_rng(seed)
    layers = _untrained(len(names), rng)
    mean, square = ({name: 0 * layer for name, layer in layers.items()} for _ in range(2))
    drop = np.array([_DROP_WORDS if name.startswith("w:") else _DROP_TAGS for name in names])
    sizes = np.array([len(lesson.words) + GAP for lesson in lessons])
    firsts = np.cumsum(sizes) - sizes
    importance = np.array([lesson.importance for lesson in lessons])
    # The labels stop short of 0 and 1, so that no network grows too sure of itself.
    target = np.array([[0.002 + 0.98 * (one.leak == kind) for kind in KINDS] for one in lessons])
    batches = rng.choice(len(lessons), (steps, _BATCH), p=importance / importance.sum())
    for step, batch in enumerate(batches, 1):
        starts = np.cumsum(sizes[batch]) - sizes[batch]
        draft_of = np.repeat(np.arange(_BATCH), sizes[batch])
        place = np.arange(len(draft_of)) - starts[draft_of]
        rows = tags[firsts[batch][draft_of] + place]
        rows.data *= rng.random(rows.nnz) > drop[rows.indices]
        real = (place < sizes[batch][draft_of] - GAP).astype(np.float32)[:, None]
        keep = ((rng.random((_BATCH, _WIDTH)) > _DROP_UNITS) / (1 - _DROP_UNITS)).astype(np.float32)
        done = forward(layers, rows @ layers["tags"], real, starts, keep)
        odds = np.exp(np.minimum(done.odds, 30))
        error = (odds / (1 + odds.sum(axis=1, keepdims=True)) - target[batch]) / _BATCH
        slopes = backward(layers, done, error.astype(np.float32), draft_of, keep)
        slopes["tags"] = rows.T @ slopes["tags"]
        rate = _RATE * min(step / 30, 1 - step / steps)
        for name, slope in slopes.items():
            # The tiny terms keep idle weights out of the subnormal range, where floats are slow.
            mean[name][:] = 0.9 * mean[name] + 0.1 * slope + 1e-20
            square[name][:] = 0.99 * square[name] + 0.01 * slope**2 + 1e-20
            layers[name] -= rate * (
                mean[name] / (square[name] ** 0.5 + 1e-5) + _DECAY * layers[name]
            )
    return {name: layer.round(2) for name, layer in layers.items()}


def _untrained(tags: int, rng: np.random.Generator) -> Layers:
    shapes = dict.fromkeys(STRIDES, (3 * _WIDTH, _WIDTH)) | {
        "near": (3 * _TAG_SIZE, _WIDTH),
        "hidden": (_WIDTH, _WIDTH),
        "out": (_WIDTH, len(KINDS)),
    }
    layers = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    layers |= {f"{name}_bias": np.zeros(shape[1]) for name, shape in shapes.items()}
    layers["tags"] = rng.normal(0, 0.05, (tags, _TAG_SIZE))
    layers["tags"][0] = 0  # The blank tag.
    return {name: layer.astype(np.float32) for name, layer in layers.items()}


def backward(
    layers: Layers, done: Pass, error: Array, draft_of: NDArray[np.int64], keep: Array
) -> Layers:
    """The loss's slope for each layer, given its slope at the output. "tags" is by word."""
    slopes = {"out": done.hidden.T @ error, "out_bias": error.sum(axis=0)}
    error = error @ layers["out"].T * (done.hidden > 0)
    slopes |= {"hidden": (done.pooled * keep).T @ error, "hidden_bias": error.sum(axis=0)}
    error = (error @ layers["hidden"].T * keep)[draft_of] * (done.top == done.pooled[draft_of])
    for depth, (name, stride) in reversed(list(enumerate(STRIDES.items()))):
        active = error * (done.found[depth] > 0)
        slopes |= {name: done.windows[depth].T @ active, f"{name}_bias": active.sum(axis=0)}
        left, middle, right = np.hsplit(active @ layers[name].T, 3)
        below = np.roll(left, -stride, 0) + middle + np.roll(right, stride, 0)
        error = error + below if depth else below
    return slopes | {"tags": error}
