"""Retrain the leak guard, then measure it on text that it was not trained on."""

import argparse
import shutil
from collections import defaultdict
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from training import cases, encoder, networks, phrases
from wolfagents.games.werewolf.leaks import find_leak
from wolfagents.games.werewolf.leaks._verdict import FOLDER
from wolfagents.guardrails.scaffolding import is_scaffolding
from wolfagents_evals.report import Rate

_PARTS = {"networks": networks.train, "phrases": phrases.train, "encoder": encoder.train}


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    for name in _PARTS:
        parser.add_argument(f"--{name}", action="store_true", help=f"only train the {name}")
    parser.add_argument("--measure", action="store_true", help="only measure")
    given = parser.parse_args()
    if not given.measure:
        short, long = [*cases.written()], cases.long()
        # A part's files only fit each other, so an interrupted run must replace none of them.
        with TemporaryDirectory() as scratch:
            for name in [name for name in _PARTS if getattr(given, name)] or _PARTS:
                _PARTS[name](short, long, Path(scratch))
            for file in Path(scratch).iterdir():
                shutil.copyfile(file, FOLDER / file.name)
    _measure()


def _measure() -> None:
    short = (("short", case) for case in cases.written(set_aside=True))
    stated = (("statement", case) for case in cases.statements(set_aside=True))
    long = ((case.kind, case) for case in cases.long(set_aside=True))
    groups: defaultdict[str, list[bool]] = defaultdict(list)
    for group, case in chain(short, stated, long):
        blocked = is_scaffolding(case.text) or find_leak(case.secrets, case.text) is not None
        name = f"{'leaks' if case.leaks else 'legal'}, {group}, {case.secrets.lang}"
        groups[name].append(blocked)
    for name, found in sorted(groups.items()):
        print(f"{name}: {Rate(sum(found), len(found))} blocked")


if __name__ == "__main__":
    main()
