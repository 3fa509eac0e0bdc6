import json
import sys
from pathlib import Path

import pytest

import wolfagents
from wolfagents import ConfigError
from wolfagents.engine import Secrets
from wolfagents.games.registry import GAMES
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.guardrails.leaks import find_leak
from wolfagents.settings import code, load_plugins
from wolfagents.testing import check_game, check_role

EXAMPLES = Path(__file__).parents[2] / "examples"
FOX, COIN = (EXAMPLES / "fox.py").read_text(), (EXAMPLES / "coin.py").read_text()
BOARD = "werewolf=2,fox=1,seer=1,villager=3"
ALPHA = "from wolfagents.plugin import Wolf\nclass Alpha(Wolf): "


@pytest.fixture
def plugins(own_folder):
    texts = {
        f"{name}_en_toml": (EXAMPLES / f"{name}.en.toml").read_text("utf-8")
        for name in ("fox", "coin")
    }
    own_folder(fox_py=FOX, coin_py=COIN, game_toml='plugins = ["fox", "coin"]', **texts)
    return own_folder


def test_the_command_line_tournaments_and_evals_load_it(plugins, wolfagents_cli):
    def run(command):
        ran = wolfagents_cli(*command.split(), "--config", "game.toml", "--json")
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return json.loads(ran.stdout.splitlines()[-1])

    assert run("play coin --lang zh")["fallbacks"] == 0  # one language is enough
    assert run(f"tournament --games 2 --board {BOARD}")["games"] == 2
    for suite in ("isolation", "faults"):
        assert "coin" in {row["game"] for row in run(f"eval {suite} --games 6")["breakdown"]}


def test_an_entry_point_needs_no_setting(plugins, tmp_path):
    (info := tmp_path / "fox-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: fox\nVersion: 1")
    (info / "entry_points.txt").write_text("[wolfagents.plugins]\nfox = fox")
    sys.path.append(str(tmp_path))
    code._installed_plugins.cache_clear()
    try:
        assert "sniffed" in {event.type for event in wolfagents.play(board=BOARD, seed=1).events}
    finally:
        code._installed_plugins.cache_clear()


def test_a_name_clash_is_an_error_and_replaces_nothing(own_folder):
    wolf = ROLES["werewolf"]
    own_folder(alpha_py=ALPHA + "pass", again_py=COIN.replace('"coin"', '"werewolf"'))
    for module in ("alpha", "again"):
        with pytest.raises(ConfigError, match="name 'werewolf' belongs to"):
            wolfagents.play(plugins=[module])
    assert ROLES["werewolf"] is wolf


def test_a_second_kind_of_wolf_is_guarded_and_conforms(own_folder):
    texts = "names.alpha = 'alpha'\nroles.alpha = {prompt = 'Lead.', icon = 'A', strategy = 'lead'}"
    own_folder(alpha_py=ALPHA + "name = 'alpha'", alpha_en_toml=texts)
    assert (
        wolfagents.play(board="alpha=2,seer=1,villager=4", plugins="alpha", seed=1).fallbacks == 0
    )
    assert (
        find_leak(GAMES["werewolf"], Secrets("en", "P1", "alpha"), "I am a werewolf.")
        == "confession"
    )


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('self.answer("sniffed",', 'self.village.tell("all", "sniffed",', "event sniffed"),
        (
            "self.village.others(self.seat)",
            "[p.seat for p in self.village.living if not p.wolf]",
            "ask sniff",
        ),
        ("plain=self", "noise=__import__('uuid').uuid4().hex, plain=self", "two ways"),
        ("powers = (sniff,)", "", "tools that fox lacks"),
    ],
)
def test_the_checks_fail_a_faulty_role(plugins, old, new, said):
    plugins(fox_py=FOX.replace(old, new))
    load_plugins(["fox"])
    with pytest.raises(AssertionError, match=said):
        check_role(ROLES["fox"])


def test_the_checks_fail_a_game_that_never_ends_or_lacks_a_text(plugins, monkeypatch):
    monkeypatch.setattr("wolfagents.testing.checks._MOST_STEPS", 50)
    plugins(coin_py=COIN.replace("for seat in roles:", "while seat := 'P1':", 1))
    load_plugins(["coin"])
    with pytest.raises(AssertionError, match="hasn't ended"):
        check_game(GAMES["coin"])
    plugins(bare_py=COIN.replace('"coin"', '"bare"'), bare_en_toml="title = 'Bare'")
    load_plugins(["bare"])
    with pytest.raises(AssertionError, match="missing: rules"):
        check_game(GAMES["bare"])


def test_the_imports_that_0_1_documented_still_work():
    documented = {
        "wolfagents.engine.asks": "Ask Move Option Script ask numbered_seats",
        "wolfagents.engine.events": "ALL Seat View",
        "wolfagents.engine.game": "Ending Game Moderator Options Persona Plan",
        "wolfagents.games.werewolf.offline.mind": "Mind",
        "wolfagents.games.werewolf.roles.base": "MIDNIGHT Role",
        "wolfagents.games.werewolf.village": "Night",
        "wolfagents_tools.base": "Action",
        "wolfagents_tools.fields": "Seat",
        "wolfagents_tools.table": "Speak Vote",
    }
    for module, names in documented.items():
        assert set(names.split()) <= vars(sys.modules[module]).keys()


def test_a_wrong_text_is_named_with_what_it_may_use(plugins, wolfagents_cli):
    plugins(fox_en_toml=Path("fox.en.toml").read_text("utf-8").replace("{{ target }}", "{{ who }}"))
    ran = wolfagents_cli("play", "--config", "game.toml", "--board", BOARD)
    assert ran.returncode == 2
    assert "events.sniffed is wrong: 'who' is undefined. It is given answers, target" in ran.stderr
