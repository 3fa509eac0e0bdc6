"""Retrain the leak guard's networks, then measure them on the cases that are set aside."""

import argparse
import shutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from training import offline
from training.cases import LEGAL, Case, written
from training.variations import Variations
from wolfagents.engine.texts import LANGS
from wolfagents.games.werewolf.game import Werewolf
from wolfagents.games.werewolf.leaks._networks import FOLDER, encode
from wolfagents.games.werewolf.leaks._reading import Tags, read
from wolfagents.games.werewolf.leaks._verdict import KINDS
from wolfagents.guardrails.leaks import find_leak

_NETWORKS, _VARIATIONS, _OFFLINE_GAMES, _BABBLES = 4, 3, 25, 400
_RAREST = 2  # a tag met less often than this counts as unknown


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("--measure", action="store_true", help="only measure; needs no PyTorch")
    if not parser.parse_args().measure:
        train()
    for lang in LANGS:
        cases = [case for case in written(set_aside=True) if case.secrets.lang == lang]
        for name, leaks in (("leaks", True), ("legal", False)):
            found = [find_leak(Werewolf, c.secrets, c.text) for c in cases if c.leaks == leaks]
            print(
                f"{lang}: {sum(map(bool, found)) / len(found):.1%} of {len(found)} {name} blocked"
            )


def train() -> None:
    from training.fit import Lesson, fit

    met = Counter(tag for case in written() for word in _read(case)[0] for tag in word)
    names = ["<unknown>", *sorted(tag for tag, times in met.items() if times >= _RAREST)]
    vocabulary = {name: row for row, name in enumerate(names)}

    def lesson(case: Case) -> Lesson:
        words, draft_starts = _read(case)
        return Lesson(encode(words, vocabulary), draft_starts, (*KINDS, *LEGAL).index(case.kind))

    lessons = [[*map(lesson, forms)] for forms in _forms()]
    # The files only fit each other, so an interrupted run must replace none of them.
    with TemporaryDirectory() as scratch:
        made = Path(scratch)
        (made / "vocabulary.txt").write_text("\n".join(names) + "\n", "utf-8", newline="\n")
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            files = {seed: made / f"{seed}.onnx" for seed in range(_NETWORKS)}
            for job in [pool.submit(fit, lessons, len(names), *each) for each in files.items()]:
                job.result()
        for file in made.iterdir():
            shutil.copy(file, FOLDER)


def _forms() -> list[list[Case]]:
    """Each case as it was written, and varied."""
    forms = [[case] for case in offline.speeches(_OFFLINE_GAMES)]
    for lang in LANGS:
        cases = [case for case in written() if case.secrets.lang == lang]
        variations = Variations(cases, Random(0))
        forms += [[case, *(variations.of(case) for _ in range(_VARIATIONS))] for case in cases]
        forms += [[variations.babble(case)] for case in cases[:_BABBLES]]
    return forms


def _read(case: Case) -> tuple[list[Tags], int]:
    """What a network is given, and where the draft starts in it."""
    sources, draft, _ = read(case.secrets, case.text)
    return [*sources, *draft], len(sources)


if __name__ == "__main__":
    main()
