"""One network: a bidirectional LSTM that scores every word for leaks and for stance."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training.cases import LEGAL
from wolfagents.games.werewolf.leaks._verdict import KINDS

_TAG_SIZE, _STATE_SIZE, _HIDDEN_SIZE, _DROPOUT = 64, 96, 64, 0.25
_ABSENT = -30.0  # added to the score of a word that isn't in the draft


class Network(nn.Module):
    def __init__(self, tags: int) -> None:
        super().__init__()
        self.tags = nn.Embedding(tags, _TAG_SIZE)
        nn.init.normal_(self.tags.weight, std=0.15)
        self.dropout = nn.Dropout(_DROPOUT)
        self.lstm = nn.LSTM(_TAG_SIZE, _STATE_SIZE, batch_first=True, bidirectional=True)
        self.leaks, self.stance = _head(len(KINDS)), _head(1)
        nn.init.constant_(self.leaks[-1].bias, -2)  # most words leak nothing
        # Only for training: telling a denial from a quotation teaches what both look like.
        self.legal = nn.Linear(2 * _STATE_SIZE, len(LEGAL))

    def logits(self, tags: Tensor, in_draft: Tensor) -> tuple[Tensor, Tensor]:
        """Each draft's logits for the kinds of leak and the legal kinds; and for its stance."""
        states, absent = self._states(tags), _ABSENT * ~in_draft[..., None]
        leaks = (self.leaks(states) + absent).logsumexp(1)
        legal = self.legal((states + absent).amax(1)).log_softmax(1)
        stance = (self.stance(states)[..., 0] * in_draft).sum(1) / in_draft.sum(1)
        return torch.cat([leaks, legal], 1), stance

    def save(self, file: Path) -> None:
        weights = {name: array.half().numpy() for name, array in self.state_dict().items()}
        np.savez_compressed(file, **weights)

    def resume(self, file: Path, rows: Sequence[int]) -> None:
        """Start from a saved network. `rows` says where it kept each of this one's tags."""
        with np.load(file) as stored:
            weights = {name: torch.from_numpy(array).float() for name, array in stored.items()}
        weights["tags.weight"] = weights["tags.weight"][rows]
        self.load_state_dict(self.state_dict() | weights)

    def _states(self, tags: Tensor) -> Tensor:
        return self.lstm(self.dropout(self.tags(tags).sum(2)))[0]


def _head(outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Dropout(_DROPOUT),
        nn.Linear(2 * _STATE_SIZE, _HIDDEN_SIZE),
        nn.ReLU(),
        nn.Linear(_HIDDEN_SIZE, outputs),
    )
