"""One game in progress. The same seed and decisions always give the same events."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from wolfagents.engine.asks import Ask, Move, Script, seat_order
from wolfagents.engine.decisions import Decision
from wolfagents.engine.events import ALL, GOD, Event, PastTurn, Seat, View, seen_by
from wolfagents.engine.game import Ending, Game, Moderator


class IllegalMove(ValueError):
    """A batch of decisions that doesn't answer the open asks. Nothing was changed."""


class Table:
    def __init__(
        self,
        game: Game[Any],
        seed: int,
        roles: dict[Seat, str] | None = None,
        stored: Sequence[Event] = (),
    ) -> None:
        """`stored` are the events of the game that this one replays."""
        rng = Random(seed)
        dealt = game.deal(rng)  # drawn even when `roles` is given, so later draws stay the same
        self.game = game
        self.seed = seed
        self.roles = roles or dealt
        self.step = 0  # how many batches have been applied
        self.ending: Ending | None = None
        self._views: dict[Seat, tuple[int, tuple[Event, ...]]] = {}  # events read, events seen
        self._turns: dict[Seat, list[PastTurn]] = {seat: [] for seat in self.roles}
        self._moderator = Moderator(self.roles, rng, seed, stored)
        self._script = self._play()
        self.asks: list[Ask] = _in_seat_order(next(self._script))

    @property
    def events(self) -> list[Event]:
        return self._moderator.events

    @property
    def round(self) -> int:
        return self._moderator.round

    @property
    def recalled(self) -> set[str]:
        return self._moderator.recalled

    def view(self, seat: Seat) -> View:
        read, seen = self._views.get(seat, (0, ()))
        events = self._moderator.events
        seen += seen_by(seat, events[read:])
        self._views[seat] = len(events), seen
        return View(seat, seen, tuple(self._turns[seat]))

    def ask_at(self, step: int, seat: Seat) -> Ask | None:
        """The seat's open ask, if the table stands at that step."""
        return next((ask for ask in self.asks if (self.step, ask.seat) == (step, seat)), None)

    def chance(self, seat: Seat, purpose: str) -> Random:
        """A seeded stream for one seat's turn, apart from the one that the rules draw on."""
        return Random(f"{self.seed}/{self.step}/{seat}/{purpose}")

    def apply(self, decisions: Mapping[Seat, Decision]) -> None:
        """Answer all the open asks at once, and run the rules to the next ones."""
        if not self.asks or len(decisions) != len(self.asks):
            raise IllegalMove(f"the seats asked are {[ask.seat for ask in self.asks]}")
        moves: dict[Seat, Move] = {}
        notes: list[Event] = []
        for ask in self.asks:
            decision = decisions.get(ask.seat)
            if decision is None or not ask.allows(decision.move):
                raise IllegalMove(f"{ask.seat} has no legal answer to '{ask.prompt}'")
            moves[ask.seat] = decision.move
            notes += decision.notes()
        for ask in self.asks:
            if not ask.forced:
                self._remember(ask, decisions[ask.seat])
        self._moderator.events += notes
        self.step += 1
        try:
            self.asks = _in_seat_order(self._script.send(moves))
        except StopIteration:
            self.asks = []

    def _remember(self, ask: Ask, decision: Decision) -> None:
        erred = any(save.mode == "illegal" for save in decision.interventions)
        heard = len(self.view(ask.seat).events)
        self._turns[ask.seat].append(
            PastTurn(heard, ask, decision.calls(), decision.source == "fallback", erred)
        )

    def _play(self) -> Script[None]:
        game, tell = self.game, self._moderator.tell
        shown = {seat: role for seat, role in self.roles.items() if game.is_open(role)}
        tell(ALL, "game_started", game=game.name, seats=list(self.roles), roles=shown)
        tell(GOD, "dealt", roles=self.roles)
        for seat, role in self.roles.items():
            told = game.told_role(role)
            tell((seat,), "your_role", seat=seat, role=told, roles={seat: told})
        self.ending = ending = yield from game.play(self._moderator)
        tell(
            ALL,
            "game_ended",
            winner=ending.winner,
            winners=list(ending.winners),
            rounds=self.round,
            roles=self.roles,
            **ending.details,
        )


def _in_seat_order(asks: list[Ask]) -> list[Ask]:
    return sorted(asks, key=lambda ask: seat_order(ask.seat)) if len(asks) > 1 else asks
