"""Runs a fine-tuned multilingual encoder on NumPy. It knows more of what words mean than the
networks do, but is far slower, so it reads a few sentences at most."""

import math
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _memory
from wolfagents.games.werewolf.leaks._networks import Floats, attended, one_thread
from wolfagents.games.werewolf.leaks._tokens import SEAT, renamed, sentences

PIECES_FILE, WEIGHTS_FILE = "pieces.json", "encoder.npz"
LAYERS = 10
LONGEST, _OVERLAP = 72, 20  # pieces of words in one part of a draft, and in two neighbours
_SURELY_LONGER = 1000  # characters; such a draft isn't worth cutting into pieces
# A seat is named for what it is to the speaker. The rest of the text is in lower case.
_NAMES = {"SELF": "Adam", "MATESEAT": "Ben", "VICTIM": "Anna", SEAT: "Tom"}
_HEADS = 12


def worded(secrets: Secrets, text: str) -> str:
    """What the encoder is told of a draft."""
    roles = _memory.seat_roles(secrets, sentences(text))
    return renamed(text, lambda seat: _NAMES[roles.get(seat, SEAT)])


class Encoder:
    """BERT, with the names that `transformers` gives its weights. A large matrix is small integers
    with a scale for each row, and stays so until it is used, to save memory."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / PIECES_FILE))
        self._tokenizer.enable_truncation(LONGEST, stride=_OVERLAP)
        with np.load(folder / WEIGHTS_FILE) as stored:
            self._weights = dict(stored)

    def log_odds(self, secrets: Secrets, text: str, parts: int = 1) -> float | None:
        """That the draft's worst part is a leak, or None if it has more than so many parts."""
        if len(text) > _SURELY_LONGER:
            return None
        first = self._tokenizer.encode(worded(secrets, text))
        if len(first.overflowing) >= parts:
            return None
        return max(self._log_odds(part.ids) for part in (first, *first.overflowing))

    def _log_odds(self, pieces: list[int]) -> float:
        with one_thread():
            gist = self._read(pieces).mean(axis=0)
        leaks, legal = (np.logaddexp.reduce(self._linear(n, gist)) for n in ("leaks", "legal"))
        return float(leaks - legal)

    def _read(self, pieces: list[int]) -> Floats:
        weights, table = self._weights, "embeddings.word_embeddings.weight"
        words: Floats = weights[table][pieces] * weights[f"{table}.scale"][pieces]
        words += weights["embeddings.position_embeddings.weight"][: len(pieces)]
        words += weights["embeddings.token_type_embeddings.weight"][0]
        words = self._norm("embeddings", words)
        for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
            seen = self._attention(f"{layer}.attention.self", words)
            words = self._added(f"{layer}.attention.output", seen, words)
            wide = _gelu(self._linear(f"{layer}.intermediate.dense", words))
            words = self._added(f"{layer}.output", wide, words)
        return words

    def _attention(self, name: str, words: Floats) -> Floats:
        query, key, value = (
            self._linear(f"{name}.{part}", words).reshape(len(words), _HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        return attended(query, key, value).swapaxes(0, 1).reshape(words.shape)

    def _added(self, name: str, change: Floats, words: Floats) -> Floats:
        return self._norm(name, words + self._linear(f"{name}.dense", change))

    def _linear(self, name: str, given: Floats) -> Floats:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        scale = np.ravel(self._weights.get(f"{name}.weight.scale", np.float32(1)))
        result: Floats = given @ weight.astype(np.float32).T * scale + bias
        return result

    def _norm(self, name: str, words: Floats) -> Floats:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        centred = words - words.mean(axis=-1, keepdims=True)
        result: Floats = centred / words.std(axis=-1, keepdims=True) * scale + shift
        return result


def _gelu(x: Floats) -> Floats:
    result: Floats = x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
    return result
