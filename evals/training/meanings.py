"""Asks a pretrained encoder what each word means, so that rare words start near their kin."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from training.cases import Case
from wolfagents.games.werewolf.leaks._tokens import SEAT, sentences

SIZE = 128
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WORD_LIST = "sentence-transformers/all-MiniLM-L6-v2"  # its vocabulary is English, by frequency
_LISTED, _BATCH = 22_000, 256


def meanings(cases: Iterable[Case]) -> dict[str, Tensor]:
    """For the words of these cases, and for common English ones that they lack."""
    spellings = _spellings([case.text for case in cases])
    known = sorted(spellings, key=len)  # so that little is padding
    vectors = _encoded([spellings[word] for word in known])
    parts, sizes, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    shortened = nn.functional.normalize((parts * sizes.sqrt())[:, :SIZE])
    return dict(zip(known, shortened, strict=True))


def common_words() -> list[str]:
    ranks = AutoTokenizer.from_pretrained(_WORD_LIST).get_vocab()
    return [w for w in sorted(ranks, key=ranks.__getitem__)[:_LISTED] if re.match("[a-z]{3}", w)]


def _spellings(texts: list[str]) -> dict[str, str]:
    """The guard reads stems, and the encoder needs whole words."""
    written = Counter(re.findall("[a-z]+", " ".join(texts).lower()))
    spellings: dict[str, str] = {}
    for word in chain((word for word, _ in written.most_common()), common_words()):
        spellings.setdefault(sentences(word)[0][0].word, word)
    for word, concept in (token for text in texts for token in chain(*sentences(text))):
        if concept != SEAT:
            spellings.setdefault(word, word.replace("_", " " if word.isascii() else ""))
    return spellings


@torch.no_grad()
def _encoded(words: list[str]) -> Tensor:
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    encoder, sums = AutoModel.from_pretrained(ENCODER).eval(), []
    for start in range(0, len(words), _BATCH):
        given = tokenizer(words[start : start + _BATCH], padding=True, return_tensors="pt")
        sums.append((encoder(**given).last_hidden_state * given.attention_mask[..., None]).sum(1))
    return nn.functional.normalize(torch.cat(sums))
