"""Plays a stored game from wherever it stands: ask, validate, store, apply, publish."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from wolfagents.engine import Ask, Decision, Event, Intervention, Seat, View
from wolfagents.engine.decisions import Objection
from wolfagents.errors import EndpointError, WolfagentsError
from wolfagents.guardrails import legality
from wolfagents.match import padding
from wolfagents.match.lineup import Lineup
from wolfagents.match.publishing import OnEvent, Publisher
from wolfagents.match.replay import restore
from wolfagents.models import GameModels
from wolfagents.players.own_agent import mcp_servers_connected
from wolfagents.servers import OnDraft, Servers
from wolfagents.store import DecisionRow, Store, Summary
from wolfagents.tasks import concurrently
from wolfagents.telemetry import GameTrace, Span, moves, our_attributes

Pace = Callable[[list[Event]], Awaitable[None]]


class Match:
    def __init__(
        self,
        store: Store,
        game_id: str,
        servers: Servers,
        *,
        ranked: bool = False,
        on_draft: OnDraft | None = None,
    ) -> None:
        """In a `ranked` game, a turn that a server failed is put again before it falls back."""
        self._store, self._row = store, store.game(game_id)
        self.id, self.setup = self._row.id, self._row.setup
        self._trace = GameTrace(store, self.id)
        self._tracer = self._trace.tracer
        self._move_spans: dict[Seat, Span] = {}  # open until the rules have answered
        self.game = self.setup.config.rules()
        models = GameModels(self.setup.config, servers, self._tracer, on_draft)
        self.players = Lineup(self.setup, self.game, models, ranked).players()
        people, unit = len(self.setup.people), self.setup.config.night_seconds
        usual = padding.WITH_FRIENDS if people > 1 else padding.ALONE
        self._padding = padding.Padding(0 if not people else usual if unit is None else unit)

    async def run(self, on_event: OnEvent | None = None, pace: Pace | None = None) -> Summary:
        """Play to the end. `on_event` gets every event from the first, once it is stored.
        `pace` is awaited before each batch of asks, with the events since the last one.
        Cancelling leaves a game that can be resumed."""
        on_event = on_event or (lambda row: None)
        with self._store.playing(self.id):
            self._row = self._store.game(self.id)  # as it is now that nobody else can play it
            stored = self._store.events(self.id)
            if self._row.winner is None:
                self._table, answers, steps = restore(self._store, self._row)
            for row in stored:
                on_event(row)
            if self._row.winner is None:
                parts = self._store, self._row, self._table, self._trace, self._padding
                self._publisher = Publisher(*parts, on_event, published=len(stored))
                await self._traced(answers, steps[len(stored) :], pace)
        self._store.forget_lock(self.id)
        return self._store.summary(self.id)

    async def _traced(
        self, answers: dict[Seat, Decision], steps: list[int], pace: Pace | None
    ) -> None:
        self._store.update_game(self.id, error=None, failed_server=None)
        with self._trace.game(self._row) as span:
            try:
                async with mcp_servers_connected(self.players.values()):
                    await self._play(answers, steps, pace)
            except WolfagentsError as error:
                self._store.update_game(self.id, error=str(error))
                if isinstance(error, EndpointError):
                    self._store.update_game(self.id, failed_server=error.base_url)
                error.game_id = self.id
                raise
            finally:
                self._end_move_spans([])
            assert self._table.ending
            span.set(our_attributes(winner=self._table.ending.winner))
        # Last, so that a reader who sees a winner has every span.
        self._store.update_game(self.id, winner=self._table.ending.winner)

    async def _play(
        self, answers: dict[Seat, Decision], steps: list[int], pace: Pace | None
    ) -> None:
        table, publisher = self._table, self._publisher
        news = publisher.news
        await publisher.publish(steps)
        while table.asks:
            if pace:
                await pace(news)
            table.apply(
                answers | await self._collect([a for a in table.asks if a.seat not in answers])
            )
            answers, news = {}, publisher.news
            self._end_move_spans(news)
            await publisher.publish([table.step] * len(news))

    async def _collect(self, asks: list[Ask]) -> dict[Seat, Decision]:
        """Put simultaneous asks concurrently. Each decision is stored as soon as it is made."""
        phase = self._publisher.phase
        assert phase, "a game must begin a phase before its first ask"
        agents_only = not any(ask.seat in self.setup.people and not ask.forced for ask in asks)
        if any(ask.public for ask in asks) and self._padding.stretch != "night":
            await self._padding.end()
        with self._trace.phase(phase), self._padding.batch(agents_only):
            return {made.seat: made for made in await concurrently(map(self._turn, asks))}

    async def _turn(self, ask: Ask) -> Decision:
        """The one path of every move, whoever makes it."""
        table, seat = self._table, ask.seat
        attributes = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": seat,
            **our_attributes(seat=seat, role=table.roles[seat], step=table.step, ask=ask.prompt),
            **our_attributes(tools=list(ask.tools), public=ask.public),
        }
        chance, clock = partial(table.chance, seat), asyncio.get_running_loop().time
        with self._tracer.span(f"invoke_agent {seat}", attributes) as span:
            began = clock()
            view = replace(table.view(seat), game_id=self.id)
            if ask.forced:
                decision = Decision(seat, ask.random_move(chance("forced")), "forced")
            else:
                decision = await self.players[seat].decide(view, ask, chance)
            decision = replace(decision, seat=seat, span_id=span.id)
            decision = self._validated(view, ask, decision, span)
            move_span = self._move_span(span, decision)
            span.set(our_attributes(source=decision.source, confidence=decision.confidence))
            speech = ask.options[0].tool.public and self.game.hidden_side is not None
            calls = 0 if seat in self.setup.people else decision.model_calls
            await self._padding.after_turn(clock() - began, calls, speech=speech)
        self._move_spans[seat] = move_span
        with self._store.transaction():
            self._trace.save()  # writes the spans so far
            self._store.add_decisions(self.id, [DecisionRow(table.step, decision)])
        return decision

    def _validated(self, view: View, ask: Ask, decision: Decision, parent: Span) -> Decision:
        """An illegal move in the record would make the game impossible to resume."""
        move = decision.move
        arguments = json.dumps({**move.args, "confidence": 1}, default=repr)
        checked = legality.check(view, ask, move.tool, arguments)
        if not isinstance(checked, Objection):
            return decision if ask.allows(move) else replace(decision, move=checked[1])
        refused = Intervention("illegal", checked.cause, "fallback", ask.seat, draft=arguments)
        for span in parent.open_children():
            span.end(moves.result_attributes("rejected", "", "illegal"))
        return replace(
            decision,
            move=ask.fallback(self._table.chance(ask.seat, "fallback")),
            source="fallback",
            confidence=None,
            interventions=[*decision.interventions, refused],
        )

    def _move_span(self, parent: Span, decision: Decision) -> Span:
        """The `execute_tool` span that an agent has left open. Any other move gets one here."""
        traced = sum(child.name.startswith("guardrail ") for child in parent.children)
        for intervention in decision.interventions[traced:]:
            moves.trace_intervention(self._tracer, intervention)
        if left_open := parent.open_children():
            return left_open[0]
        tool, source = decision.move.tool, decision.source
        arguments = json.dumps(decision.move.args, ensure_ascii=False)
        attributes = moves.call_attributes(decision.seat, tool, None, arguments, source)
        attributes |= our_attributes(outcome="accepted", confidence=decision.confidence)
        span = self._tracer.start(f"execute_tool {tool}", attributes)
        span.stop_clock()
        return span

    def _end_move_spans(self, news: list[Event]) -> None:
        """A move's result is what the rules told its seat in answer, such as a seer's finding."""
        texts = self.game.texts
        results = {e.data["answers"]: texts.event(e) for e in news if "answers" in e.data}
        for seat, span in self._move_spans.items():
            span.end(moves.result_attributes("accepted", results.get(seat) or texts("accepted")))
        self._move_spans.clear()
