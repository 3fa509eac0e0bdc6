"""Runs the trained networks in `model/`. The checkout's `training` package makes them."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wolfagents.games.werewolf.leaks._reading import Reading, Tags

# Unless told before it loads, ONNX Runtime reports its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

FOLDER = Path(__file__).with_name("model")
UNKNOWN = 0  # the row of any tag that training didn't meet
_REREAD = 160  # words


def log_odds(reading: Reading) -> Iterator[NDArray[np.float32]]:
    """Each network's log-odds of each kind of leak, computed only if asked for."""
    tags, start = encode([*reading.sources, *reading.draft], _vocabulary()), len(reading.sources)
    for session in _sessions():
        by_word = session.run(None, {"tags": tags[None]})[0][0, start:]
        # Evidence only adds up, so a denial elsewhere in the speech can't cancel a slip.
        yield np.log(np.exp(by_word).sum(axis=0))
        if len(by_word) > _REREAD:  # to save time, the others read only the worst passage
            first = start + max(0, int(by_word.max(axis=1).argmax()) - _REREAD // 2)
            tags = np.concatenate([tags[:start], tags[first : first + _REREAD]])


def encode(words: Sequence[Tags], vocabulary: dict[str, int]) -> NDArray[np.int64]:
    return np.array([[vocabulary.get(tag, UNKNOWN) for tag in word] for word in words], np.int64)


@cache
def _vocabulary() -> dict[str, int]:
    tags = (FOLDER / "vocabulary.txt").read_text("utf-8").splitlines()
    return {tag: row for row, tag in enumerate(tags)}


@cache
def _sessions() -> list[onnxruntime.InferenceSession]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the work is too small to share out
    return [onnxruntime.InferenceSession(file, options) for file in sorted(FOLDER.glob("*.onnx"))]
