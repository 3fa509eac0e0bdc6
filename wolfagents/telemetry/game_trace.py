"""A game's trace: game, phase, turn. Its spans reach the record while they are still open."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace

from wolfagents.engine import Event
from wolfagents.errors import RecordError
from wolfagents.store import GameRow, Store
from wolfagents.telemetry.export import chosen_export
from wolfagents.telemetry.spans import Span, Tracer, our_attributes

_LINGER = 0.05  # seconds that a span may wait for others to share its transaction


class GameTrace:
    def __init__(self, store: Store, game_id: str) -> None:
        self._store, self._game_id = store, game_id
        self.tracer = Tracer(self._queue)
        self.tracer.shared = {"gen_ai.conversation.id": game_id}
        self._export = chosen_export()
        self._phase: Span | None = None
        self._waiting: dict[str, Span] = {}
        self._timer: asyncio.TimerHandle | None = None

    @contextmanager
    def game(self, row: GameRow) -> Iterator[Span]:
        """The game's span. On a resume it is a child of the first, in the same trace."""
        config, tracer = row.setup.config, self.tracer
        # Even a span's name can tell a role, so a game with people is exported when it has ended.
        tracer.export, tracer.parent_id = None if row.secret else self._export, row.root_span_id
        if row.trace_id:
            self._close_interrupted()
        name = f"{'resume' if row.trace_id else 'game'} {config.game}"
        attributes = our_attributes(game=config.game, game_id=row.id, lang=config.lang)
        continued = tracer.export.under(row.trace_id, row.root_span_id) if tracer.export else None
        try:
            with continued or nullcontext(), tracer.span(name, attributes) as span:
                if not row.trace_id:
                    self.save()
                    trace_id = tracer.export and tracer.export.trace_id_of(span.exported)
                    trace_id = trace_id or secrets.token_hex(16)
                    self._store.update_game(row.id, trace_id=trace_id, root_span_id=span.id)
                try:
                    yield span
                finally:
                    self.end_phase()
        finally:
            self.save()
        if row.secret and self._export:
            self._export.send_stored(self._store.spans(row.id, content=True))

    @contextmanager
    def phase(self, event: Event) -> Iterator[None]:
        """Work within the phase that `event` began. Its span lasts until `end_phase`."""
        if self._phase is None:
            name, round = event.data["name"], event.data["round"]
            attributes = our_attributes(phase=name, round=round)
            self._phase = self.tracer.start(f"phase {name} {round}", attributes)
        with self._phase.as_parent():
            yield

    def end_phase(self) -> None:
        if self._phase:
            self._phase.end()
        self._phase = None

    def save(self) -> None:
        """Store the spans that are waiting, before something that refers to them."""
        if self._timer:
            self._timer.cancel()
        self._timer = None
        self._store.put_spans(span.as_row(self._game_id) for span in self._waiting.values())
        self._waiting.clear()

    def _queue(self, span: Span) -> None:
        self._waiting[span.id] = span
        self._timer = self._timer or asyncio.get_running_loop().call_later(_LINGER, self._try_save)

    def _try_save(self) -> None:
        with suppress(RecordError):  # the spans keep waiting, and the game's own `save` reports it
            self.save()

    def _close_interrupted(self) -> None:
        """Spans that a killed process left open end when it was last heard of."""
        spans = self._store.spans(self._game_id, content=True)
        last = max((span.end_ns or span.start_ns for span in spans), default=0)
        # A move that was only waiting for the other seats' is stored, and stands.
        turns = (span for span in spans if span.name.startswith("invoke_agent "))
        decided = {turn.id: turn.end_ns for turn in turns if turn.end_ns and not turn.error}
        self._store.put_spans(
            replace(span, end_ns=decided[span.parent_id])
            if span.parent_id in decided
            else replace(span, end_ns=last, error="interrupted")
            for span in spans
            if span.end_ns is None
        )
