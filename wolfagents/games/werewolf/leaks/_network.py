"""Small convolutional networks, which read words in their order and across sentences."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Layers = dict[str, Array]
Words = list[list[str]]  # The tags of each word: its stem, concept, mood and so on.

# How far apart the three words are that each convolution joins. Together they span eleven.
STRIDES = {"near": 1, "far": 2, "farther": 2}
GAP = max(STRIDES.values())  # Blank rows after a passage, which keep it from the next.

_LONGEST_PASSAGE = 60  # Words. The networks learned from short speeches.


class Networks(NamedTuple):
    """Each tag's row in the layer "tags", and the layers of several networks."""

    rows: dict[str, int]
    members: list[Layers]


class Pass(NamedTuple):
    """The log-odds of each kind in each passage, and the steps that training retraces."""

    odds: Array
    windows: list[Array]
    found: list[Array]
    top: Array
    pooled: Array
    hidden: Array


def log_odds(networks: Networks, draft: Sequence[Words]) -> Array:
    """Each kind's log-odds in the worst passage of `draft`, averaged over the networks."""
    words: Words = []
    starts = [0]
    for sentence in draft:
        if words and len(words) - starts[-1] + len(sentence) > _LONGEST_PASSAGE:
            words += [[]] * GAP
            starts.append(len(words))
        words += sentence
    words += [[]] * GAP
    real = np.array([[bool(tags)] for tags in words], np.float32)
    # Every word gets at least one row, the blank tag's, which holds zeros.
    rows = [[networks.rows[t] for t in ("", *tags) if t in networks.rows] for tags in words]
    flat, firsts = np.concatenate(rows), np.cumsum([0, *map(len, rows[:-1])])
    passes = [
        forward(layers, np.add.reduceat(layers["tags"][flat], firsts), real, np.array(starts))
        for layers in networks.members
    ]
    return np.asarray(np.mean([done.odds.max(axis=0) for done in passes], axis=0), np.float32)


def forward(
    layers: Layers, words: Array, real: Array, starts: NDArray[np.int64], keep: Array | float = 1.0
) -> Pass:
    """Read passages that lie end to end in `words`. Training drops units by `keep`."""
    windows, found = [], []
    for name, stride in STRIDES.items():
        windows.append(np.hstack([np.roll(words, stride, 0), words, np.roll(words, -stride, 0)]))
        found.append(np.maximum(windows[-1] @ layers[name] + layers[f"{name}_bias"], 0) * real)
        words = found[-1] if len(found) == 1 else words + found[-1]
    pooled = np.maximum.reduceat(words, starts)
    hidden = np.maximum(pooled * keep @ layers["hidden"] + layers["hidden_bias"], 0)
    return Pass(hidden @ layers["out"] + layers["out_bias"], windows, found, words, pooled, hidden)


@cache
def shipped() -> Networks:
    """The file holds the tags' names, and each layer of all the networks in hundredths."""
    with (files(__package__) / "networks.npz").open("rb") as file, np.load(file) as saved:
        rows = {name: row for row, name in enumerate(saved["names"].tolist())}
        layers = {name: saved[name].astype(np.float32) / 100 for name in saved if name != "names"}
    members = zip(*layers.values(), strict=True)
    return Networks(rows, [dict(zip(layers, member, strict=True)) for member in members])
