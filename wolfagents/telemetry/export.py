"""What leaves the machine: to the program's own OpenTelemetry set-up, or else as OTEL_* says."""

import os
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from opentelemetry import metrics, trace
from opentelemetry.sdk.trace.sampling import Decision
from opentelemetry.trace import (
    NonRecordingSpan,
    Span,
    SpanContext,
    SpanKind,
    StatusCode,
    TraceFlags,
)

from wolfagents.store import SpanRow
from wolfagents.telemetry.content import exportable
from wolfagents.telemetry.providers import Providers, from_environment

_FLUSH_SECONDS = 1.5  # all that a dead collector may cost
_MEASURED_BY = (
    "gen_ai.operation.name",
    "gen_ai.provider.name",
    "gen_ai.request.model",
    "gen_ai.response.model",
    "server.address",
    "server.port",
    "error.type",
)
_made: dict[frozenset[tuple[str, str]], Providers | None] = {}
_flushing: list[threading.Thread] = []


class Export:
    def __init__(self, own: Providers | None) -> None:
        """With none of our `own`, the program's global providers are used."""
        self._own = own
        self._tracer = trace.get_tracer("wolfagents", tracer_provider=own.traces if own else None)
        meter = metrics.get_meter("wolfagents", meter_provider=own.metrics if own else None)
        self._duration = meter.create_histogram("gen_ai.client.operation.duration", "s")
        self._tokens = meter.create_histogram("gen_ai.client.token.usage", "{token}")

    def start(self, name: str, kind: SpanKind, start_ns: int, parent: Span | None = None) -> Span:
        context = trace.set_span_in_context(parent) if parent else None
        return self._tracer.start_span(name, context, kind, start_time=start_ns)

    def end(self, span: Span, attributes: dict[str, Any], start_ns: int, end_ns: int) -> None:
        span.set_attributes(exportable(attributes))
        if "error.type" in attributes:
            span.set_status(StatusCode.ERROR)
        span.end(end_ns)
        if attributes.get("gen_ai.operation.name") == "chat":
            labels = {name: attributes[name] for name in _MEASURED_BY if name in attributes}
            self._duration.record((end_ns - start_ns) / 1e9, labels)
            for kind in ("input", "output"):
                if (count := attributes.get(f"gen_ai.usage.{kind}_tokens")) is not None:
                    self._tokens.record(count, labels | {"gen_ai.token.type": kind})

    def send_stored(self, rows: Iterable[SpanRow]) -> None:
        sent: dict[str | None, Span] = {}
        for row in sorted(rows, key=lambda row: row.start_ns):
            kind = SpanKind.CLIENT if row.name.startswith("chat ") else SpanKind.INTERNAL
            sent[row.id] = self.start(row.name, kind, row.start_ns, sent.get(row.parent_id))
            self.end(sent[row.id], row.attributes, row.start_ns, row.end_ns or row.start_ns)

    # The record shares our own provider's ids. A program's may be seeded, and so repeat.

    def id_of(self, span: Span | None) -> str | None:
        return trace.format_span_id(span.get_span_context().span_id) if span and self._own else None

    def trace_id_of(self, span: Span | None) -> str | None:
        return (
            trace.format_trace_id(span.get_span_context().trace_id) if span and self._own else None
        )

    def under(
        self, trace_id: str | None, span_id: str | None
    ) -> AbstractContextManager[Any] | None:
        """Makes a resumed game's first span the current one."""
        if not (self._own and trace_id and span_id):
            return None
        ids = int(trace_id, 16), int(span_id, 16)
        decision = self._own.traces.sampler.should_sample(None, ids[0], "game").decision
        sampled = decision is Decision.RECORD_AND_SAMPLE
        first = SpanContext(*ids, is_remote=True, trace_flags=TraceFlags(int(sampled)))
        return trace.use_span(NonRecordingSpan(first))


def chosen_export() -> Export | None:
    if os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return None
    if not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        return Export(None)
    settings = frozenset(item for item in os.environ.items() if item[0].startswith("OTEL_"))
    if settings not in _made:
        _made[settings] = from_environment()
    return Export(_made[settings]) if _made[settings] else None


def flush_exports() -> None:
    """Send what is still queued. Exporters retry for long, so they aren't waited for."""
    if any(thread.is_alive() for thread in _flushing):
        return
    providers = [each for made in _made.values() if made for each in (made.traces, made.metrics)]
    if providers:
        _flushing[:] = [threading.Thread(target=_flush, args=(providers,), daemon=True)]
        _flushing[0].start()
        _flushing[0].join(_FLUSH_SECONDS)


def _flush(providers: list[Any]) -> None:
    for provider in providers:
        provider.force_flush()
