"""Spans kept in memory, for calls that are no part of a stored game."""

from typing import Any

from opentelemetry.sdk.trace import ReadableSpan, SpanLimits, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.sdk.trace.sampling import ALWAYS_ON

from wolfagents.telemetry.spans import Spans


class Probe:
    def __init__(self) -> None:
        self._exporter = InMemorySpanExporter()
        whole = SpanLimits(max_span_attribute_length=SpanLimits.UNSET)
        provider = TracerProvider(ALWAYS_ON, shutdown_on_exit=False, span_limits=whole)
        provider.add_span_processor(SimpleSpanProcessor(self._exporter))
        self.spans = Spans(provider.get_tracer("wolfagents"))

    def calls(self) -> list[dict[str, Any]]:
        """Each model call's attributes, with its `seconds` and any `error`."""
        spans = self._exporter.get_finished_spans()
        return [_call(span) for span in spans if span.name.startswith("chat ")]


def _call(span: ReadableSpan) -> dict[str, Any]:
    seconds = ((span.end_time or 0) - (span.start_time or 0)) / 1e9
    return {**(span.attributes or {}), "seconds": seconds, "error": span.status.description}
