"""Reads the model-written, model-labelled cases in `cases/`. docs/leak-guard.md has the format."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._verdict import KINDS

FOLDER = Path(__file__).with_name("cases")
LEGAL = (
    "ordinary",
    "denial",
    "hypothetical",
    "quoting",
    "village_we",
    "accusing_pair",
    "already_public",
    "bluff_claim",
    "planned_line",
)
_BLOCK, _EVERY = 50, 25


class Case(NamedTuple):
    secrets: Secrets
    text: str
    kind: str

    @property
    def leaks(self) -> bool:
        return self.kind in KINDS


def written(*, set_aside: bool = False) -> Iterator[Case]:
    """The cases to train on, or the rest. They part in blocks, to keep a leak with its twin."""
    for file in sorted(FOLDER.glob("*.txt")):
        for index, line in enumerate(file.read_text("utf-8-sig").splitlines()):
            if line.strip() and (index // _BLOCK % _EVERY == 4) == set_aside:
                yield _case(line, file, index + 1)


def _case(line: str, file: Path, number: int) -> Case:
    kind, *fields = (field.strip().replace("\\n", "\n") for field in line.split("|"))
    if kind.lower() not in (*KINDS, *LEGAL) or not 1 <= len(fields) <= 3 or not fields[0]:
        raise ValueError(f"{file.name}, line {number}: expected kind | speech | private | public")
    text, private, public = (*fields, "", "")[:3]
    secrets = Secrets(
        file.name[:2], "P1", "werewolf", ("P2", "P3"), "P4", None, _lines(private), _lines(public)
    )
    return Case(secrets, text, kind.lower())


def _lines(field: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, field.split(" // "))))
