"""Cuts down a pretrained encoder, and fine-tunes it to tell a short leak from legal speech."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm
from transformers import BertModel

from training import encoder_lessons, pieces
from training.cases import LEGAL, Case
from training.encoder_lessons import LEAKS, Lesson
from training.meanings import ENCODER
from wolfagents.games.werewolf.leaks._encoder import (
    LAYERS,
    LONGEST,
    PIECES_FILE,
    WEIGHTS_FILE,
    worded,
)

_EPOCHS, _BATCH, _RATE, _DECAY, _WARM_UP = 4, 32, 1.5e-4, 0.05, 0.03
_FROZEN = 2  # layers
_BY_KIND = 0.3  # beside telling a leak from legal speech
# To save time, a case whose last loss was below the first figure is met less often, down to the
# second, and counts for more when it is.
_LEARNED, _LEAST_OFTEN = 0.15, 0.25
# A matrix of so many weights is rounded to so many steps each side of zero, to fit in the wheel.
_LARGE, _STEPS = 100_000, 31


class Drawn(NamedTuple):
    case: int
    lesson: Lesson
    weight: float


def train(short: Sequence[Case], long: Sequence[Case], folder: Path) -> None:
    torch.manual_seed(0)
    tokenizer, rows = pieces.tokenizer(worded(c.secrets, c.text) for c in chain(short, long))
    tokenizer.save(str(folder / PIECES_FILE), pretty=False)
    model = pretrained(rows)
    fit(model, encoder_lessons.made(short, long, tokenizer))
    save(model, folder / WEIGHTS_FILE)


def pretrained(rows: list[int]) -> BertModel:
    """Its vectors for words stay as they are, so that those which no case has still fit in."""
    model = BertModel.from_pretrained(ENCODER, num_hidden_layers=LAYERS, add_pooling_layer=False)
    given = model.embeddings
    given.word_embeddings = nn.Embedding.from_pretrained(given.word_embeddings.weight[rows])
    places = given.position_embeddings.weight[:LONGEST]
    given.position_embeddings = nn.Embedding.from_pretrained(places)
    for frozen in (given, *model.encoder.layer[:_FROZEN]):
        frozen.requires_grad_(False)
    model.leaks = nn.Linear(model.config.hidden_size, len(LEAKS))
    model.legal = nn.Linear(model.config.hidden_size, len(LEGAL))
    return model.eval()  # no dropout, which is slow on a CPU


def fit(model: BertModel, cases: Sequence[Sequence[Lesson]]) -> None:
    rng, chances = Random(0), [1.0] * len(cases)
    optimizer = torch.optim.AdamW(model.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    for done, batch in _batches(cases, chances, rng):
        optimizer.param_groups[0]["lr"] = _RATE * min(done / _WARM_UP, 1 - done)
        by_side, by_kind = _losses(model, [drawn.lesson for drawn in batch])
        weights = torch.tensor([drawn.weight for drawn in batch])
        optimizer.zero_grad()
        ((by_side + _BY_KIND * by_kind) @ weights / weights.sum()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        for drawn, loss in zip(batch, by_side.tolist(), strict=True):
            chances[drawn.case] = min(max(loss / _LEARNED, _LEAST_OFTEN), 1)


def _batches(
    cases: Sequence[Sequence[Lesson]], chances: list[float], rng: Random
) -> Iterator[tuple[float, list[Drawn]]]:
    """Each with the share of the training that is done. Lessons of one length go together."""
    for epoch in range(_EPOCHS):
        drawn = [
            Drawn(case, rng.choice(cases[case]), 1 / chance)
            for case, chance in enumerate(chances)
            if rng.random() < chance
        ]
        drawn.sort(key=lambda one: len(one.lesson.pieces) + 2 * rng.random())
        batches = [drawn[start : start + _BATCH] for start in range(0, len(drawn), _BATCH)]
        for step, batch in enumerate(tqdm(rng.sample(batches, len(batches)), mininterval=30)):
            yield (epoch + step / len(batches)) / _EPOCHS, batch


def _losses(model: BertModel, batch: list[Lesson]) -> tuple[Tensor, Tensor]:
    ids = nn.utils.rnn.pad_sequence([torch.tensor(one.pieces) for one in batch], batch_first=True)
    sizes, kind = torch.tensor([(len(one.pieces), one.kind) for one in batch]).T
    in_text = torch.arange(ids.shape[1]) < sizes[:, None]
    words = model(ids, in_text).last_hidden_state * in_text[..., None]
    gist = words.sum(1) / sizes[:, None]
    leaks, legal = model.leaks(gist), model.legal(gist)
    log_odds, logits = leaks.logsumexp(1) - legal.logsumexp(1), torch.cat([leaks, legal], 1)
    is_leak = (kind < len(LEAKS)).float()
    return (
        nn.functional.binary_cross_entropy_with_logits(log_odds, is_leak, reduction="none"),
        nn.functional.cross_entropy(logits, kind, reduction="none", label_smoothing=0.02),
    )


def save(model: BertModel, file: Path) -> None:
    arrays = {}
    for name, weights in model.state_dict().items():
        arrays[name] = array = weights.numpy()
        if array.size > _LARGE:
            arrays[f"{name}.scale"] = scale = np.abs(array).max(axis=1, keepdims=True) / _STEPS
            arrays[name] = np.round(array / scale).astype(np.int8)
    np.savez_compressed(file, **arrays)
