import os
from pathlib import Path

import pytest
from conformance import CHECKS

import wolfagents
from wolfagents.engine.texts import LANGS
from wolfagents.games.registry import GAMES


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("lang", LANGS)
@pytest.mark.parametrize("name", GAMES)
def test_conformance(name, lang, check):
    check(name, lang)


@pytest.mark.parametrize("name", GAMES)
def test_golden_playthrough(name):
    """To accept a change, run with UPDATE_GOLDEN=1 and read the diff."""
    played = "".join(
        f"{event.audience if event.audience == 'all' else ','.join(event.audience) or 'god':>6} | "
        f"{event.text}\n"
        for event in wolfagents.play(name, seed=7).events
    )
    golden = Path(__file__).parent / "golden" / f"{name}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(played, encoding="utf-8")
    assert played == golden.read_text(encoding="utf-8")
