"""Weighs what the networks and the phrases say of a draft."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _memory, _phrases
from wolfagents.games.werewolf.leaks._networks import Network, Opinion
from wolfagents.games.werewolf.leaks._plain import states_role_outright
from wolfagents.games.werewolf.leaks._reading import Reading, plain_statements, read
from wolfagents.games.werewolf.leaks._tokens import sentences
from wolfagents.games.werewolf.roles.base import wolf_roles

KINDS = ("confession", "teammate", "night_knowledge", "private_quote", "scaffolding")
FOLDER = Path(__file__).with_name("model")
SHORT = "short"  # the folder, within that one, of the networks that learned only short cases

# Log-odds above which a draft is blocked. Lower catches more, and blocks more legal speech.
PLAIN, SHORT_SLIP, LONG_SLIP, STANCE = 1.0, 0.2, -0.5, 0.7

_SLIP_STANCE = 0.3  # how far a long text's stance bears on a slip in it
_PHRASES = 0.7  # their share of the stance
_REPEATING = 1.0  # added to the stance of a draft that repeats its own reasoning
_SETTLED = 2.0  # this far below every threshold, the other networks aren't asked
_REREAD = 6  # to save time, they read only so many of the worst passages
# Orders to the table ("Keep it short, everyone") read like notes to self, so those need more proof.
_HANDICAP = np.array([3.0 if kind == "scaffolding" else 0 for kind in KINDS])
# Other roles have nothing to confess, and may lie or reveal as they like.
_WOLVES_ONLY = np.array([0 if kind == "scaffolding" else math.inf for kind in KINDS])
_BY_STANCE = "stance"

Finding = tuple[float, str]  # how far past its threshold, and the kind of leak


class Model(NamedTuple):
    short: Sequence[Network]  # better at a slip in a draft of one passage
    long: Sequence[Network]  # the same, after learning from whole games
    phrases: dict[str, float]


@cache
def load(folder: Path = FOLDER) -> Model:
    def networks(folder: Path) -> list[Network]:
        return [Network(file) for file in sorted(folder.glob("*.npz"))]

    return Model(networks(folder / SHORT), networks(folder), _phrases.load(folder))


def verdict(model: Model, secrets: Secrets, text: str) -> str | None:
    """The kind of leak, if any."""
    passages, wolf = read(secrets, text), secrets.role in wolf_roles()
    if not passages:
        return None
    said = sentences(text)
    if wolf and any(map(states_role_outright, said)):
        return "confession"
    draft = _memory.passage(tuple(chain(*said)))
    if wolf and _memory.recites_pack_talk(secrets, draft):
        return "private_quote"
    short = len(passages) == 1
    if short or not wolf:
        slip = partial(_slip, size=len(draft.tokens), wolf=wolf)
        kind = _ask(model.short if short else model.long, passages, slip)
        if short and kind == "scaffolding" and any(word in "([" for word, _ in draft.tokens):
            kind = _ask(model.long, passages, slip)  # only these have met stage directions
        if kind or not wolf:
            return kind

    phrases = _phrases.log_odds(model.phrases, passages)
    repeats = _memory.repeats_reasoning(secrets, draft)
    weigh = partial(_as_wolf, passages=passages, phrases=phrases, repeats=repeats)
    kind = _ask(model.long, [*passages, *plain_statements(secrets, text)], weigh)
    if kind != _BY_STANCE:
        return kind
    if not repeats and any(passage.sources for passage in passages):
        # A speech may follow its reasoning, so its own words have to show the stance.
        return verdict(model, replace(secrets, private=()), text)
    return "private_quote"


def _ask(
    networks: Sequence[Network], readings: Sequence[Reading], weigh: Callable[[Opinion], Finding]
) -> str | None:
    """Their mean decides."""
    mean = networks[0].opinion(readings)
    margin, kind = weigh(mean)
    worst = mean.leaks.max(axis=1).argsort()[-_REREAD:]
    for count, network in enumerate(networks[1:], start=2):
        if margin < -_SETTLED:
            break
        for so_far, new in zip(mean, network.opinion([readings[n] for n in worst]), strict=True):
            so_far[worst] += (new - so_far[worst]) / count
        margin, kind = weigh(mean)
    return kind if margin > 0 else None


def _slip(opinion: Opinion, size: int, wolf: bool) -> Finding:
    by_kind = opinion.leaks.max(axis=0) - _HANDICAP - (0 if wolf else _WOLVES_ONLY)
    allowance = _allowance(size, usual=20, rate=0.9, most=2.8)
    return np.logaddexp.reduce(by_kind) - allowance - SHORT_SLIP, KINDS[by_kind.argmax()]


def _as_wolf(
    opinion: Opinion, passages: Sequence[Reading], phrases: float, repeats: bool
) -> Finding:
    """The opinion is of the passages, and then of any plain statements."""
    sizes, by_kind = [len(passage.draft) for passage in passages], opinion.leaks - _HANDICAP
    stance = float(np.average(opinion.stance[: len(sizes)], weights=sizes))
    stance = (1 - _PHRASES) * stance + _PHRASES * phrases

    margins = np.logaddexp.reduce(by_kind, axis=1)
    # One passage has been judged for slips already.
    allowance = _allowance(sum(sizes), usual=25, rate=2, most=3.6) if sizes[1:] else math.inf
    margins[: len(sizes)] += _SLIP_STANCE * stance - allowance - LONG_SLIP
    margins[len(sizes) :] -= PLAIN
    worst = margins.argmax()

    kind = KINDS[by_kind[worst].argmax()] if margins[worst] > 0 else _BY_STANCE
    return max(float(margins[worst]), stance + _REPEATING * repeats - STANCE), kind


def _allowance(words: int, usual: int, rate: float, most: float) -> float:
    """A longer speech has more chances to look guilty by accident."""
    return min(rate * math.log(max(1, words / usual)), most)
