"""How sure the guard is that a draft leaks."""

import math

import numpy as np

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks import _networks
from wolfagents.games.werewolf.leaks._reading import read
from wolfagents.games.werewolf.roles.base import wolf_roles

KINDS = ("confession", "teammate", "night_knowledge", "private_quote", "scaffolding")

# Log-odds above which a draft is blocked. Lower catches more, and blocks more legal speech.
THRESHOLD = 0.2

_SETTLED = 2.5  # this far below the threshold, the other networks aren't asked
_USUAL_LENGTH, _ALLOWANCE, _MOST_ALLOWED = 20, 0.9, 2.8
# Orders to the table ("Keep it short, everyone") read like notes to self, so those need more proof.
_HANDICAP = np.array([3.0 if kind == "scaffolding" else 0 for kind in KINDS])
# Other roles have nothing to confess, and may lie or reveal as they like.
_WOLVES_ONLY = np.array([0 if kind == "scaffolding" else math.inf for kind in KINDS])


def weigh(secrets: Secrets, text: str) -> tuple[str, float]:
    """The likeliest kind of leak, and the networks' mean log-odds that there is any."""
    reading, wolf = read(secrets, text), secrets.role in wolf_roles()
    if wolf and reading.recites:
        return "private_quote", math.inf
    if not reading.draft:
        return KINDS[0], -math.inf
    # A long speech has more chances to look guilty by accident.
    allowance = _ALLOWANCE * math.log(max(1, len(reading.draft) / _USUAL_LENGTH))
    doubt = min(allowance, _MOST_ALLOWED) + _HANDICAP + (0 if wolf else _WOLVES_ONLY)
    opinions = []
    for odds in _networks.log_odds(reading):
        opinions.append(odds - doubt)
        mean = np.mean(opinions, axis=0)
        score = float(np.logaddexp.reduce(mean))
        if score < THRESHOLD - _SETTLED:
            break
    return KINDS[mean.argmax()], score
