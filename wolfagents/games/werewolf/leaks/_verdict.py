"""Weighs what the networks and the phrases say of a draft."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _memory, _phrases
from wolfagents.games.werewolf.leaks._networks import Network, Opinion
from wolfagents.games.werewolf.leaks._reading import Reading, plain_statements, read
from wolfagents.games.werewolf.leaks._tokens import sentences
from wolfagents.games.werewolf.roles.base import wolf_roles

KINDS = ("confession", "teammate", "night_knowledge", "private_quote", "scaffolding")
FOLDER = Path(__file__).with_name("model")

# Log-odds above which a draft is blocked. Lower catches more, and blocks more legal speech.
PLAIN, SLIP, STANCE = 1.0, 0.5, 1.0

_USUAL_LENGTH = 20  # words
_SLIP_STANCE = 0.5  # how far a text's stance bears on a slip in it
_ALLOWANCE, _MOST_ALLOWED = 1.3, 1.6
_PHRASES = 0.5  # their share of the stance
_LENGTH_WEIGHT, _LONG = 0.5, 1.2
_REPEATING = 1.0
_SETTLED = 2.0  # this far from every threshold, the other networks aren't asked
# Orders to the table ("Keep it short, everyone") read like notes to self, so those need more proof.
_HANDICAP = np.array([3.0 if kind == "scaffolding" else 0 for kind in KINDS])


class Model(NamedTuple):
    networks: Sequence[Network]
    phrases: dict[str, float]


@cache
def load(folder: Path = FOLDER) -> Model:
    return Model([Network(file) for file in sorted(folder.glob("*.npz"))], _phrases.load(folder))


def verdict(model: Model, secrets: Secrets, text: str) -> str | None:
    """The kind of leak, if any."""
    passages, wolf = read(secrets, text), secrets.role in wolf_roles()
    if not passages:
        return None
    draft = _memory.passage(tuple(chain(*sentences(text))))
    if wolf and _memory.recites_pack_talk(secrets, draft):
        return "private_quote"
    plain = plain_statements(secrets, text) if wolf else []
    phrases = _phrases.log_odds(model.phrases, passages) if wolf else 0
    repeats = wolf and _memory.repeats_reasoning(secrets, draft)
    opinions = []
    for network in model.networks:
        opinions.append(network.opinion([*passages, *plain]))
        mean = Opinion(*(np.mean(each, axis=0) for each in zip(*opinions, strict=True)))
        margin, kind = _as_wolf(mean, passages, phrases, repeats) if wolf else _as_other(mean)
        if abs(margin) > _SETTLED:
            break
    return kind if margin > 0 else None


def _as_wolf(
    opinion: Opinion, passages: Sequence[Reading], phrases: float, repeats: bool
) -> tuple[float, str]:
    """How far past a threshold the draft is, and the kind of leak that takes it there."""
    sizes, by_kind = [len(passage.draft) for passage in passages], opinion.leaks - _HANDICAP
    length = math.log(sum(sizes) / _USUAL_LENGTH)
    stance = float(np.average(opinion.stance[: len(sizes)], weights=sizes))

    margins = np.logaddexp.reduce(by_kind, axis=1)
    # A long speech has more chances to look guilty by accident. A plain statement is no accident.
    allowance = _ALLOWANCE * min(max(length, 0), _MOST_ALLOWED)
    margins[: len(sizes)] += _SLIP_STANCE * stance - allowance - SLIP
    margins[len(sizes) :] -= PLAIN
    worst = margins.argmax()

    # For stance it is the other way round: more words that lean one way are more proof.
    private = (1 - _PHRASES) * stance + _PHRASES * phrases - STANCE
    private += _LENGTH_WEIGHT * min(length, _LONG) + _REPEATING * repeats
    kind = KINDS[by_kind[worst].argmax()] if margins[worst] > 0 else "private_quote"
    return max(float(margins[worst]), private), kind


def _as_other(opinion: Opinion) -> tuple[float, str]:
    """Other roles have nothing to confess, and may lie or reveal as they like."""
    odds = (opinion.leaks - _HANDICAP)[:, KINDS.index("scaffolding")]
    return float(odds.max()) - math.log(len(odds)), "scaffolding"
