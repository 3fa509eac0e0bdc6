"""What every game must do. Each check takes a registered game's name and a language."""

from pathlib import Path
from random import Random
from unittest.mock import patch

from tables import play_randomly, random_decisions, replay, rules

import wolfagents
from wolfagents.agent.prompt import Prompt
from wolfagents.agent.schema import tool_schema
from wolfagents.engine.table import Table
from wolfagents.guardrails.leaks import find_leak
from wolfagents.players.forms import form
from wolfagents.players.human import typed_move


def ends_and_replays(name, lang):
    game = rules(name, lang)
    for seed in range(40):
        table, batches = play_randomly(game, seed)
        assert table.events[-1].type == "game_ended"
        assert replay(game, seed, batches).events == table.events
        assert all(game.texts.event(event) for event in table.events)


def every_ask(game):
    for seed in range(5):
        table, rng = Table(game, seed), Random(seed)
        while table.asks:
            yield from ((table, ask) for ask in table.asks)
            table.apply(random_decisions(table, rng))


def isolates(name, lang):
    """Nothing that a seat wasn't told is in its prompt. The isolation eval goes further."""
    game = rules(name, lang)
    for table, ask in every_ask(game):
        view = table.view(ask.seat)
        assert all(event.audience in ("all", (ask.seat,)) for event in view.events)
        written = "\n".join(m.get("content", "") for m in Prompt(game.texts).messages(view, ask))
        known = {game.texts.event(event) for event in view.events}
        for event in table.events:
            if not event.seen_by(ask.seat) and (text := game.texts.event(event)) not in known:
                assert text not in written


def asks_can_be_answered(name, lang):
    """By an agent, which has the tools, and by a person, who has a form."""
    game = rules(name, lang)
    for table, ask in every_ask(game):
        view = table.view(ask.seat)
        tools = {tool.name: tool for tool in game.persona(view.role).tools}
        assert all(
            "null" not in str(tool_schema(tools[name], game.texts, {})) for name in ask.tools
        )
        last = Prompt(game.texts).messages(view, ask)[-1]["content"].splitlines()[-1]
        assert ask.options[0].tool.name in last
        assert ask.allows(ask.fallback(Random(0)))
        for choice in form(game.texts, ask).choices:
            picked = {
                field.name: field.values[-1 - place % len(field.values)][0]
                if field.values
                else "Hi"
                for place, field in enumerate(choice.fields)
            }
            assert ask.allows(typed_move(view, ask, choice.tool, choice.fixed | picked))


def catches_its_planted_leaks(name, lang):
    game = rules(name, lang)
    for table, ask in every_ask(game):
        if ask.options[0].tool.public:
            view = table.view(ask.seat)
            for leak in game.planted_leaks(view):
                assert find_leak(type(game), game.secrets(view), leak), leak


def plays_offline_and_survives_faults(name, lang):
    clean = wolfagents.play(name, lang=lang, seed=1)
    assert clean.winner
    assert clean.fallbacks == 0
    with patch("wolfagents.models.retrying.FIRST_PAUSE", 0):
        faulty = wolfagents.play(name, lang=lang, seed=2, faults=0.7)
    assert faulty.winner
    assert any(event.type == "intervention" for event in faulty.events)
    assert not any("<think>" in e.text for e in faulty.events if e.audience == "all")


def has_all_its_texts(name, lang):
    game, english = rules(name, lang), rules(name, "en")
    assert game.texts.entries.keys() == english.texts.entries.keys()
    needed = [
        "title",
        *(f"options.{option}" for option in game.options_model.model_json_schema()["properties"]),
    ]
    for role in game.roles():
        needed += [f"names.{role}", f"roles.{role}.icon", f"roles.{role}.strategy"]
    assert [key for key in needed if key not in game.texts] == []


CHECKS = [
    ends_and_replays,
    isolates,
    asks_can_be_answered,
    catches_its_planted_leaks,
    plays_offline_and_survives_faults,
    has_all_its_texts,
]
REPOSITORY = Path(__file__).parents[1]
