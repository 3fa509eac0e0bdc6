"""Games that branch off another. All of it is for the owner."""

from dataclasses import asdict
from typing import Any

from wolfagents.engine import Ask, Table
from wolfagents.errors import ConfigError, RecordError
from wolfagents.lab import changes
from wolfagents.match import replay
from wolfagents.players import form
from wolfagents.store import GameRow, Store
from wolfagents_ui.dashboard import Json, Refusal, traces
from wolfagents_ui.dashboard.api import Count, Stream, endpoint
from wolfagents_ui.dashboard.launch import Edits, Speed, Text
from wolfagents_ui.dashboard.site import Visitor


@endpoint()
async def forks(visitor: Visitor, game: Text) -> Stream:
    """The game's forks, the turns from which another could start, and what a fork has changed."""
    site = visitor.site

    def read() -> Json:
        row = visitor.revealed(game)
        turns = _turns(site.store, row)
        return {
            "turns": turns,
            "forks": [site.listed(fork, visitor.lang) for fork in site.store.forks(row.id)],
            "models": site.launcher.offers.names,
            "changed": row.parent_id and _changed(site.store, row, turns),
        }

    async for value in site.changes.values(read):
        yield value


@endpoint()
def ask_at(visitor: Visitor, game: Text, step: Count, seat: Text) -> Json:
    table, ask = ask_of(visitor.site.store, visitor.revealed(game), step, seat)
    return asdict(form(table.game.texts, ask))


@endpoint()
async def fork(
    visitor: Visitor,
    game: Text,
    step: Count,
    seat: Text,
    tool: Text | None = None,  # None: ask the seat again
    args: dict[str, Any] | None = None,
    edits: Edits | None = None,
    everyone: bool = False,
    speed: Speed | None = None,
) -> Json:
    site, row = visitor.site, visitor.revealed(game)
    site.host.check_room()
    ask_of(site.store, row, step, seat)
    move = (args or {}) | {"tool": tool} if tool else None
    given = site.launcher.changes(edits or Edits())
    fork_id = changes.fork(site.store, row.id, step, seat, move, everyone, None, **given)
    site.host.choose_speed(fork_id, speed)
    site.host.start(site.store.game(fork_id))
    return {"id": fork_id}


def ask_of(store: Store, game: GameRow, step: int, seat: str) -> tuple[Table, Ask]:
    """With refusals that the visitor can read."""
    try:
        table, _, _ = replay.restore(store, game, until=step)
    except (ConfigError, RecordError):
        raise Refusal("other_rules") from None
    ask = table.ask_at(step, seat)
    if ask is None or ask.forced:
        raise Refusal("no_decision")
    return table, ask


def _turns(store: Store, game: GameRow) -> list[Json]:
    """Every decision that was a choice, and each turn without one, such as a turn that failed."""
    legend, turns = game.setup.legend, {}
    for turn in traces.unfinished_turns(store, game.id):
        tool = legend.text("tools", turn["wolfagents.tools"][0], "label")
        turns[turn["wolfagents.step"], turn["wolfagents.seat"]] = {"tool": tool, "said": None}
    for row in (row for row in store.decisions(game.id) if row.decision.source != "forced"):
        move = row.decision.move
        turns[row.step, row.decision.seat] = {
            "tool": legend.text("tools", move.tool, "label"),
            "said": " ".join(legend.name(str(value)) for value in _chosen(move.args)),
            "source": row.decision.source,
        }
    order = sorted(turns, key=lambda key: (key[0], list(game.setup.seats).index(key[1])))
    return [{"step": step, "seat": seat, **turns[step, seat]} for step, seat in order]


def _chosen(args: Json) -> list[Any]:
    return [value for value in args.values() if isinstance(value, str | int) and value != ""]


def _changed(store: Store, game: GameRow, turns: list[Json]) -> Json:
    """The forked turn in both games, and the seats that another model has taken."""
    parent, where = store.game(str(game.parent_id)), (game.fork_step, game.fork_seat)
    before, after = (
        next((turn for turn in each if (turn["step"], turn["seat"]) == where), None)
        for each in (_turns(store, parent), turns)
    )
    old, new = (
        {seat: held.route and held.route.label for seat, held in each.setup.seats.items()}
        for each in (parent, game)
    )
    models = {seat: [old[seat], new[seat]] for seat in new if old[seat] != new[seat]}
    was, now = (each.setup.seats[str(game.fork_seat)].route for each in (parent, game))
    edited = [
        name
        for name in ("strategy", "temperature")
        if was and now and getattr(was, name) != getattr(now, name)
    ]
    return {"before": before, "after": after, "models": models, "edited": edited}
