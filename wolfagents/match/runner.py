"""Plays a stored game from wherever it stands: ask, store, apply, publish."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from wolfagents.engine.asks import Ask
from wolfagents.engine.decisions import Decision, Intervention
from wolfagents.engine.events import Event, Seat
from wolfagents.errors import EndpointError, WolfagentsError
from wolfagents.match import night_clock
from wolfagents.match.lineup import lineup
from wolfagents.match.replay import restore
from wolfagents.models.pool import Pool
from wolfagents.store.record import Store
from wolfagents.store.rows import DecisionRow, EventRow, Summary
from wolfagents.telemetry.game_trace import GameTrace, span_id
from wolfagents.telemetry.spans import Spans, our_attributes

OnEvent = Callable[[EventRow], None]
Pace = Callable[[list[Event]], Awaitable[None]]


class Match:
    def __init__(
        self, store: Store, game_id: str, pool: Pool, *, waits_out_outages: bool = False
    ) -> None:
        """With `waits_out_outages`, a turn that a server failed is put again."""
        self._store, self._row = store, store.game(game_id)
        self.id, self.setup = self._row.id, self._row.setup
        self._trace = GameTrace(store, self.id)
        self.spans = Spans(self._trace.tracer)
        self.game = self.setup.config.rules()
        self.players = lineup(self.setup, self.game, self.spans, pool, waits_out_outages)
        people, unit = len(self.setup.people), self.setup.config.night_seconds
        usual = night_clock.WITH_FRIENDS if people > 1 else night_clock.ALONE
        self.night = night_clock.NightClock(0 if not people else usual if unit is None else unit)

    async def run(self, on_event: OnEvent | None = None, pace: Pace | None = None) -> Summary:
        """Play to the end. `on_event` gets every event from the first, once it is stored.
        `pace` is awaited before each batch of asks, with the events since the last one.
        Cancelling leaves a game that can be resumed."""
        self._on_event = on_event or (lambda row: None)
        with self._store.playing(self.id):
            self._row = self._store.game(self.id)  # as it is now that nobody else can play it
            stored = self._store.events(self.id)
            self._published = len(stored)
            if self._row.winner is None:
                self._table, answers, steps = restore(self._store, self._row)
            for row in stored:
                self._on_event(row)
            if self._row.winner is None:
                await self._traced(answers, steps[len(stored) :], pace)
        self._store.forget_lock(self.id)
        return self._store.summary(self.id)

    async def _traced(
        self, answers: dict[Seat, Decision], steps: list[int], pace: Pace | None
    ) -> None:
        self._store.update_game(self.id, error=None)
        with self._trace.game(self._row) as span:
            try:
                await self._play(answers, steps, pace)
            except WolfagentsError as error:
                self._store.update_game(self.id, error=str(error))
                if isinstance(error, EndpointError):
                    error.game_id = self.id
                raise
            finally:
                self.spans.release({}, self.game.texts("prompt.accepted"))
            assert self._table.ending
            span.set_attribute("wolfagents.winner", self._table.ending.winner)
        # Last, so that a reader who sees a winner has every span.
        self._store.update_game(self.id, winner=self._table.ending.winner)

    async def _play(
        self, answers: dict[Seat, Decision], steps: list[int], pace: Pace | None
    ) -> None:
        table, texts = self._table, self.game.texts
        self._phase = next(
            (e for e in reversed(table.events[: self._published]) if e.type == "phase"), None
        )
        if self._phase and self._phase.data["night"]:
            self.night.dusk()
        news = await self._publish(steps)
        while table.asks:
            if pace:
                await pace(news)
            table.apply(
                answers | await self._collect([a for a in table.asks if a.seat not in answers])
            )
            answers, news = {}, table.events[self._published :]
            results = {e.data["answers"]: texts.event(e) for e in news if "answers" in e.data}
            self.spans.release(results, texts("prompt.accepted"))
            await self._publish([table.step] * len(news))

    async def _collect(self, asks: list[Ask]) -> dict[Seat, Decision]:
        """Put simultaneous asks concurrently. Each decision is stored as soon as it is made."""
        assert self._phase, "a game must begin a phase before its first ask"
        agents_only = not any(ask.seat in self.setup.people and not ask.forced for ask in asks)
        try:
            with self._trace.phase(self._phase), self.night.batch(agents_only):
                async with asyncio.TaskGroup() as group:
                    turns = {ask.seat: group.create_task(self._turn(ask)) for ask in asks}
        except* WolfagentsError as stopped:
            raise stopped.exceptions[0] from None
        return {seat: turn.result() for seat, turn in turns.items()}

    async def _turn(self, ask: Ask) -> Decision:
        table, seat = self._table, ask.seat
        attributes = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": seat,
            "gen_ai.conversation.id": self.id,
            **our_attributes(seat=seat, role=table.roles[seat], step=table.step, ask=ask.prompt),
            **our_attributes(tools=list(ask.tools), public=ask.public),
        }
        chance = partial(table.chance, seat)
        with self._trace.span(f"invoke_agent {seat}", attributes) as span:
            if ask.forced:
                decision = Decision(seat, ask.random_move(chance("forced")), "forced")
                self.spans.accept_move(seat, decision.move, "forced")
            else:
                decision = await self.players[seat].decide(table.view(seat), ask, chance)
            decision.span_id = span_id(span)
            span.set_attributes(
                our_attributes(source=decision.source, confidence=decision.confidence)
            )
        with self._store.transaction():
            self._trace.save()
            self._store.add_decisions(self.id, [DecisionRow(table.step, decision)])
        return decision

    async def _publish(self, steps: list[int]) -> list[Event]:
        """Store the new events and then show them, a phase at a time."""
        news = self._table.events[self._published :]
        rows: list[EventRow] = []
        for event, step in zip(news, steps, strict=True):
            if event.type in ("phase", "game_ended"):
                self._flush(rows)
                await self.night.dawn()
                self._trace.end_phase()
            if event.type == "phase":
                self._phase = event
                self._store.update_game(self.id, rounds=event.data["round"])
                if event.data["night"]:
                    self.night.dusk()
            elif event.type == "intervention" and event.data["seat"] is None and self._phase:
                with self._trace.phase(self._phase):
                    self.spans.intervention(Intervention(**event.data))
            rows.append(
                EventRow(self._published + len(rows), step, event, self.game.texts.event(event))
            )
        self._flush(rows)
        return news

    def _flush(self, rows: list[EventRow]) -> None:
        if rows:
            self._store.add_events(self.id, rows)
        self._published += len(rows)
        for row in rows:
            self._on_event(row)
        rows.clear()
