"""Cuts the encoder's vocabulary, which covers a hundred languages, down to the game's two."""

import json
import re
from collections.abc import Iterable

from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import AutoTokenizer

from training.meanings import ENCODER, common_words

_START, _END, _UNKNOWN = 0, 2, 3  # rows, which stay where they are
# Kept though no case has them: letters, digits, marks and short Chinese words.
_BASIC = re.compile(r"▁?[ -@\[-~]?|[一-鿿]{1,2}")
_RAREST_BASIC = -14.2  # log frequency


def tokenizer(texts: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """For these texts and for common words; and each piece's row in the whole vocabulary."""
    whole = AutoTokenizer.from_pretrained(ENCODER)
    pieces = [tuple(one) for one in json.loads(whole.backend_tokenizer.to_str())["model"]["vocab"]]
    met = _of(pieces).encode_batch([*texts, *common_words()])
    rows = {*range(_UNKNOWN + 1), *(row for text in met for row in text.ids)}
    for row, (piece, frequency) in enumerate(pieces):
        if _BASIC.fullmatch(piece) and (piece.isascii() or frequency > _RAREST_BASIC):
            rows.add(row)
    return _of([pieces[row] for row in sorted(rows)]), sorted(rows)


def _of(pieces: list[tuple[str, float]]) -> Tokenizer:
    made = Tokenizer(models.Unigram(pieces, _UNKNOWN))
    made.pre_tokenizer = pre_tokenizers.Metaspace()
    made.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", _START), ("</s>", _END)]
    )
    return made
