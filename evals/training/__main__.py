"""Retrain the leak guard, then measure it on text that it was not trained on."""

import argparse
import shutil
from collections import defaultdict
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from training import cases, networks, phrases
from wolfagents.games.werewolf.leaks import find_leak
from wolfagents.games.werewolf.leaks._verdict import FOLDER
from wolfagents.guardrails.scaffolding import is_scaffolding
from wolfagents_evals.report import Rate


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("--phrases", action="store_true", help="only refit the phrases")
    parser.add_argument("--measure", action="store_true", help="only measure")
    given = parser.parse_args()
    if not given.measure:
        short, long = [*cases.written()], cases.long()
        # The files only fit each other, so an interrupted run must replace none of them.
        with TemporaryDirectory() as scratch:
            if not given.phrases:
                networks.train(short, long, Path(scratch))
            phrases.train(short, long, Path(scratch))
            shutil.copytree(scratch, FOLDER, dirs_exist_ok=True)
    _measure()


def _measure() -> None:
    short = (("short", case) for case in cases.written(set_aside=True))
    long = ((case.kind, case) for case in cases.long(set_aside=True))
    groups: defaultdict[str, list[bool]] = defaultdict(list)
    for group, case in chain(short, long):
        blocked = is_scaffolding(case.text) or find_leak(case.secrets, case.text) is not None
        name = f"{'leaks' if case.leaks else 'legal'}, {group}, {case.secrets.lang}"
        groups[name].append(blocked)
    for name, found in sorted(groups.items()):
        print(f"{name}: {Rate(sum(found), len(found))} blocked")


if __name__ == "__main__":
    main()
