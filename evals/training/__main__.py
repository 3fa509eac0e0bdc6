"""Retrain the leak guard, then measure it on text that it was not trained on."""

import argparse
import shutil
from collections import defaultdict
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from training import cases, networks, phrases
from wolfagents.games.werewolf.leaks._verdict import FOLDER, SHORT, Model, load, verdict
from wolfagents.guardrails.scaffolding import is_scaffolding
from wolfagents_evals.report import Rate


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("--resume", action="store_true", help="keep the short cases' networks")
    parser.add_argument("--phrases", action="store_true", help="only refit the phrases")
    parser.add_argument("--measure", action="store_true", help="only measure")
    given = parser.parse_args()
    short, notes, writers = [*cases.written()], cases.notes(), [*cases.played().values()]
    common = phrases.table_talk(short) + phrases.rows(notes)
    played = [phrases.rows(writer) for writer in writers]
    if given.phrases:
        phrases.save(phrases.fit([*chain(common, *played)]), FOLDER)
        return
    if not given.measure:
        # The files only fit each other, so an interrupted run must replace none of them.
        with TemporaryDirectory() as scratch:
            made = Path(scratch)
            networks.train(short, notes, writers, made, FOLDER / SHORT if given.resume else None)
            phrases.save(phrases.fit([*chain(common, *played)]), made)
            shutil.copytree(made, FOLDER, dirs_exist_ok=True)

    whole = load()
    trials = [(whole, "short", case) for case in cases.written(set_aside=True)]
    for n, writer in enumerate(writers):
        others = phrases.fit([*chain(common, *played[:n], *played[n + 1 :])])
        stranger = Model(whole.short, [whole.long[n]], others)
        trials += [(stranger, case.kind, case) for case in writer]
    _report(trials)


def _report(trials: list[tuple[Model, str, cases.Case]]) -> None:
    groups: defaultdict[str, list[bool]] = defaultdict(list)
    for model, group, case in trials:
        blocked = is_scaffolding(case.text) or verdict(model, case.secrets, case.text) is not None
        name = f"{'leaks' if case.leaks else 'legal'}, {group}, {case.secrets.lang}"
        groups[name].append(blocked)
    for name, found in sorted(groups.items()):
        print(f"{name}: {Rate(sum(found), len(found))} blocked")


if __name__ == "__main__":
    main()
