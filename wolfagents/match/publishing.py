"""Stores a game's new events and then shows them, with the pauses that people need."""

from collections.abc import Callable
from dataclasses import dataclass

from wolfagents.engine import Event, Intervention
from wolfagents.engine.table import Table
from wolfagents.match.padding import Padding
from wolfagents.store import EventRow, GameRow, Store
from wolfagents.telemetry import GameTrace, moves

OnEvent = Callable[[EventRow], None]


@dataclass
class Publisher:
    store: Store
    row: GameRow
    table: Table
    trace: GameTrace
    padding: Padding
    on_event: OnEvent
    published: int  # events that are in the record

    def __post_init__(self) -> None:
        earlier = reversed(self.table.events[: self.published])
        self.phase = next((event for event in earlier if event.type == "phase"), None)
        if self.phase and self.phase.data["night"]:
            self.padding.begin("night")

    @property
    def news(self) -> list[Event]:
        return self.table.events[self.published :]

    async def publish(self, steps: list[int]) -> None:
        """`steps` has the step at which each of the `news` happened."""
        game, pad = self.table.game, self.padding
        rows: list[EventRow] = []
        for event, step in zip(self.news, steps, strict=True):
            turning = event.type in ("phase", "game_ended")
            if turning or (event.public and pad.stretch == "after a death"):
                self._flush(rows)
                await pad.end()
            if turning:
                self.trace.end_phase()
            if event.type == "phase":
                self.phase = event
                self.store.update_game(self.row.id, rounds=event.data["round"])
                if event.data["night"]:
                    pad.begin("night")
            elif event.type == "intervention" and event.data["seat"] is None and self.phase:
                with self.trace.phase(self.phase):
                    moves.trace_intervention(self.trace.tracer, Intervention(**event.data))
            elif event.public and event.data.get("out") and game.acts_in_secret_when_out():
                pad.begin("after a death")
            rows.append(EventRow(self.published + len(rows), step, event, game.texts.event(event)))
        if any(row.event.public for row in rows):
            self._flush(rows)
        await pad.wake({ask.seat for ask in self.table.asks} & set(self.row.setup.people))
        self._flush(rows)

    def _flush(self, rows: list[EventRow]) -> None:
        if rows:
            self.store.add_events(self.row.id, rows)
        self.published += len(rows)
        for row in rows:
            self.on_event(row)
        rows.clear()
