"""The rules, held against what wasn't written for this engine."""

from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from wolfagents.games.werewolf.village import Night
from wolfagents_evals.case_files import read_cases
from wolfagents_evals.report import THRESHOLDS, Check, Rate, Report
from wolfagents_evals.rules.cases import RecordedGame
from wolfagents_evals.rules.recorded import first_difference
from wolfagents_evals.rules.win_rates import EXACT, village_wins

_LIMITS = THRESHOLDS["rules"]
# Half the allowance is kept back, because Wilson's interval covers a small rate less than it says.
CONFIDENCE = 1 - _LIMITS["false_alarms"] / len(EXACT) / 2


def run(path: Path | None, games: int | None, seed: int, guard_off: bool) -> Report:
    harmless_wolves = patch.object(Night, "deaths", property(lambda night: night.doomed))
    with harmless_wolves if guard_off else nullcontext():
        if path:
            about = f"The games in {path.name}, replayed through the engine."
            checks = [_recorded(game) for game in read_cases(path, RecordedGame)]
        else:
            about = (
                "The village's win rate when each day's exile is drawn by lot, "
                f"with {CONFIDENCE:.2%} intervals."
            )
            seeds = range(seed, seed + (games or _LIMITS["games"]))
            checks = [_win_rate(players, wolves, seeds) for players, wolves in EXACT]
    passed = sum(check.ok for check in checks)
    return Report("rules", about, passed, len(checks) - passed, checks)


def _recorded(game: RecordedGame) -> Check:
    if difference := first_difference(game):
        return Check(game.id, False, "differs", "the same game", [difference])
    return Check(game.id, True, "the same game", "the same game")


def _win_rate(players: int, wolves: int, seeds: range) -> Check:
    exact = EXACT[players, wolves]
    rate = Rate(village_wins(players, wolves, seeds), len(seeds), CONFIDENCE)
    low, high = rate.interval
    name = f"{players} players, {wolves} {'wolf' if wolves == 1 else 'wolves'}"
    return Check(name, low <= exact <= high, rate, f"{exact} = {float(exact):.1%} in the interval")
