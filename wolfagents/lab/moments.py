"""The moment just before one decision: in a stored game, or written out so that it stands alone."""

from collections import defaultdict, deque
from random import Random
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from wolfagents.engine import Agenda, Ask, Decision, Event, Intervention, Lang, Move, Table
from wolfagents.errors import ConfigError, RecordError
from wolfagents.match.replay import restore
from wolfagents.settings import MAX_SEED, Config, Word
from wolfagents.store import GameRow, Store
from wolfagents_tools.fields import Lowercase, Seat


def replay_to(store: Store, game: GameRow, step: int, seat: Seat) -> tuple[Table, Ask]:
    if game.secret:
        raise RecordError("A game with people in it can't be looked into until it has ended.")
    table = restore(store, game, until=step)[0]
    ask = table.ask_at(step, seat)
    if ask is None:
        raise ConfigError(
            f"Game {game.id} has no decision by {seat[:10]!r} at step {step}. "
            f"`wolfagents show {game.id} --decisions` lists them."
        )
    if ask.forced:
        raise ConfigError(f"{seat} had only one legal move at step {step}, so wasn't asked.")
    return table, ask


class PastMove(BaseModel):
    """The notes matter only for the seat that is asked, whose prompt repeats them."""

    model_config = ConfigDict(extra="forbid")

    seat: Seat
    tool: Word
    arguments: dict[str, Any] = {}
    reasoning: str = ""
    confidence: float | None = None
    beliefs: dict[Seat, float] | None = None
    plan: Agenda | None = None
    fell_back: bool = False
    erred: bool = False

    @classmethod
    def of(cls, made: Decision, *, notes: bool) -> "PastMove":
        move = cls(seat=made.seat, tool=made.move.tool, arguments=made.move.args)
        own = {name: getattr(made, name) for name in ("reasoning", "confidence", "beliefs")}
        own |= {"plan": made.agenda, "fell_back": made.source == "fallback"}
        own["erred"] = any(save.mode == "illegal" for save in made.interventions)
        return move.model_copy(update=own if notes else {})

    def decision(self) -> Decision:
        slips = [Intervention("illegal", "bad_choice", "asked_again", self.seat)] * self.erred
        return Decision(
            self.seat,
            Move(self.tool, self.arguments),
            "fallback" if self.fell_back else "model",
            self.reasoning,
            self.confidence,
            self.beliefs,
            interventions=slips,
            agenda=self.plan,
        )


class Moment(BaseModel):
    """`seat` is asked the first question for which `moves` has no answer of its."""

    game: Word = "werewolf"
    lang: Annotated[Lang, Lowercase] = "en"
    seat: Seat
    options: dict[str, Any] = Field(default_factory=dict)
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    roles: dict[Seat, Word]
    drawn: dict[str, dict[str, Any]] = Field(default_factory=dict)  # words that came from lists
    moves: list[PastMove] = Field(default_factory=list)  # in order, without the forced ones

    @classmethod
    def of(cls, store: Store, game: GameRow, step: int, seat: Seat) -> "Moment":
        table, _ = replay_to(store, game, step, seat)
        config, first = game.setup.config, {e.type: e.data for e in reversed(table.events)}
        made = (row.decision for row in store.decisions(game.id) if row.step < step)
        return cls(
            **config.model_dump(include={"game", "lang", "options", "seed"}),
            seat=seat,
            roles=table.roles,
            drawn={type: first[type] for type in sorted(table.recalled & first.keys())},
            moves=[PastMove.of(d, notes=d.seat == seat) for d in made if d.source != "forced"],
        )

    def under(self, config: Config) -> Config:
        """A user's settings, with this moment's game."""
        own = self.model_dump(include={"game", "lang", "options", "seed"})
        return config.model_copy(update=own | {"board": None, "faults": 0})

    def replay(self, config: Config) -> tuple[Table, Ask]:
        game = self.under(config).rules()
        if sorted(game.deal(Random(self.seed)).values()) != sorted(self.roles.values()):
            raise ConfigError("Its roles aren't those of its board.")
        stored = [Event(type, (), data) for type, data in self.drawn.items()]
        table = Table(game, self.seed, self.roles, stored)
        waiting: defaultdict[Seat, deque[Decision]] = defaultdict(deque)
        for move in self.moves:
            waiting[move.seat].append(move.decision())
        while table.asks:
            asked = [ask for ask in table.asks if not ask.forced]
            if ask := next((a for a in asked if a.seat == self.seat and not waiting[a.seat]), None):
                return table, ask
            table.apply({ask.seat: _answer(table, ask, waiting[ask.seat]) for ask in table.asks})
        raise ConfigError(f"Its game ends before {self.seat} is asked.")


def _answer(table: Table, ask: Ask, waiting: deque[Decision]) -> Decision:
    if ask.forced:
        return Decision(ask.seat, ask.random_move(table.chance(ask.seat, "forced")), "forced")
    if not (waiting and ask.allows(waiting[0].move)):
        raise ConfigError(
            f"Its moves lack a legal {ask.tool} by {ask.seat} in round {table.round}."
        )
    return waiting.popleft()
