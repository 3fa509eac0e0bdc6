"""Looking into a decision: why the game was won, trying it again, and keeping it as a case."""

from typing import Annotated, Any

from pydantic import Field

from wolfagents.errors import ConfigError, RecordError
from wolfagents.lab import rows, tables, tries
from wolfagents.lab.prompts import sample_prompt
from wolfagents.store import GameRow, Store
from wolfagents_evals.decisions.cases import kept
from wolfagents_ui.dashboard import Json, Refusal, cases, overview
from wolfagents_ui.dashboard.api import Count, endpoint
from wolfagents_ui.dashboard.endpoints.forking import ask_of
from wolfagents_ui.dashboard.launch import Edits, Text
from wolfagents_ui.dashboard.site import Visitor

Pattern = dict[Text, Any]


@endpoint(guests=True)
def review(visitor: Visitor, game: Text) -> Json:
    if (row := visitor.revealed(game)).winner is None:
        raise Refusal("not_now")
    return {"sections": overview.review(visitor.site.store, row, visitor.lang)}


@endpoint()
def decision(visitor: Visitor, game: Text, step: Count, seat: Text) -> Json:
    """What was asked and answered, and the strategy that the seat has."""
    store, row = visitor.site.store, visitor.revealed(game)
    _, ask = ask_of(store, row, step, seat)
    held = row.setup.seats[seat]
    plain = row.setup.config.model_copy(update={"roles": {}, "strategy": None, "agent": None})
    own = held.route and held.route.strategy_for(held.role)
    return {
        "original": _original(store, row, step, seat),
        "strategy": own or sample_prompt(plain, held.role).strategy,
        "words": {name: list(tool.words) for name, tool in ask.tools.items()},
    }


@endpoint()
async def try_again(
    visitor: Visitor,
    game: Text,
    step: Count,
    seat: Text,
    times: Annotated[int, Field(ge=1, le=tries.MOST_TRIES)],
    edits: Edits,
) -> Json:
    site, row = visitor.site, visitor.revealed(game)
    ask_of(site.store, row, step, seat)
    given = site.launcher.changes(edits)
    return {"tries": await tries.try_again(site.store, row, step, seat, times, **given)}


@endpoint()
def keep(
    visitor: Visitor,
    game: Text,
    step: Count,
    seat: Text,
    expect: Pattern | None = None,
    avoid: Pattern | None = None,
) -> Json:
    """With neither pattern, the guardrails that stepped in must not have to."""
    store, row = visitor.site.store, visitor.revealed(game)
    ask_of(store, row, step, seat)
    try:
        case = kept(store, row, step, seat, expect=expect, avoid=avoid)
    except (ConfigError, RecordError):
        raise Refusal("no_case") from None
    count = cases.put(store, case.id, case.as_line())
    visitor.site.changes.touch()
    return {"id": case.id, "count": count}


@endpoint()
def export_csv(visitor: Visitor, game: Text = "", tournament: Text = "") -> Json:
    """A row for each decision."""
    with Store(visitor.site.store.folder) as store:  # a long read would hold up games' writes
        found, _ = rows.games_of(store, tournament) if tournament else (None, None)
        lines = tables.as_csv(rows.rows_of(store, found.id if found else visitor.revealed(game).id))
        return {"text": b"".join(lines).decode()}


def _original(store: Store, game: GameRow, step: int, seat: str) -> Json | None:
    """None for a turn that failed."""
    try:
        return rows.row_at(store, game, step, seat)
    except RecordError:
        return None
