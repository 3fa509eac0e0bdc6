"""OpenTelemetry: one trace per game, written to the record and, if configured, sent over OTLP."""

import asyncio
import atexit
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import Any

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, SpanLimits, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from opentelemetry.trace import NonRecordingSpan, Span, SpanContext, StatusCode, TraceFlags

from wolfagents.engine.events import Event
from wolfagents.errors import RecordError
from wolfagents.models.chat_span import input_messages
from wolfagents.store.record import CONTENT, Store
from wolfagents.store.rows import GameRow, SpanRow
from wolfagents.telemetry.spans import our_attributes

_LINGER = 0.01  # seconds that a span may wait for others to share its transaction


class GameTrace:
    """game > phase > turn. With a provider of its own: the global one is left alone."""

    def __init__(self, store: Store, game_id: str) -> None:
        self._store = store
        # The record is complete whatever the OTEL_* variables say about sampling and lengths.
        whole = SpanLimits(max_span_attribute_length=SpanLimits.UNSET)
        provider = TracerProvider(ALWAYS_ON, _resource(), shutdown_on_exit=False, span_limits=whole)
        self._recorder = _Recorder(store, game_id, _exporter(_otlp_endpoint()))
        provider.add_span_processor(self._recorder)
        self.tracer = provider.get_tracer("wolfagents")
        self._phase: Span | None = None

    @contextmanager
    def game(self, row: GameRow) -> Iterator[Span]:
        """The game's span. On a resume it is a child of the first, in the same trace."""
        parent, config = Context(), row.setup.config
        if row.trace_id and row.root_span_id:
            ids = int(row.trace_id, 16), int(row.root_span_id, 16)
            first = SpanContext(*ids, is_remote=True, trace_flags=TraceFlags(TraceFlags.SAMPLED))
            parent = trace.set_span_in_context(NonRecordingSpan(first), parent)
            self._close_interrupted(row.id)
        name = f"{'resume' if row.trace_id else 'game'} {config.game}"
        attributes = our_attributes(game=config.game, game_id=row.id, lang=config.lang)
        try:
            with self.span(name, attributes, parent) as span:
                if not row.trace_id:
                    self.save()
                    root = {"trace_id": trace_id(span), "root_span_id": span_id(span)}
                    self._store.update_game(row.id, **root)
                try:
                    yield span
                finally:
                    self.end_phase()
        finally:
            self.save()

    def save(self) -> None:
        """Store the spans that are waiting, before something that refers to them."""
        self._recorder.save()

    @contextmanager
    def phase(self, event: Event) -> Iterator[None]:
        """Work within the phase that `event` began. Its span lasts until `end_phase`."""
        if self._phase is None:
            name, round = event.data["name"], event.data["round"]
            attributes = our_attributes(phase=name, round=round)
            self._phase = self.tracer.start_span(f"phase {name} {round}", attributes=attributes)
        with trace.use_span(self._phase, record_exception=False, set_status_on_exception=False):
            yield

    def end_phase(self) -> None:
        if self._phase:
            self._phase.end()
        self._phase = None

    @contextmanager
    def span(
        self, name: str, attributes: dict[str, Any], parent: Context | None = None
    ) -> Iterator[Span]:
        # Stack traces would put this machine's paths in the record.
        with self.tracer.start_as_current_span(
            name, parent, attributes=attributes, record_exception=False
        ) as span:
            try:
                yield span
            except BaseException as error:
                span.set_attribute("error.type", type(error).__name__)
                span.set_status(StatusCode.ERROR)
                raise

    def _close_interrupted(self, game_id: str) -> None:
        """Spans that a killed process left open end when it was last heard of."""
        spans = self._store.spans(game_id, content=True)
        last = max((span.end_ns or span.start_ns for span in spans), default=0)
        self._store.put_spans(
            replace(span, end_ns=last, error="interrupted") for span in spans if span.end_ns is None
        )


def span_id(span: Span) -> str:
    return trace.format_span_id(span.get_span_context().span_id)


def trace_id(span: Span) -> str:
    return trace.format_trace_id(span.get_span_context().trace_id)


class _Recorder(SpanProcessor):
    """Stores a span when it starts too, so that a live trace has its parents."""

    def __init__(self, store: Store, game_id: str, exporter: SpanProcessor | None) -> None:
        self._store, self._game_id, self._exporter = store, game_id, exporter
        self._waiting: dict[int, ReadableSpan] = {}
        self._timer: asyncio.TimerHandle | None = None

    def on_start(self, span: ReadableSpan, parent_context: Context | None = None) -> None:
        self._queue(span)

    def on_end(self, span: ReadableSpan) -> None:
        self._queue(span)
        if self._exporter:
            self._exporter.on_end(_for_export(span))

    def save(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        self._store.put_spans(map(self._row, self._waiting.values()))
        self._waiting.clear()

    def _queue(self, span: ReadableSpan) -> None:
        self._waiting[span.context.span_id] = span
        self._timer = self._timer or asyncio.get_running_loop().call_later(_LINGER, self._try_save)

    def _try_save(self) -> None:
        with suppress(RecordError):  # the spans keep waiting, and the game's own `save` reports it
            self.save()

    def _row(self, span: ReadableSpan) -> SpanRow:
        attributes: dict[str, Any] = dict(span.attributes or {})
        return SpanRow(
            trace.format_span_id(span.context.span_id),
            self._game_id,
            trace.format_span_id(span.parent.span_id) if span.parent else None,
            span.name,
            span.start_time or 0,
            span.end_time,
            attributes.get("error.type"),
            attributes,
        )


def _for_export(span: ReadableSpan) -> ReadableSpan:
    """The conventions make prompts and replies opt-in. Our own copies of them never leave."""
    wanted = os.environ.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "").lower()
    attributes: dict[str, Any] = dict(span.attributes or {})
    left_out = [n for n in CONTENT if n.startswith("wolfagents.")]
    if wanted in ("", "false", "no_content"):
        left_out = list(CONTENT)
    elif request := attributes.get("wolfagents.request"):
        attributes["gen_ai.input.messages"] = input_messages(request)
    return ReadableSpan(
        span.name,
        span.context,
        span.parent,
        span.resource,
        {name: value for name, value in attributes.items() if name not in left_out},
        kind=span.kind,
        status=span.status,
        start_time=span.start_time,
        end_time=span.end_time,
        instrumentation_scope=span.instrumentation_scope,
    )


def _otlp_endpoint() -> str | None:
    names = ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")
    return next((os.environ[name] for name in names if os.environ.get(name)), None)


def flush_exports() -> None:
    """Send what is still queued, without waiting for the next batch."""
    if exporter := _exporter(_otlp_endpoint()):
        exporter.force_flush()


@cache
def _exporter(endpoint: str | None) -> SpanProcessor | None:
    if endpoint is None:
        return None
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    exporter = BatchSpanProcessor(OTLPSpanExporter(), max_queue_size=20_000)
    atexit.register(exporter.shutdown)  # which sends what is still queued
    return exporter


@cache
def _resource() -> Resource:
    return Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME", "wolfagents")})
