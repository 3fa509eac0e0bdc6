"""One network: a bidirectional LSTM that scores every word for each kind of leak."""

import warnings
from pathlib import Path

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
        self.leaks = nn.Sequential(
            nn.Dropout(_DROPOUT),
            nn.Linear(2 * _STATE_SIZE, _HIDDEN_SIZE),
            nn.ReLU(),
            nn.Linear(_HIDDEN_SIZE, len(KINDS)),
        )
        nn.init.constant_(self.leaks[-1].bias, -2)  # most words leak nothing
        # Only for training: telling a denial from a quotation teaches what both look like.
        self.legal = nn.Linear(2 * _STATE_SIZE, len(LEGAL))

    def forward(self, tags: Tensor) -> Tensor:
        """Each word's log-odds of each kind of leak."""
        return self.leaks(self._states(tags))

    def logits(self, tags: Tensor, in_draft: Tensor) -> Tensor:
        """Each draft's logits for the kinds of leak and then the legal kinds, which sum to one."""
        states, absent = self._states(tags), _ABSENT * ~in_draft[..., None]
        leaks = (self.leaks(states) + absent).logsumexp(1)
        return torch.cat([leaks, self.legal((states + absent).amax(1)).log_softmax(1)], 1)

    def export(self, file: Path) -> None:
        self.eval()
        self.tags = _ByteEmbedding(self.tags.weight.detach())
        warnings.filterwarnings("ignore", "Exporting a model to ONNX with a batch_size")  # it is 1
        torch.onnx.export(
            self,
            (torch.zeros(1, 9, 4, dtype=torch.int64),),
            file,
            input_names=["tags"],
            dynamic_axes={"tags": {1: "words"}},
            dynamo=False,
        )

    def _states(self, tags: Tensor) -> Tensor:
        return self.lstm(self.dropout(self.tags(tags).sum(2)))[0]


class _ByteEmbedding(nn.Module):
    """The table is most of a network's file, and a byte a number is precise enough."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.scale = float(table.abs().max()) / 127
        self.register_buffer("table", (table / self.scale).round().to(torch.int8))

    def forward(self, tags: Tensor) -> Tensor:
        return self.table[tags].float() * self.scale
