"""Trains the networks, each on a core of its own. They differ only in their seeds."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from training import lessons
from training.cases import Case
from training.fit import Cases, fit
from training.meanings import SIZE, meanings
from training.network import Network

_NETWORKS = 2
_SHORT_STANCE = (0.6, 0.2)  # most short leaks lie in one phrase, so they say less about stance
_LESSONS_A_TURN = 4  # an epoch meets a long case once for every so many of its lessons


def train(short: Sequence[Case], long: Sequence[Case], folder: Path) -> None:
    common, meant = lessons.vocabulary(chain(short, long)), meanings(chain(short, long))
    names = list(dict.fromkeys(chain(common, meant)))
    vectors = torch.stack([meant.get(name, torch.zeros(SIZE)) for name in names])
    (folder / "vocabulary.txt").write_text("\n".join(names) + "\n", "utf-8", newline="\n")
    rows, rng = {name: row for row, name in enumerate(names)}, Random(0)
    cases = [
        *lessons.lessons(lessons.written_forms(short), rows, _SHORT_STANCE),
        *lessons.lessons(lessons.plain_forms(long), rows, _SHORT_STANCE),
        *lessons.lessons(lessons.planted_forms(long, short, rng), rows, (0, 0)),
    ]
    for case in lessons.lessons(lessons.long_forms(long, rng), rows, (1, 1)):
        cases += [case] * round(len(case) / _LESSONS_A_TURN)
    with ProcessPoolExecutor(_NETWORKS) as pool:
        list(pool.map(partial(_train_one, cases, len(common), vectors, folder), range(_NETWORKS)))


def _train_one(cases: Cases, common: int, vectors: Tensor, folder: Path, seed: int) -> None:
    torch.manual_seed(seed)
    network = Network(common, vectors)
    fit(network, cases, Random(seed))
    network.save(folder / f"{seed}.npz")
