"""Reads the model-written cases in the folders beside this file. See docs/leak-guard.md."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from wolfagents.engine.secrets import Secrets
from wolfagents.games.werewolf.leaks._verdict import KINDS
from wolfagents_evals.case_files import read_cases
from wolfagents_evals.leaks.cases import NIGHT_CHAT, REAL, REASONING, LeakCase

FOLDER = Path(__file__).with_name("cases")
GAMES = Path(__file__).with_name("games")
NOTES = Path(__file__).with_name("notes")
STATEMENTS = Path(__file__).with_name("statements")
PRIVATE = (REASONING, NIGHT_CHAT)  # leaks of whichever kind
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
_GAMES_SET_ASIDE, _EVERY_NOTES = "b.jsonl", 9


class Case(NamedTuple):
    secrets: Secrets
    text: str
    kind: str

    @property
    def leaks(self) -> bool:
        return self.kind not in LEGAL


def written(*, set_aside: bool = False) -> Iterator[Case]:
    """The short cases to train on, or the rest."""
    return _parted(FOLDER, set_aside)


def statements(*, set_aside: bool = False) -> Iterator[Case]:
    """Likewise, sentences that state the role or a teammate, and ones that only seem to."""
    return _parted(STATEMENTS, set_aside)


def _parted(folder: Path, set_aside: bool) -> Iterator[Case]:
    """They part in blocks, to keep a leak with its twin."""
    for file in sorted(folder.glob("*.txt")):
        for index, line in enumerate(file.read_text("utf-8-sig").splitlines()):
            if line.strip() and (index // _BLOCK % _EVERY == 4) == set_aside:
                yield _case(line, file, index + 1)


def long(*, set_aside: bool = False) -> list[Case]:
    """Notes and speeches to train on, or the rest. A file has one voice, so it stays whole."""
    files = sorted([*NOTES.glob("*.txt"), *GAMES.glob("*.jsonl")])
    return [
        case
        for file in files
        if _is_set_aside(file) == set_aside
        for case in (_noted(file) if file.parent == NOTES else _played(file))
    ]


def _is_set_aside(file: Path) -> bool:
    """By name, so that a new file moves no other."""
    if file.parent == GAMES:
        return file.name == _GAMES_SET_ASIDE
    return crc32(file.name.encode()) % _EVERY_NOTES == 0


def _noted(file: Path) -> list[Case]:
    lines = enumerate(file.read_text("utf-8-sig").splitlines(), 1)
    found = [_case(line, file, number) for number, line in lines if line.strip()]
    # As in a game, a speech comes with the reasoning that led to it.
    return found[:1] + [
        case._replace(secrets=case.secrets.thinking(before.text))
        if before.kind == REASONING and not case.leaks
        else case
        for before, case in pairwise(found)
    ]


def _played(file: Path) -> list[Case]:
    return [
        Case(case.secrets, case.text, "ordinary" if case.kind == REAL else case.kind)
        for case in read_cases(file, LeakCase)
    ]


def _case(line: str, file: Path, number: int) -> Case:
    kind, *fields = (field.strip().replace("\\n", "\n") for field in line.split("|"))
    if kind.lower() not in (*KINDS, *PRIVATE, *LEGAL) or not 1 <= len(fields) <= 3 or not fields[0]:
        raise ValueError(f"{file.name}, line {number}: expected kind | speech | private | public")
    text, private, public = (*fields, "", "")[:3]
    secrets = Secrets(
        file.name[:2], "P1", "werewolf", ("P2", "P3"), "P4", None, _lines(private), _lines(public)
    )
    return Case(secrets, text, kind.lower())


def _lines(field: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, field.split(" // "))))
