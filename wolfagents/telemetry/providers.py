"""OpenTelemetry providers, as the standard OTEL_* variables describe them."""

import os
import secrets
import sys
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any

from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import IdGenerator

from wolfagents.errors import ConfigError

_PROTOCOLS = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc"}


@dataclass(frozen=True)
class Providers:
    traces: TracerProvider
    metrics: MeterProvider


class _UnseededIds(IdGenerator):
    """The usual ones come from `random`, and would repeat in a program that seeds it."""

    def generate_span_id(self) -> int:
        return secrets.randbits(64) or 1

    def generate_trace_id(self) -> int:
        return secrets.randbits(128) or 1


def from_environment() -> Providers | None:
    """None unless an endpoint or an exporter is named. The SDK reads the sampler by itself."""
    for_traces, for_metrics = _exporters("traces"), _exporters("metrics")
    if not (for_traces or for_metrics):
        return None
    resource = Resource.create()
    if str(resource.attributes["service.name"]).startswith("unknown_service"):
        resource = resource.merge(Resource({"service.name": "wolfagents"}))
    traces = TracerProvider(resource=resource, shutdown_on_exit=False, id_generator=_UnseededIds())
    for exporter in for_traces:
        queue = None if _variable("BSP_MAX_QUEUE_SIZE") else 20_000  # a tournament is bursty
        traces.add_span_processor(BatchSpanProcessor(exporter, max_queue_size=queue))
    readers = [PeriodicExportingMetricReader(exporter) for exporter in for_metrics]
    return Providers(traces, MeterProvider(readers, resource, shutdown_on_exit=False))


def _exporters(signal: str) -> list[Any]:
    def otlp(setting: str) -> str:
        return _variable(f"EXPORTER_OTLP_{signal}_{setting}") or _variable(
            f"EXPORTER_OTLP_{setting}"
        )

    exporters = []
    names = _variable(f"{signal}_EXPORTER") or ("otlp" if otlp("ENDPOINT") else "none")
    for name in {name.strip() for name in names.split(",")} - {"none", ""}:
        protocol = otlp("PROTOCOL") or "http/protobuf"
        if name == "otlp" and protocol not in _PROTOCOLS:
            raise ConfigError(f"Set OTEL_EXPORTER_OTLP_PROTOCOL to {' or '.join(_PROTOCOLS)}.")
        group = f"opentelemetry_{signal}_exporter"
        found = entry_points(group=group, name=_PROTOCOLS[protocol] if name == "otlp" else name)
        if not found:
            raise ConfigError(
                f"OTEL_{signal.upper()}_EXPORTER names {name!r}, which isn't installed."
            )
        kind = next(iter(found)).load()
        exporters.append(
            kind(out=sys.stderr) if name == "console" else kind()
        )  # stdout is --json's
    return exporters


def _variable(name: str) -> str:
    return os.environ.get(f"OTEL_{name.upper()}", "").strip().lower()
