"""The examples in the README and the docs run."""

import re
import runpy
from pathlib import Path
from unittest.mock import Mock

import pytest

import wolfagents
from wolfagents import plugin, testing
from wolfagents.games.registry import GAMES
from wolfagents.settings import PROVIDERS, Config, Provider
from wolfagents_tools.base import Action
from wolfagents_tools.fields import Seat

REPOSITORY = Path(__file__).parents[1]
PAGES = [*sorted(REPOSITORY.glob("*.md")), *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page, language):
    text = (REPOSITORY / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_file_that_a_page_shows_is_the_one_in_examples(page):
    shown = re.findall(
        r"`examples/([\w.]+)`:\n\n```\w+\n(.*?)```", page.read_text("utf-8"), re.DOTALL
    )
    for name, body in shown:
        assert body in (REPOSITORY / "examples" / name).read_text("utf-8"), name


def test_every_public_name_is_listed():
    page = (REPOSITORY / "docs/python.md").read_text("utf-8")
    names = [name for module in (wolfagents, plugin, testing) for name in module.__all__]
    assert [name for name in names if not re.search(rf"`(await )?{name}\b", page)] == []


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/lab.md"])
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
