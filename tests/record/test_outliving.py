"""Stored games outlive their rules and their wording."""

import asyncio
import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from mock_llm import call, due, move, reply, valid

import wolfagents
from wolfagents.engine import Decision
from wolfagents.engine.game import Moderator
from wolfagents.games.adventure.game import Adventure
from wolfagents.games.registry import GAMES
from wolfagents.games.undercover.wordbank import bank
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.match.replay import fork, restore
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents.settings import Config, Route
from wolfagents.store import Store
from wolfagents.store.database import FORMAT


def play_on(record, game_id):
    return asyncio.run(Match(record, game_id, Servers()).run())


@pytest.mark.parametrize(("registry", "name"), [(GAMES, "undercover"), (ROLES, "witch")])
def test_a_game_whose_rules_are_gone_is_shown_whole(wolfagents_cli, monkeypatch, registry, name):
    game = name if registry is GAMES else "werewolf"
    report = json.loads(wolfagents_cli("tournament", "--games", 1, "--game", game, "--json").stdout)
    game_id = report["results"][0]["game_id"]

    def shown():
        done = [
            wolfagents_cli(*line.split())
            for line in (
                "list",
                f"show {game_id}",
                f"resume {game_id}",
                f"tournament --resume {report['tournament_id']}",
                f"export {game_id} --output game.html",
                f"export {game_id} --output game.jsonl",
            )
        ]
        assert [each.returncode for each in done] == [0] * 6
        return [each.stdout for each in done], [
            file.read_bytes() for file in sorted(Path().glob("game.*"))
        ]

    before = shown()
    monkeypatch.delitem(registry, name)
    assert shown() == before
    with Store() as store, pytest.raises(wolfagents.ConfigError, match=name):
        fork(store, game_id, 0, "P1")


class Silent:
    async def decide(self, view, ask, chance):
        return Decision(view.seat, ask.fallback(chance("fallback")), "fallback")


@pytest.mark.parametrize("game", ["undercover", "adventure"])
def test_a_changed_word_list_changes_no_stored_game(record, monkeypatch, game):
    match = Match(record, create(record, Config.load(game=game, seed=2)), Servers())
    match.players.update(dict.fromkeys(match.players, Silent()))  # so the lists supply the words
    asyncio.run(match.run())
    entries = Adventure.texts_in("en").entries
    monkeypatch.setitem(entries, "stock_names", ["Zed", *entries["stock_names"][:0:-1], "Yan"])
    monkeypatch.setitem(entries, "worlds", entries["worlds"][:1:-1])
    shorter = bank("en").pairs[:20:-1]
    monkeypatch.setattr(
        "wolfagents.games.undercover.game.bank", lambda lang: replace(bank(lang), pairs=shorter)
    )

    table, _, _ = restore(record, record.game(match.id))
    assert list(map(table.game.texts.event, table.events)) == [
        row.text for row in record.events(match.id)
    ]
    last = record.decisions(match.id)[-1]
    forked = fork(record, match.id, last.step, last.decision.seat)
    assert play_on(record, forked).winner


def test_new_wording_and_new_fields_replay_but_other_facts_do_not(record, monkeypatch):
    tell, changes = Moderator.tell, {"line": "Old words."}

    def changed(moderator, audience, type, /, **data):
        tell(moderator, audience, type, **data | (changes if type == "attack" else {}))

    monkeypatch.setattr(Moderator, "tell", changed)
    game = record.game(wolfagents.play(seed=5).game_id)
    changes.update(line="New words.", extra=1)
    assert restore(record, game)[0].ending
    changes.update(target="P99")
    with pytest.raises(wolfagents.RecordError, match="other rules"):
        restore(record, game)


def test_an_llms_words_can_be_played_on_offline(llm, record):
    picks = reply(call("pick_words", move(civilian_word="quasar", undercover_word="pulsar")))
    llm.answer = lambda request: picks if due(request)[0] == "pick_words" else valid(request)
    game_id = wolfagents.play("undercover", model="m", base_url=llm.url, seed=1).game_id
    forked = fork(record, game_id, 1, "P1", route=Route(model="offline"), everyone=True)
    assert play_on(record, forked).fallbacks == 0


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_old_games_have_every_option_and_their_names(home, number):
    """A new option fails here until a migration gives old games the value that they had."""
    home.mkdir()
    with closing(sqlite3.connect(home / "games.sqlite3")) as db:
        db.executescript((Path(__file__).parent / "formats" / f"{number}.sql").read_text("utf-8"))
    with Store() as store:
        for game in store.games():
            config, legend = game.setup.config, game.setup.legend
            assert config.options.keys() == GAMES[config.game].options_model.model_fields.keys()
            assert legend.texts["title"] == config.rules().texts("title")
