"""What one game showed of each side, as counts that add up across games."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import BaseModel

from wolfagents.engine import REJECTIONS
from wolfagents.engine.decisions import Decision
from wolfagents.engine.events import Seat
from wolfagents.settings import BUILT_IN, FUNCTION, destination
from wolfagents.store.record import Store
from wolfagents.store.rows import Setup, SpanRow
from wolfagents_tools.table import Vote

BINS = 10  # of stated probability, for calibration

Side = Literal["hidden", "open"]
SIDES: tuple[Side, ...] = ("hidden", "open")
Tally = dict[str, float]
Counts = Iterator[tuple[str, float]]


class GameResult(BaseModel):
    winner: str  # as the game names it
    won: Side | None  # None: a draw, or a win for a side that nobody was dealt
    tallies: dict[Side | Literal["judge"], Tally]


def result(store: Store, game_id: str) -> GameResult:
    """Read a finished game from the record."""
    row = store.game(game_id)
    assert row.winner is not None
    legend, seats = row.setup.legend, row.setup.seats
    dealt = {seat: legend.sides[held.role] for seat, held in seats.items()}
    side = _sides(row.setup)
    tallies: defaultdict[str, Tally] = defaultdict(dict)

    def add(whose: str, counts: Counts) -> None:
        for name, count in counts:
            tallies[whose][name] = tallies[whose].get(name, 0) + count

    for made in store.decisions(game_id):
        decision = made.decision
        add(side[decision.seat], _conduct(decision))
        if side[decision.seat] == "open":  # the hidden side isn't trying to find itself
            add("open", _insight(decision, side))
    for whose, span in calls(row.setup, store.spans(game_id)):
        add(whose, call_counts(span))
    won = next((side[seat] for seat in seats if dealt[seat] == row.winner), None)
    return GameResult.model_validate({"winner": row.winner, "won": won, "tallies": tallies})


def calls(setup: Setup, spans: Iterable[SpanRow]) -> Iterator[tuple[str, SpanRow]]:
    """Each model call, with whose it was: a side's, or the judge's."""
    side, routes = _sides(setup), {seat: held.route for seat, held in setup.seats.items()}
    own = {seat: destination(setup.config, route) for seat, route in routes.items() if route}
    for span in spans:
        if (said := span.attributes).get("gen_ai.operation.name") == "chat":
            to = own[seat := said["wolfagents.seat"]]
            called = said["gen_ai.provider.name"], said["gen_ai.request.model"]
            judged = setup.judge and called != (to.provider_name, to.model)
            yield "judge" if judged else side[seat], span


def _sides(setup: Setup) -> dict[Seat, Side]:
    hidden = setup.legend.is_hidden
    return {seat: "hidden" if hidden(held.role) else "open" for seat, held in setup.seats.items()}


def _conduct(decision: Decision) -> Counts:
    if decision.model is None:
        return  # a forced move
    rejected = any(said.mode in REJECTIONS for said in decision.interventions)
    yield "decisions", 1
    yield "valid_first", decision.source == "model" and not rejected
    yield "fallbacks", decision.source == "fallback"
    for said in decision.interventions:
        yield "unanswered", said.mode == "timeout" and said.outcome == "fallback"
        yield "leaks_blocked", said.mode == "leak" and said.cause != "judge_failed"


def _insight(decision: Decision, side: dict[Seat, Side]) -> Counts:
    if decision.source == "model" and decision.move.tool == Vote.name:
        target = decision.move.target
        yield ("votes" if target else "abstentions"), 1
        yield "right_votes", side.get(target) == "hidden"
    for seat, stated in (decision.beliefs or {}).items():
        if seat != decision.seat:
            truth, number = side[seat] == "hidden", min(int(stated * BINS), BINS - 1)
            yield "beliefs", 1
            yield "squared_error", (stated - truth) ** 2
            yield f"bin{number}.count", 1
            yield f"bin{number}.stated", stated
            yield f"bin{number}.true", truth


def call_counts(span: SpanRow) -> Counts:
    """The time and tokens of one model call. Usage that isn't reported is counted as unknown."""
    said = span.attributes
    yield "calls", 1
    if span.end_ns and not span.error:
        yield "replies", 1
        yield "seconds", (span.end_ns - span.start_ns) / 1e9
    if (
        said["gen_ai.provider.name"] in (*BUILT_IN, FUNCTION)
        or said.get("http.response.status_code", 200) != 200
    ):
        return  # nothing to bill
    read, written = said.get("gen_ai.usage.input_tokens"), said.get("gen_ai.usage.output_tokens")
    if not read or written is None:  # some servers say 0 when they don't count
        yield "unmetered", 1  # also a call that timed out or was cut short, which may be billed
        return
    yield "metered", 1
    yield "input_tokens", read
    yield "output_tokens", written
    yield "thinking_tokens", said.get("gen_ai.usage.reasoning.output_tokens", 0)
    yield "cache_write_tokens", said.get("gen_ai.usage.cache_creation.input_tokens", 0)
    if (cached := said.get("gen_ai.usage.cache_read.input_tokens")) is not None:
        yield "cached_tokens", cached
        yield "cacheable_tokens", read
