"""Retrain the Werewolf leak model from the training cases, or compare methods on them."""

import argparse
from itertools import chain, starmap
from pathlib import Path

from wolfagents.games.werewolf import leaks
from wolfagents_evals.train_leaks.compare import compare
from wolfagents_evals.train_leaks.examples import written
from wolfagents_evals.train_leaks.fit import fit
from wolfagents_evals.train_leaks.training import (
    THRESHOLD,
    as_table,
    generated_lessons,
    written_lessons,
)


def main() -> None:
    parser = argparse.ArgumentParser(f"python -m {__package__}", description=__doc__)
    parser.add_argument("--compare", action="store_true", help="print a table; write nothing")
    if parser.parse_args().compare:
        for line in compare():
            print(line, flush=True)
        return
    lessons = chain(*starmap(written_lessons, written().items()), generated_lessons())
    weights = fit(list(lessons), THRESHOLD)
    path = Path(leaks.__file__).with_name("weights.tsv")
    path.write_text(as_table(weights), "utf-8", newline="\n")
    print(f"Wrote the weights of {len(weights)} features to {path}")


if __name__ == "__main__":
    main()
