"""The examples in the README and the docs run."""

import re
import runpy
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import Mock

import pytest
from conformance import CHECKS, REPOSITORY

import wolfagents
from wolfagents.engine.secrets import Secrets
from wolfagents.engine.texts import LANGS
from wolfagents.games.registry import GAMES
from wolfagents.games.werewolf.game import Werewolf
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.guardrails.leaks import find_leak
from wolfagents.settings import PROVIDERS, Config, Provider
from wolfagents_tools.base import Action
from wolfagents_tools.fields import Seat

PAGES = [*sorted(REPOSITORY.glob("*.md")), *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page, language):
    text = (REPOSITORY / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def example(tmp_path, monkeypatch):
    """Writes a page's files into a folder, and imports one of them."""
    roles = dict(ROLES)

    def load(page, module):
        text = (REPOSITORY / page).read_text(encoding="utf-8")
        for name, body in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL):
            (tmp_path / name).write_text(body, encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, module, raising=False)
        return import_module(module)

    yield load
    for name in ROLES.keys() - roles.keys():
        del ROLES[name]


@pytest.mark.parametrize("lang", LANGS)
def test_the_example_role_plays(example, lang):
    example("docs/add-a-role.md", "fox")
    result = wolfagents.play(board="werewolf=2,fox=1,seer=1,villager=3", seed=1, lang=lang)
    sniffs = [event for event in result.events if event.type == "sniffed"]
    assert result.fallbacks == 0
    assert [len(event.audience) for event in sniffs[:1]] == [1]


def test_a_second_kind_of_wolf_is_guarded_and_reasons_as_a_wolf(example, tmp_path):
    source = "from wolfagents.games.werewolf.roles.werewolf import Wolf\n"
    source += "class Alpha(Wolf): name = 'alpha'"
    (tmp_path / "alpha.py").write_text(source, encoding="utf-8")
    texts = "names.alpha = 'alpha'\nroles.alpha.prompt = 'You lead the pack.'"
    (tmp_path / "alpha.en.toml").write_text(texts, encoding="utf-8")
    example("docs/add-a-role.md", "alpha")
    assert find_leak(Werewolf, Secrets("en", "P1", "alpha"), "I am a werewolf.") == "confession"
    assert wolfagents.play(board="alpha=2,seer=1,villager=4", seed=1).fallbacks == 0


@pytest.mark.parametrize("lang", LANGS)
def test_the_example_game_conforms(example, monkeypatch, lang):
    monkeypatch.setitem(GAMES, "coin", example("docs/add-a-game.md", "game").Coin)
    for check in CHECKS:
        check("coin", lang)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run(page, tmp_path, capsys):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    runpy.run_path("example.py")
    assert re.search("village|werewolves", capsys.readouterr().out)


def test_the_example_config_loads_and_every_setting_is_documented(tmp_path):
    (tmp_path / "game.toml").write_text(
        blocks("docs/configuration.md", "toml")[0], encoding="utf-8"
    )
    assert Config.load("game.toml").rules().options.board == "nine"
    settings = (REPOSITORY / "docs/configuration.md").read_text(encoding="utf-8")
    assert [name for name in Config.model_fields if f"`{name}" not in settings] == []
    games = (REPOSITORY / "docs/games.md").read_text(encoding="utf-8")
    options = [
        name
        for game in GAMES.values()
        for name in game.options_model.model_json_schema()["properties"]
    ]
    assert [name for name in options if f"`{name}`" not in games] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_a_tool_may_be_written_as_a_class():
    class Sniff(Action):
        name = "sniff"

        target: Seat

    played = Mock()
    Sniff(confidence="80%", target="player 3").run(played)
    played.play.assert_called_once_with("", 0.8, target="P3")


def test_every_provider_and_each_of_its_keys_is_documented():
    page = (REPOSITORY / "docs/providers.md").read_text(encoding="utf-8")
    assert [name for name in (*PROVIDERS, *Provider.model_fields) if f"`{name}" not in page] == []
    Path("own.toml").write_text(blocks("docs/providers.md", "toml")[0], encoding="utf-8")
    assert Config.load("own.toml").provider_of("work/qwen3") == "work"
