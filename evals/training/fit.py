"""The training loop for one network."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from tqdm import tqdm

from training.network import Network
from wolfagents.games.werewolf.leaks._networks import UNKNOWN

_EPOCHS, _BATCH, _RATE, _DECAY, _WARM_UP = 18, 64, 0.008, 0.1, 100
_NUDGE = 0.5  # how far a lesson's words are pushed towards a wrong answer
NO_KIND = -1  # private words, in which no one phrase need give anything away


class Lesson(NamedTuple):
    tags: NDArray[np.int64]
    draft_starts: int
    kind: int  # among the kinds of leak and then the legal ones, or NO_KIND
    leaks: bool
    stance_weight: float


Cases = Sequence[Sequence[Lesson]]  # each in its several forms


def fit(network: Network, cases: Cases, rng: Random) -> None:
    """An epoch meets one form of each of its cases."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # idle weights decay into a range where floats are slow
    batches = [batch for _ in range(_EPOCHS) for batch in _batches(cases, rng)]
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP, 1 - step / len(batches))
    )
    for batch in tqdm(batches, mininterval=30):
        optimizer.zero_grad()
        _learn(network, batch)
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()


def _batches(cases: Cases, rng: Random) -> list[list[Lesson]]:
    """Lessons of about one length go together, so that little is padding."""
    lessons = sorted(map(rng.choice, cases), key=lambda one: len(one.tags) + 3 * rng.random())
    batches = [lessons[start : start + _BATCH] for start in range(0, len(lessons), _BATCH)]
    return rng.sample(batches, len(batches))


def _learn(network: Network, batch: list[Lesson]) -> None:
    """Each lesson is met twice, the second time at its hardest. That helps with new wording."""
    tags = nn.utils.rnn.pad_sequence([torch.from_numpy(one.tags) for one in batch], True, UNKNOWN)
    words = network.words(tags)
    plain = words.detach().requires_grad_()
    _loss(network, plain, batch).backward()
    assert plain.grad is not None
    nudge = _NUDGE * nn.functional.normalize(plain.grad, dim=(1, 2))
    torch.autograd.backward([_loss(network, words + nudge, batch), words], [None, plain.grad])


def _loss(network: Network, words: Tensor, batch: list[Lesson]) -> Tensor:
    starts, ends = torch.tensor([(one.draft_starts, len(one.tags)) for one in batch]).T
    place = torch.arange(words.shape[1])
    in_text = place < ends[:, None]
    kinds, stance = network.logits(words, in_text, in_text & (starts[:, None] <= place))
    kind = torch.tensor([one.kind for one in batch])
    leaks, weight = torch.tensor([(float(one.leaks), one.stance_weight) for one in batch]).T
    by_kind = nn.functional.cross_entropy(
        kinds, kind, ignore_index=NO_KIND, label_smoothing=0.002, reduction="sum"
    )
    by_stance = nn.functional.binary_cross_entropy_with_logits(stance, 0.02 + 0.96 * leaks, weight)
    return by_kind / len(batch) + by_stance
