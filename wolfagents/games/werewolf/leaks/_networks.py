"""Runs the trained networks in `model/` on NumPy. The checkout's `training` package makes them."""

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from wolfagents.games.werewolf.leaks._reading import Reading, Tags

UNKNOWN = 0  # the row of any tag that training didn't meet
HEADS = 2  # of attention
_FEW, _BATCH = 3, 20  # readings

Floats = NDArray[np.float32]


class Opinion(NamedTuple):
    """Log-odds, with a row for each passage."""

    leaks: Floats  # a column for each kind
    stance: Floats  # that it is a wolf's private words and no speech


class Network:
    """A bidirectional LSTM, with attention, that scores every word for leaks and for stance."""

    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            weights = {name: array.astype(np.float32) for name, array in stored.items()}

        def gates(name: str) -> Floats:
            """Both directions. A sigmoid is tanh(x / 2) rescaled, so one tanh serves all gates."""
            both = np.stack([weights[f"lstm.{name}_l0{way}"].T for way in ("", "_reverse")])
            enter, keep, new, show = np.split(both, 4, axis=-1)
            return np.ascontiguousarray(np.concatenate([enter / 2, keep / 2, show / 2, new], -1))

        self._vocabulary = vocabulary(file.parent)
        self._tags = weights["tags.weight"]
        self._input, self._state = gates("weight_ih"), gates("weight_hh")
        self._bias = (gates("bias_ih") + gates("bias_hh"))[:, None]
        self._weights = weights

    def opinion(self, readings: Sequence[Reading]) -> Opinion:
        """Readings of about one length go together, so that little is padding."""
        order = np.argsort([len(reading.sources) + len(reading.draft) for reading in readings])
        batches = np.array_split(order, math.ceil(len(order) / _BATCH))
        parts = [self._opinion([readings[n] for n in batch]) for batch in batches]
        leaks, stance = map(np.concatenate, zip(*parts, strict=True))
        return Opinion(leaks[order.argsort()], stance[order.argsort()])

    def _opinion(self, readings: Sequence[Reading]) -> Opinion:
        starts = np.array([len(reading.sources) for reading in readings])
        ends = starts + [len(reading.draft) for reading in readings]
        place = np.arange(ends.max())[:, None]
        tags = np.full((len(place), len(readings), len(Tags._fields)), UNKNOWN)
        for n, reading in enumerate(readings):
            tags[: ends[n], n] = encode([*reading.sources, *reading.draft], self._vocabulary)
        backwards = np.maximum(ends - 1 - place, 0), np.arange(len(readings))
        words = self._tags[tags].sum(axis=2)
        with one_thread():
            states = self._run(np.stack([words, words[backwards]]))
            both = np.concatenate([states[:, 0], states[:, 1][backwards]], axis=-1)
            both += self._attention(both, place < ends)
            leaks, stance = self._head("leaks", both), self._head("stance", both)
        in_draft = ((starts <= place) & (place < ends))[..., None]
        # Evidence of a leak only adds up, so a denial elsewhere can't cancel a slip.
        total = np.log(np.exp(leaks).sum(axis=0, where=in_draft))
        return Opinion(total, stance.mean(axis=0, where=in_draft)[:, 0])

    def _attention(self, states: Floats, in_text: NDArray[np.bool_]) -> Floats:
        """What each word learns from the others in its reading."""
        asks = self._layer("asks", states).reshape(*in_text.shape, 3, HEADS, -1)
        query, key, value = asks.transpose(2, 1, 3, 0, 4)  # by (reading, head, word, feature)
        seen = attended(query, key, value, in_text.T[:, None, None])
        return self._layer("answer", seen.transpose(2, 0, 1, 3).reshape(*in_text.shape, -1))

    def _head(self, name: str, states: Floats) -> Floats:
        return self._layer(f"{name}.2", np.maximum(self._layer(f"{name}.0", states), 0))

    def _layer(self, name: str, given: Floats) -> Floats:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        result: Floats = given.reshape(-1, given.shape[-1]) @ weight.T + bias
        return result.reshape(*given.shape[:2], -1)

    def _run(self, words: Floats) -> Floats:
        """From (direction, word, reading, feature) to states by (word, direction, reading)."""
        _, length, count, features = words.shape
        size = self._state.shape[1]
        given = words.reshape(2, -1, features) @ self._input
        given += self._bias
        states = np.empty((length, 2, count, size), np.float32)
        state, cell = np.zeros((2, 2, count, size), np.float32)
        # The loop is most of the guard's time, so it works in place, on views that are made once.
        gates, half = np.empty((2, count, 4 * size), np.float32), np.float32(0.5)
        sigmoids, (enter, keep, show, new) = gates[..., : 3 * size], np.split(gates, 4, axis=-1)
        # BLAS is quicker with a few rows if it gets them one by one.
        rows = (2, count, 1, -1) if count <= _FEW else (2, 1, count, -1)
        weights, product = self._state[:, None], gates.reshape(rows)
        for step, word in enumerate(given.reshape(2, length, count, -1).swapaxes(0, 1)):
            np.matmul(state.reshape(rows), weights, out=product)
            gates += word
            np.tanh(gates, out=gates)
            sigmoids *= half
            sigmoids += half
            cell *= keep
            cell += enter * new
            state = np.multiply(show, np.tanh(cell), out=states[step])
        return states


def attended(
    query: Floats, key: Floats, value: Floats, visible: NDArray[np.bool_] | bool = True
) -> Floats:
    """Scaled dot-product attention. The last two axes are by word and feature."""
    fit = np.where(visible, query @ key.swapaxes(-1, -2) / math.sqrt(key.shape[-1]), -np.inf)
    weights = np.exp(fit - fit.max(axis=-1, keepdims=True))
    seen: Floats = weights @ value / weights.sum(axis=-1, keepdims=True)
    return seen


@cache
def vocabulary(folder: Path) -> dict[str, int]:
    tags = (folder / "vocabulary.txt").read_text("utf-8").splitlines()
    return {tag: row for row, tag in enumerate(tags)}


def encode(words: Sequence[Tags], rows: dict[str, int]) -> NDArray[np.int64]:
    return np.array([[rows.get(tag, UNKNOWN) for tag in word] for word in words], np.int64)


def one_thread() -> AbstractContextManager[object]:
    """The work is too small to share out."""
    limit: AbstractContextManager[object] = _blas().limit(limits=1)
    return limit


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
