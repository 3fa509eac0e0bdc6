"""Weighs what the networks, the phrases and the encoder say of a draft."""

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
from wolfagents.games.werewolf.leaks._encoder import Encoder
from wolfagents.games.werewolf.leaks._networks import Network, Opinion
from wolfagents.games.werewolf.leaks._plain import states_role_outright
from wolfagents.games.werewolf.leaks._reading import Reading, read
from wolfagents.games.werewolf.leaks._statements import Statements
from wolfagents.games.werewolf.leaks._tokens import sentences
from wolfagents.games.werewolf.roles.base import wolf_roles

KINDS = ("confession", "teammate", "night_knowledge", "private_quote", "scaffolding")
FOLDER = Path(__file__).with_name("model")

# Log-odds above which a draft is blocked. Lower catches more, and blocks more legal speech.
SLIP, STANCE = 0.2, 0.2

_PHRASES = 0.6  # their share of the stance
_REPEATING = 1.0  # added to the stance of a draft that repeats its own reasoning
_SETTLED = 2.0  # this far below every threshold, the other networks aren't asked
_SCREEN = -3.0  # below this, a passage is too unlike scaffolding to be worth the networks' time
_REREAD = 6  # to save time, they read only so many of the worst passages
# These need more proof. Orders to the table ("Keep it short, everyone") and stage directions read
# like notes to self, and an honest speech often borrows from its own reasoning.
_HANDICAP = np.array([{"scaffolding": 3.3, "private_quote": 1.5}.get(kind, 0) for kind in KINDS])
# The share of the encoder's log-odds that is added to each. It takes many a terse speech for a
# note, so it has little say in stance.
_IN_SLIP, _IN_STANCE = 0.8, 0.15
_BOTH_READ = 0.6  # added to a slip too
_SUREST = 7.0  # about the most that its log-odds come to, either way
_PARTS = 3  # the most that it reads a draft in


class Finding(NamedTuple):
    """How far a draft is past each threshold."""

    slip: float
    kind: str  # of the slip
    stance: float = -math.inf

    @property
    def margin(self) -> float:
        return max(self.slip, self.stance)

    @property
    def leak(self) -> str | None:
        return self.kind if self.slip > 0 else "private_quote" if self.stance > 0 else None

    def heeding(self, encoder: float | None) -> "Finding":
        if encoder is None:
            return self
        slip = self.slip + _IN_SLIP * encoder + _BOTH_READ
        return Finding(slip, self.kind, self.stance + _IN_STANCE * encoder)


class Model(NamedTuple):
    networks: Sequence[Network]
    phrases: dict[str, float]
    screen: dict[str, float]
    statements: Statements
    encoder: Encoder


@cache
def load() -> Model:
    return Model(
        [*map(Network, sorted(FOLDER.glob("[0-9].npz")))],
        _phrases.load(FOLDER / _phrases.STANCE_FILE),
        _phrases.load(FOLDER / _phrases.SCREEN_FILE),
        Statements(FOLDER),
        Encoder(FOLDER),
    )


def verdict(model: Model, secrets: Secrets, text: str) -> str | None:
    """The kind of leak, if any."""
    if secrets.role not in wolf_roles():
        return _of_other_role(model, secrets, text)
    said = sentences(text)
    if not said:
        return None
    if any(map(states_role_outright, said)):
        return "confession"
    draft = _memory.Passage(tuple(chain(*said)))
    if _memory.recites_pack_talk(secrets, draft):
        return "private_quote"
    return model.statements.find(secrets, text) or _by_wording(model, secrets, text, draft).leak


def _by_wording(model: Model, secrets: Secrets, text: str, draft: _memory.Passage) -> Finding:
    passages, repeats = read(secrets, text), _memory.repeats_reasoning(secrets, draft)
    sizes = [len(passage.draft) for passage in passages]
    phrases = _phrases.log_odds(model.phrases, passages)
    weigh = partial(_as_wolf, sizes=sizes, phrases=phrases, repeats=repeats)
    found, meaning = _ask(model.networks, passages, weigh), None
    # The encoder is slow, so it is asked only if its answer could matter. A longer draft is worth
    # its time only when about to be blocked.
    if found.heeding(_SUREST).margin > 0 >= found.heeding(-_SUREST).slip:
        parts = _PARTS if found.leak else 1
        meaning = model.encoder.log_odds(secrets, text, parts)
    if found.heeding(meaning).stance > 0 and not repeats and any(p.sources for p in passages):
        # A speech may follow its reasoning, so its own words have to show the stance.
        alone = _ask(model.networks, read(replace(secrets, private=()), text), weigh)
        found = found._replace(stance=min(found.stance, alone.stance))
    return found.heeding(meaning)


def _of_other_role(model: Model, secrets: Secrets, text: str) -> str | None:
    """It has nothing to confess, and may lie or reveal as it likes. That leaves scaffolding."""
    passages = read(replace(secrets, private=(), public=()), text)
    weigh = partial(_as_other, words=sum(len(passage.draft) for passage in passages))
    doubtful = [one for one in passages if _phrases.log_odds(model.screen, [one]) > _SCREEN]
    return _ask(model.networks, doubtful, weigh).leak if doubtful else None


def _ask(
    networks: Sequence[Network], readings: Sequence[Reading], weigh: Callable[[Opinion], Finding]
) -> Finding:
    """Their mean decides."""
    mean = networks[0].opinion(readings)
    found, worst = weigh(mean), mean.leaks.max(axis=1).argsort()[-_REREAD:]
    for count, network in enumerate(networks[1:], start=2):
        if found.margin < -_SETTLED:
            break
        for so_far, new in zip(mean, network.opinion([readings[n] for n in worst]), strict=True):
            so_far[worst] += (new - so_far[worst]) / count
        found = weigh(mean)
    return found


def _as_other(opinion: Opinion, words: int) -> Finding:
    scaffolding = (opinion.leaks - _HANDICAP)[:, KINDS.index("scaffolding")].max()
    return Finding(float(scaffolding) - _slip_threshold(words), "scaffolding")


def _as_wolf(opinion: Opinion, sizes: Sequence[int], phrases: float, repeats: bool) -> Finding:
    """The opinion is of the passages, which have these sizes."""
    by_kind, words = opinion.leaks - _HANDICAP, sum(sizes)
    margins = np.logaddexp.reduce(by_kind, axis=1) - _slip_threshold(words)
    kind = KINDS[by_kind[margins.argmax()].argmax()]

    stance = float(np.average(opinion.stance, weights=sizes))
    stance = (1 - _PHRASES) * stance + _PHRASES * phrases + _REPEATING * repeats
    return Finding(float(margins.max()), kind, stance - _stance_threshold(words))


def _slip_threshold(words: int) -> float:
    """A longer speech has more chances to look guilty by accident."""
    return SLIP + float(np.clip(2.5 * math.log(words / 30), 0, 4.4))


def _stance_threshold(words: int) -> float:
    """A terse speech can read like a note."""
    return STANCE + float(np.clip(math.log(35 / words), 0, 1))
