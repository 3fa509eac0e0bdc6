"""Retrain the Werewolf leak models from the training cases, or compare the shipped ones."""

import argparse
from pathlib import Path

from wolfagents.games.werewolf import leaks
from wolfagents_evals.train_leaks.compare import compare
from wolfagents_evals.train_leaks.training import train


def main() -> None:
    parser = argparse.ArgumentParser(f"python -m {__package__}", description=__doc__)
    parser.add_argument("--compare", action="store_true", help="print a table; write nothing")
    if not parser.parse_args().compare:
        folder = Path(leaks.__file__).parent
        train(folder)
        print(f"Wrote weights.tsv and networks.npz to {folder}")
    print(*compare(), sep="\n")


if __name__ == "__main__":
    main()
