import os
from pathlib import Path

import pytest

import wolfagents
from wolfagents.engine.texts import LANGS
from wolfagents.games.registry import GAMES
from wolfagents.settings import Config
from wolfagents.testing.checks import CHECKS


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("lang", LANGS)
@pytest.mark.parametrize("name", GAMES)
def test_conformance(name, lang, check):
    check(Config.load(game=name, lang=lang))


@pytest.mark.parametrize("game", GAMES.values())
def test_both_languages_have_every_text(game):
    assert game.texts_in("zh").entries.keys() == game.texts_in("en").entries.keys()
    files = (stem.with_suffix(f".{lang}.toml") for stem in game.text_files() for lang in LANGS)
    assert [file for file in files if not file.exists()] == []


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
