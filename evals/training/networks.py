"""Trains the networks side by side. Two differ only in their seeds. A third also meets the
statements of the role, and is the one that checks for them."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from training import lessons
from training.cases import Case, statements
from training.fit import Cases, fit
from training.meanings import SIZE, meanings
from training.network import Network
from wolfagents.games.werewolf.leaks._statements import NETWORK_FILE

_NETWORKS = 2
_SHORT_STANCE = (0.6, 0.2)  # most short leaks lie in one phrase, so they say less about stance
_STATED_TURNS = 2  # in an epoch
_LESSONS_A_TURN = 4  # an epoch meets a long case once for every so many of its lessons


def train(short: Sequence[Case], long: Sequence[Case], folder: Path) -> None:
    stated = [*statements()]
    every = [*short, *long, *stated]
    common, meant = lessons.vocabulary(every), meanings(every)
    names = list(dict.fromkeys(chain(common, meant)))
    vectors = torch.stack([meant.get(name, torch.zeros(SIZE)) for name in names])
    (folder / "vocabulary.txt").write_text("\n".join(names) + "\n", "utf-8", newline="\n")
    rows, rng = {name: row for row, name in enumerate(names)}, Random(0)
    cases = [
        *lessons.lessons(lessons.written_forms(short), rows, _SHORT_STANCE),
        *lessons.lessons(lessons.planted_forms(long, short, rng), rows, (0, 0)),
    ]
    for case in lessons.lessons(lessons.long_forms(long, rng), rows, (1, 1)):
        cases += [case] * round(len(case) / _LESSONS_A_TURN)
    more = lessons.lessons([[case] for case in stated], rows, _SHORT_STANCE) * _STATED_TURNS
    jobs = [(folder / f"{seed}.npz", cases, seed) for seed in range(_NETWORKS)]
    jobs.append((folder / NETWORK_FILE, cases + more, 0))
    with ProcessPoolExecutor(len(jobs)) as pool:
        for job in [pool.submit(_train_one, len(common), vectors, *job) for job in jobs]:
            job.result()


def _train_one(common: int, vectors: Tensor, file: Path, cases: Cases, seed: int) -> None:
    torch.manual_seed(seed)
    network = Network(common, vectors)
    fit(network, cases, Random(seed))
    network.save(file)
