"""A game's spans in your own OpenTelemetry set-up, under a span of yours."""

from collections import Counter

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

import wolfagents

exporter = InMemorySpanExporter()  # or the exporter of your back end
provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(exporter))
trace.set_tracer_provider(provider)

with trace.get_tracer("my-app").start_as_current_span("game night"):
    wolfagents.play(seed=1)

spans = exporter.get_finished_spans()
print(len({span.context.trace_id for span in spans}), "trace")
print(Counter(span.name for span in spans if span.name.startswith("execute_tool")))
