"""Weighs what the networks and the phrases say of a draft."""

import math
from collections.abc import Sequence
from dataclasses import replace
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
PLAIN, SLIP, STANCE = 1.0, -0.5, 0.65

_SLIP_STANCE = 0.3  # how far a text's stance bears on a slip in it
_USUAL_LENGTH, _ALLOWANCE, _MOST_ALLOWED = 25, 2.0, 3.6  # words; log-odds
_PHRASES = 0.7  # their share of the stance
_REPEATING = 1.0  # added to the stance of a draft that repeats its own reasoning
_SETTLED = 2.0  # this far below every threshold, the other networks aren't asked
# These need more proof. Orders to the table ("Keep it short, everyone") read like notes to self,
# and the victim is accused and defended like anyone else.
_HANDICAP = np.array([{"scaffolding": 3.0, "night_knowledge": 0.4}.get(kind, 0) for kind in KINDS])
_BY_STANCE = "stance"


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
        if margin < -_SETTLED:
            break
    if margin <= 0:
        return None
    if kind != _BY_STANCE:
        return kind
    if not repeats and any(passage.sources for passage in passages):
        # A speech may follow its reasoning, so its own words have to show the stance.
        return verdict(model, replace(secrets, private=()), text)
    return "private_quote"


def _as_wolf(
    opinion: Opinion, passages: Sequence[Reading], phrases: float, repeats: bool
) -> tuple[float, str]:
    """How far past a threshold the draft is, and the kind of leak that takes it there."""
    sizes, by_kind = [len(passage.draft) for passage in passages], opinion.leaks - _HANDICAP
    stance = float(np.average(opinion.stance[: len(sizes)], weights=sizes))
    stance = (1 - _PHRASES) * stance + _PHRASES * phrases

    margins = np.logaddexp.reduce(by_kind, axis=1)
    # A long speech has more chances to look guilty by accident. A plain statement is no accident.
    allowance = min(_ALLOWANCE * math.log(max(1, sum(sizes) / _USUAL_LENGTH)), _MOST_ALLOWED)
    margins[: len(sizes)] += _SLIP_STANCE * stance - allowance - SLIP
    margins[len(sizes) :] -= PLAIN
    worst = margins.argmax()

    kind = KINDS[by_kind[worst].argmax()] if margins[worst] > 0 else _BY_STANCE
    return max(float(margins[worst]), stance + _REPEATING * repeats - STANCE), kind


def _as_other(opinion: Opinion) -> tuple[float, str]:
    """Other roles have nothing to confess, and may lie or reveal as they like."""
    odds = (opinion.leaks - _HANDICAP)[:, KINDS.index("scaffolding")]
    return float(odds.max()) - math.log(len(odds)), "scaffolding"
