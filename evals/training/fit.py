"""The training loop for one network."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from training.network import Network
from wolfagents.games.werewolf.leaks._networks import UNKNOWN

_EPOCHS, _BATCH, _RATE, _DECAY, _WARM_UP = 9, 64, 0.01, 0.1, 100
_FORGOTTEN = (0.1, 0.05, 0, 0)  # how often each of a word's tags is hidden


class Lesson(NamedTuple):
    tags: NDArray[np.int64]
    draft_starts: int
    label: int


def fit(cases: Sequence[Sequence[Lesson]], tags: int, seed: int, file: Path) -> None:
    """Train a network and write it to `file`. Each epoch meets one form of each case."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # idle weights decay into a range where floats are slow
    torch.manual_seed(seed)
    network, rng = Network(tags), Random(seed)
    batches = [batch for _ in range(_EPOCHS) for batch in _batches(cases, rng)]
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP, 1 - step / len(batches))
    )
    for batch in batches:
        optimizer.zero_grad()
        _loss(network, batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
    network.export(file)


def _batches(cases: Sequence[Sequence[Lesson]], rng: Random) -> list[list[Lesson]]:
    """Lessons of about one length go together, so that little is padding."""
    lessons = sorted(map(rng.choice, cases), key=lambda one: len(one.tags) + 3 * rng.random())
    batches = [lessons[start : start + _BATCH] for start in range(0, len(lessons), _BATCH)]
    return rng.sample(batches, len(batches))


def _loss(network: Network, batch: list[Lesson]) -> Tensor:
    tags = nn.utils.rnn.pad_sequence([torch.from_numpy(one.tags) for one in batch], True, UNKNOWN)
    tags[torch.rand(tags.shape) < torch.tensor(_FORGOTTEN)] = UNKNOWN
    starts, ends, labels = torch.tensor([(o.draft_starts, len(o.tags), o.label) for o in batch]).T
    place = torch.arange(tags.shape[1])
    in_draft = (starts[:, None] <= place) & (place < ends[:, None])
    return nn.functional.cross_entropy(
        network.logits(tags, in_draft), labels, label_smoothing=0.002
    )
