"""Trains one network for each writer of games, which never meets that writer's text."""

import shutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from random import Random

import torch

from training import lessons
from training.cases import Case
from training.fit import Cases, fit
from training.network import Network
from wolfagents.games.werewolf.leaks._networks import UNKNOWN, vocabulary
from wolfagents.games.werewolf.leaks._verdict import SHORT

# A network first learns the short cases alone, and then the long ones with a share of those.
_FIRST_EPOCHS, _FIRST_RATE = 9, 0.01
_ROUNDS = ((4, 0.005, 0.33), (2, 0.003, 0.45))  # epochs, learning rate, share
_GAME_TURNS, _NOTE_TURNS = (9, 3), (5, 4)  # a long speech is met an excerpt at a time
_SHORT_STANCE = (0.8, 0.25)  # most short leaks lie in one phrase, so they say less about stance


def train(
    short: Sequence[Case],
    notes: Sequence[Case],
    writers: Sequence[Sequence[Case]],
    folder: Path,
    start: Path | None,
) -> None:
    """With `start`, the networks in that folder stand in for the first stage, and are kept."""
    names = lessons.vocabulary(chain(short, notes, notes, *writers))
    (folder / "vocabulary.txt").write_text("\n".join(names) + "\n", "utf-8", newline="\n")
    if not start:
        (folder / SHORT).mkdir()
        shutil.copy(folder / "vocabulary.txt", folder / SHORT)
    rows, rng = {name: row for row, name in enumerate(names)}, Random(0)
    first = lessons.lessons(lessons.written_forms(short), rows, _SHORT_STANCE)
    noted = lessons.lessons(lessons.played_forms(notes, _NOTE_TURNS, rng), rows, (1, 1))
    played: list[Cases] = [
        lessons.lessons(lessons.played_forms(cases, _GAME_TURNS, rng), rows, (1, 1))
        + lessons.lessons(lessons.planted_forms(cases, short, rng), rows, (0, 0))
        for cases in writers
    ]
    for number in range(len(writers)):
        print(f"Network {number + 1} of {len(writers)}", flush=True)
        torch.manual_seed(number)
        network, file = Network(len(names)), f"{number}.npz"
        if start:
            network.resume(start / file, [vocabulary(start).get(tag, UNKNOWN) for tag in names])
        else:
            fit(network, [first] * _FIRST_EPOCHS, _FIRST_RATE, rng)
            network.save(folder / SHORT / file)
        long = [*chain(noted, *played[:number], *played[number + 1 :])]
        for epochs, rate, share in _ROUNDS:
            mixed = [long + rng.sample(first, int(len(first) * share)) for _ in range(epochs)]
            fit(network, mixed, rate, rng)
        network.save(folder / file)
