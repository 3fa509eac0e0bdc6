"""A span is a row of the record, and an OpenTelemetry span too if anything is exported."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

from opentelemetry import trace
from opentelemetry.trace import SpanKind

from wolfagents.store import SpanRow
from wolfagents.telemetry.export import Export

Attributes = dict[str, Any]
_CURRENT: ContextVar["Span | None"] = ContextVar("span", default=None)  # asyncio keeps turns apart


class Span:
    def __init__(self, tracer: "Tracer", name: str, attributes: Attributes, kind: SpanKind) -> None:
        parent, export = _CURRENT.get(), tracer.export
        self.name = name
        self.parent_id: str | None = parent.id if parent else tracer.parent_id
        self.start_ns = time.time_ns()
        self.stopped_ns: int | None = None
        self.end_ns: int | None = None
        self.children: list[Span] = []  # until it ends
        self.attributes: Attributes = {}
        self.exported = export.start(name, kind, self.start_ns) if export else None
        self.id: str = (export and export.id_of(self.exported)) or secrets.token_hex(8)
        self._tracer = tracer
        if parent:
            parent.children.append(self)
        self.set(tracer.shared | attributes)

    def set(self, attributes: Attributes) -> None:
        """OpenTelemetry has no null, so those are left out."""
        self.attributes |= {name: value for name, value in attributes.items() if value is not None}
        self._tracer.keep(self)

    def stop_clock(self) -> int:
        """Its work is done, but it stays open for a result that comes later."""
        self.stopped_ns = self.stopped_ns or time.time_ns()
        return self.stopped_ns

    def end(self, attributes: Attributes | None = None) -> None:
        self.end_ns, self.children = self.stop_clock(), []
        self.set(attributes or {})
        if self._tracer.export and self.exported:
            self._tracer.export.end(self.exported, self.attributes, self.start_ns, self.end_ns)

    def open_children(self) -> list["Span"]:
        return [child for child in self.children if child.end_ns is None]

    def as_row(self, game_id: str) -> SpanRow:
        times, error = (self.start_ns, self.end_ns), self.attributes.get("error.type")
        return SpanRow(self.id, game_id, self.parent_id, self.name, *times, error, self.attributes)

    @contextmanager
    def as_parent(self) -> Iterator[None]:
        token = _CURRENT.set(self)
        try:
            # Stack traces would put this machine's paths in the trace.
            with (
                trace.use_span(self.exported, False, False, False)
                if self.exported
                else nullcontext()
            ):
                yield
        finally:
            _CURRENT.reset(token)


class Tracer:
    def __init__(self, keep: Callable[[Span], object] = lambda span: None) -> None:
        """`keep` gets each span when it starts, and again when it changes or ends."""
        self.keep = keep
        self.export: Export | None = None
        self.shared: Attributes = {}  # on every span
        self.parent_id: str | None = None  # of the outermost span

    def start(self, name: str, attributes: Attributes, kind: SpanKind = SpanKind.INTERNAL) -> Span:
        return Span(self, name, attributes, kind)

    @contextmanager
    def span(
        self, name: str, attributes: Attributes, kind: SpanKind = SpanKind.INTERNAL
    ) -> Iterator[Span]:
        span = self.start(name, attributes, kind)
        try:
            with span.as_parent():
                yield span
        except BaseException as error:
            span.attributes.setdefault("error.type", type(error).__name__)
            for child in span.open_children():
                child.end({"error.type": "interrupted"})
            raise
        finally:
            span.end()


def our_attributes(**values: Any) -> Attributes:
    """Attributes in our own namespace."""
    return {f"wolfagents.{name}": value for name, value in values.items()}
