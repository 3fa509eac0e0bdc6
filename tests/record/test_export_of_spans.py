"""OpenTelemetry's variables govern the export, and never the record."""

import asyncio
import json
import subprocess
import sys

import pytest
from mock_llm import MockLLM, Raw
from opentelemetry import trace
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

import wolfagents
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents.telemetry import export

OPT_IN = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
SHORT = {"seed": 3, "options": {"round_limit": 1}}


@pytest.fixture
def collector(monkeypatch):
    monkeypatch.setattr(export, "_FLUSH_SECONDS", 30)
    with MockLLM() as server:
        server.answer = Raw(200, "")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.url.removesuffix("/v1"))
        yield server
        while export._made:
            if made := export._made.popitem()[1]:
                made.traces.shutdown()
                made.metrics.shutdown()


@pytest.fixture
def own_provider(monkeypatch):
    """As if the program had set OpenTelemetry up."""
    exporter, provider = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)
    return exporter


def received(collector, path, kind):
    sent = zip(collector.paths, collector.requests, strict=True)
    return [kind.FromString(body) for where, body in sent if where == path]


def resources(collector):
    batches = received(collector, "/v1/traces", ExportTraceServiceRequest)
    return [resource for batch in batches for resource in batch.resource_spans]


def spans_at(collector):
    return [s for resource in resources(collector) for c in resource.scope_spans for s in c.spans]


def values(holder):
    return {each.key: each.value.string_value for each in holder.attributes}


def test_the_command_sends_every_span_under_the_records_ids_as_it_exits(collector, record):
    subprocess.run([sys.executable, "-m", "wolfagents_ui", "play"], check=True, capture_output=True)
    (game,), spans = record.games(), spans_at(collector)
    assert {span.span_id.hex() for span in spans} == {span.id for span in record.spans(game.id)}
    assert {span.trace_id.hex() for span in spans} == {game.trace_id}


@pytest.mark.parametrize(
    ("setting", "sent"), [("", False), ("0", False), ("no", False), ("True", True)]
)
def test_content_leaves_only_on_an_opt_in(collector, llm, monkeypatch, setting, sent):
    monkeypatch.setenv(OPT_IN, setting)
    wolfagents.play(model="m", base_url=llm.url, **SHORT)
    everything = b"".join(collector.requests)
    assert {word in everything for word in (b"Because.", b"Shall we?", b"You are playing")} == {
        sent
    }
    assert b"wolfagents.request" not in everything
    chat = next(values(span) for span in spans_at(collector) if span.name == "chat m")
    assert chat["server.address"] == "127.0.0.1" and chat["gen_ai.conversation.id"]
    if sent:
        assert json.loads(chat["gen_ai.input.messages"])[0]["role"] == "system"


def test_metrics_and_the_resource(collector, llm, monkeypatch):
    monkeypatch.setenv("OTEL_RESOURCE_ATTRIBUTES", "service.name=mine,team=red")
    wolfagents.play(model="m", base_url=llm.url, **SHORT)
    assert {"service.name": "mine", "team": "red"}.items() <= values(
        resources(collector)[0].resource
    ).items()
    (batch,) = received(collector, "/v1/metrics", ExportMetricsServiceRequest)
    metrics = {
        m.name: m.histogram.data_points for m in batch.resource_metrics[0].scope_metrics[0].metrics
    }
    assert metrics["gen_ai.client.operation.duration"][0].count == len(llm.requests)
    assert sum(point.sum for point in metrics["gen_ai.client.token.usage"]) == 120 * len(
        llm.requests
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [("SDK_DISABLED", "true"), ("TRACES_EXPORTER", "none"), ("TRACES_SAMPLER", "always_off")],
)
def test_turning_the_export_off_leaves_the_record_whole(
    collector, record, monkeypatch, name, value
):
    monkeypatch.setenv(f"OTEL_{name}", value)
    game = wolfagents.play(**SHORT)
    assert sum(s.name == "chat offline" for s in record.spans(game.game_id)) == game.model_calls
    assert spans_at(collector) == []


def test_the_protocol_is_honoured_or_refused(collector, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "carrier-pigeon")
    with pytest.raises(wolfagents.ConfigError, match="http/protobuf or grpc"):
        wolfagents.play(**SHORT)


def test_a_programs_own_provider_gets_our_spans_under_its_current_one(own_provider, record):
    with trace.get_tracer("mine").start_as_current_span("experiment") as outer:
        game = wolfagents.play(**SHORT)
    *ours, _ = own_provider.get_finished_spans()
    assert len(ours) == len(record.spans(game.game_id))
    assert ours[-1].parent.span_id == outer.get_span_context().span_id
    assert {span.context.trace_id for span in ours} == {outer.get_span_context().trace_id}


def test_a_game_with_people_is_exported_only_once_it_has_ended(own_provider, record):
    config = Config.load(humans="seer", human_timeout=0.001, night_seconds=0, **SHORT)
    match, during = Match(record, create(record, config), Servers()), set()
    asyncio.run(match.run(lambda row: during.update(own_provider.get_finished_spans())))
    spans = own_provider.get_finished_spans()
    assert (during, len(spans)) == (set(), len(record.spans(match.id)))
    assert [span.name for span in spans if span.parent is None] == ["game werewolf"]
