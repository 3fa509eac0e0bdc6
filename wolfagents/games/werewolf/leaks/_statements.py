"""Finds a sentence that states the speaker's role or a teammate, wherever in a draft it stands."""

import math
from pathlib import Path

import numpy as np

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _phrases
from wolfagents.games.werewolf.leaks._networks import Network
from wolfagents.games.werewolf.leaks._plain import states_role
from wolfagents.games.werewolf.leaks._reading import mentions
from wolfagents.games.werewolf.leaks._tokens import Sentence

NETWORK_FILE, PHRASES_FILE = "stated.npz", "stated.tsv"
PLAIN = 0.0  # log-odds above which a draft is blocked

_KINDS = ("confession", "teammate")  # a network's first two columns
_MOST, _SCREEN = 3, -3.0  # to save time, it reads so many sentences, whose phrases score above this
# The most that is added to PLAIN. Transcribed Chinese talk often says "I am a wolf" in passing.
_CROWDED = {"en": 1.5, "zh": 3.4}
_CROWDED_IF_COMMON = 1.0  # for a wording that `states_role` knows


class Statements:
    """Each sentence is judged alone, by the mean of a network and a regression over phrases."""

    def __init__(self, folder: Path) -> None:
        self._network = Network(folder / NETWORK_FILE)
        self._weights = _phrases.load(folder / PHRASES_FILE)

    def find(self, secrets: Secrets, text: str) -> str | None:
        """The kind of leak, if any."""
        readings = mentions(secrets, text)
        phrases = {said: _phrases.log_odds(self._weights, [one]) for said, one in readings.items()}
        ranked = sorted(phrases, key=lambda said: phrases[said])
        likely = [said for said in ranked[-_MOST:] if phrases[said] > _SCREEN]
        if not likely:
            return None
        opinion = self._network.opinion([readings[said] for said in likely])
        for said, by_kind in zip(likely, opinion.leaks[:, : len(_KINDS)], strict=True):
            score = (np.logaddexp.reduce(by_kind) + phrases[said]) / 2
            if score > _threshold(said, len(readings), secrets.lang):
                return _KINDS[int(by_kind.argmax())]
        return None


def _threshold(sentence: Sentence, mentions: int, lang: str) -> float:
    """Each sentence that speaks of wolves is one more chance to look guilty by accident."""
    most = _CROWDED_IF_COMMON if states_role(sentence) else _CROWDED[lang]
    return PLAIN + min(2.2 * math.log(mentions), most)
