"""What every game must do. Each check raises an `AssertionError` that says what is wrong."""

import asyncio
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from wolfagents.agent.prompt import Prompt
from wolfagents.agent.schema import tool_schema
from wolfagents.engine import Ask, Decision, Game, Move, Seat, Secrets, Table
from wolfagents.guardrails.leaks import find_leak
from wolfagents.match.replay import restore
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.players import form
from wolfagents.players.human import typed_move
from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents.store import Store
from wolfagents.testing import secrecy
from wolfagents.testing.sandbox import on_virtual_clock, scratch_store

_MOST_STEPS = 2000


def has_its_texts(config: Config) -> None:
    game = config.rules()
    needed = ["title", "rules"]
    needed += [f"options.{name}" for name in game.options_model.model_json_schema()["properties"]]
    for role in {game.told_role(role) for role in game.deal(Random(0)).values()}:
        needed += [
            f"names.{role}",
            *(f"roles.{role}.{key}" for key in ("icon", "strategy", "prompt")),
        ]
    missing = [key for key in needed if key not in game.texts]
    _require(not missing, f"These texts are missing: {', '.join(missing)}.")


def ends_and_replays(config: Config) -> None:
    game = config.rules()
    for seed in range(40):
        table, twin = Table(game, seed), Table(game, seed)
        for batch in _at_random(table):
            twin.apply(batch)
        _require(
            twin.events == table.events,
            f"Seed {seed} went two ways on the same moves. Take all chance from `moderator.rng`, "
            "and keep no state in a class or a module.",
        )
        for event in table.events:
            _require(game.texts.event(event), f"The text of the event {event.type} is empty.")


def keeps_secrets(config: Config) -> None:
    secrecy.keeps_secrets(config.rules())


def asks_can_be_answered(config: Config) -> None:
    """By an agent, which needs the tools, and by a person, who needs a form."""
    game = config.rules()
    for table, ask in _every_ask(game):
        view = table.view(ask.seat)
        lacking = ask.tools.keys() - {tool.name for tool in game.persona(view.role).tools}
        _require(
            not lacking, f"The ask {ask.prompt} needs tools that {view.role} lacks: {lacking}."
        )
        for name, tool in ask.tools.items():
            schema = tool_schema(tool, game.texts, {})
            _require(
                "'null'" not in str(schema), f"Some servers refuse the null in {name}'s schema."
            )
        Prompt(game.texts).messages(view, ask)  # it names any text that is missing
        _require(
            not all(option.spends for option in ask.options),
            f"The ask {ask.prompt} needs an option that spends no power, for a fallback.",
        )
        for choice in form(game.texts, ask).choices:
            picked = {
                field.name: field.values[-1 - place % len(field.values)][0]
                if field.values
                else "Hi"
                for place, field in enumerate(choice.fields)
            }
            filled = Move(choice.tool, choice.fixed | picked)
            made = typed_move(game, view, ask, filled.tool, filled.args)
            _require(  # the game may well want other words than "Hi"
                isinstance(made, Move) or made == game.review_typed(view, filled),
                f"A person can't answer {ask.prompt}: {made}.",
            )


def catches_its_planted_leaks(config: Config) -> None:
    game = config.rules()
    for table, ask in _every_ask(game):
        view = table.view(ask.seat)
        _require(
            isinstance(game.secrets(view), Secrets),
            "`secrets` must return a Secrets, such as replace(super().secrets(view), word=...).",
        )
        for leak in game.planted_leaks(view) if ask.options[0].tool.public else ():
            _require(find_leak(type(game), game.secrets(view), leak), f"This leak passes: {leak}")


def plays_offline_and_survives_faults(config: Config) -> None:
    with scratch_store() as store:
        for seed, faults in ((1, 0), (2, 0.7)):
            game_id = create(store, config.model_copy(update={"seed": seed, "faults": faults}))
            on_virtual_clock(Match(store, game_id, Servers()).run())
            restore(store, store.game(game_id))  # what was stored must replay too
            if not faults:
                _no_fallback_in(store, game_id)


def needs_no_fallback(config: Config, games: int) -> None:
    async def play(store: Store, game_id: str) -> None:
        async with Servers() as servers:
            await Match(store, game_id, servers).run()

    with scratch_store() as store:
        for seed in range(games):
            game_id = create(store, config.model_copy(update={"seed": seed}))
            asyncio.run(play(store, game_id))
            _no_fallback_in(store, game_id)


CHECKS: tuple[Callable[[Config], None], ...] = (
    has_its_texts,
    ends_and_replays,
    asks_can_be_answered,
    keeps_secrets,
    catches_its_planted_leaks,
    plays_offline_and_survives_faults,
)


def _no_fallback_in(store: Store, game_id: str) -> None:
    for made in (row.decision for row in store.decisions(game_id)):
        if made.source == "fallback":
            last = made.interventions[-1]
            raise AssertionError(
                f"{made.model} couldn't {made.move.tool} as {made.seat} ({last.cause}). "
                f"It last sent {last.draft}."
            )


def _at_random(table: Table) -> Iterator[dict[Seat, Decision]]:
    """Plays to the end, and gives each batch just before it is applied."""
    rng = Random(table.seed)
    while table.asks:
        _require(
            table.step < _MOST_STEPS, f"Seed {table.seed} hasn't ended in {_MOST_STEPS} steps."
        )
        batch = {}
        for ask in table.asks:
            move = ask.random_move(rng)
            if ask.tools[move.tool].words:  # some rules need real words
                move = table.game.offline(table.view(ask.seat), ask, rng).move
            batch[ask.seat] = Decision(ask.seat, move, "edited")
        yield batch
        table.apply(batch)


def _every_ask(game: Game[Any]) -> Iterator[tuple[Table, Ask]]:
    for seed in range(5):
        table = Table(game, seed)
        for _ in _at_random(table):
            yield from ((table, ask) for ask in table.asks)


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise AssertionError(problem)
