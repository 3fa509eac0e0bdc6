"""A bidirectional LSTM, with attention, that scores every word for leaks and for stance."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from training.cases import LEGAL
from wolfagents.games.werewolf.leaks._networks import HEADS, UNKNOWN
from wolfagents.games.werewolf.leaks._verdict import KINDS

_TAG_SIZE, _STATE_SIZE, _ATTENTION_SIZE, _HIDDEN_SIZE, _DROPOUT = 64, 96, 64, 64, 0.25
_FORGOTTEN = (0.25, 0.05, 0, 0)  # how often each of a word's tags is hidden
_MEANINGLESS = 0.05  # and how often its meaning is
_ABSENT = -30.0  # added to the score of a word that isn't in the draft
_STEP = 1 / 32  # the tags' vectors are rounded to this, which halves the file


class Network(nn.Module):
    def __init__(self, common: int, meanings: Tensor) -> None:
        """`meanings` has a row for each tag. The first `common` tags also learn a vector each."""
        super().__init__()
        self._common, self._meanings = common, meanings
        self.tags = nn.Embedding(common, _TAG_SIZE)
        nn.init.normal_(self.tags.weight, std=0.05)
        self.meaning = nn.Linear(meanings.shape[1], _TAG_SIZE, bias=False)
        nn.init.normal_(self.meaning.weight, std=0.2)
        self.dropout = nn.Dropout(_DROPOUT)
        self.lstm = nn.LSTM(_TAG_SIZE, _STATE_SIZE, batch_first=True, bidirectional=True)
        self.asks = nn.Linear(2 * _STATE_SIZE, 3 * _ATTENTION_SIZE)  # query, key and value
        self.answer = nn.Linear(_ATTENTION_SIZE, 2 * _STATE_SIZE)
        self.leaks, self.stance = _head(len(KINDS)), _head(1)
        nn.init.constant_(self.leaks[-1].bias, -2)  # most words leak nothing
        # Only for training: telling a denial from a quotation teaches what both look like.
        self.legal = nn.Linear(2 * _STATE_SIZE, len(LEGAL))

    def words(self, tags: Tensor) -> Tensor:
        """A vector for each word. Parts are hidden at random, so that none is relied on."""
        kept = (tags < self._common) & (torch.rand(tags.shape) >= torch.tensor(_FORGOTTEN))
        meant = tags[..., 0].where(torch.rand(tags.shape[:2]) >= _MEANINGLESS, UNKNOWN)
        return self.tags(tags.where(kept, UNKNOWN)).sum(2) + self.meaning(self._meanings[meant])

    def logits(self, words: Tensor, in_text: Tensor, in_draft: Tensor) -> tuple[Tensor, Tensor]:
        """Each draft's logits for the kinds of leak and the legal kinds; and for its stance."""
        states, absent = self._states(words, in_text), _ABSENT * ~in_draft[..., None]
        leaks = (self.leaks(states) + absent).logsumexp(1)
        legal = self.legal((states + absent).amax(1)).log_softmax(1)
        stance = (self.stance(states)[..., 0] * in_draft).sum(1) / in_draft.sum(1)
        return torch.cat([leaks, legal], 1), stance

    @torch.no_grad()
    def save(self, file: Path) -> None:
        """Meanings are added into the tags' vectors, so the guard needs no encoder."""
        rows = torch.arange(len(self._meanings))
        tags = self.tags(rows.where(rows < self._common, UNKNOWN)) + self.meaning(self._meanings)
        weights = self.state_dict() | {"tags.weight": (tags / _STEP).round() * _STEP}
        np.savez_compressed(file, **{name: array.half().numpy() for name, array in weights.items()})

    def _states(self, words: Tensor, in_text: Tensor) -> Tensor:
        states = self.lstm(self.dropout(words))[0]
        query, key, value = self.asks(states).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        seen = nn.functional.scaled_dot_product_attention(query, key, value, in_text[:, None, None])
        return self.dropout(states + self.answer(seen.transpose(1, 2).flatten(2)))


def _head(outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(2 * _STATE_SIZE, _HIDDEN_SIZE), nn.ReLU(), nn.Linear(_HIDDEN_SIZE, outputs)
    )
