"""Turns plain functions into Gradio endpoints, with the access rules and refusals that all share.

To add one, put a function in `endpoints/` under `@endpoint`. It takes the `Visitor`, and then
typed arguments, which are validated. It returns JSON, or as an async generator streams it. The
page reaches it by name with `ask` or `follow` from `static/api.js`. A plain function runs in a
thread; one that touches running games must be `async`.
"""

import asyncio
import inspect
import os
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, TypeVar

import gradio as gr
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from wolfagents.errors import WolfagentsError
from wolfagents_ui.dashboard import Json, Refusal, wording
from wolfagents_ui.dashboard.site import Site, Visitor

MAX_STREAMS = 1000
KEEP_ALIVE = 10  # seconds. Gradio notices that a reader has left only when its stream yields.

Count = Annotated[int, Field(ge=0, le=2**53)]
Stream = AsyncIterator[Json]
F = TypeVar("F", bound=Callable[..., Any])


@dataclass
class Endpoint:
    function: Callable[..., Any]
    guests: bool
    scripts: bool

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[1:]

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in self.parameters
        }
        return create_model("arguments", __config__=ConfigDict(extra="forbid"), **fields)

    @contextmanager
    def called(self, visitor: Visitor, given: tuple[Any, ...]) -> Iterator[Callable[[], Any]]:
        """The function with its arguments. Whatever is refused within becomes Gradio's error."""
        try:
            if not (visitor.owner or self.guests):
                raise Refusal("token")
            names = (each.name for each in self.parameters)
            named = dict(zip(names, given, strict=False)) if self.scripts else given[0]
            arguments = dict(self._arguments.model_validate(named))
            yield lambda: self.function(visitor, **arguments)
        except (Refusal, WolfagentsError, ValidationError) as error:
            refusal = wording.refusal(error, visitor.lang)
            raise gr.Error(
                refusal.worded(visitor.lang), title=refusal.key, print_exception=False
            ) from None


ENDPOINTS: dict[str, Endpoint] = {}


def endpoint(*, guests: bool = False, scripts: bool = False) -> Callable[[F], F]:
    """It is for the owner alone, unless `guests` are let in: it must then check their link.

    One for `scripts` is listed by `gradio_client`, and takes its arguments one by one.
    """

    def register(function: F) -> F:
        assert function.__name__ not in ENDPOINTS, function.__name__
        ENDPOINTS[function.__name__] = Endpoint(function, guests, scripts)
        return function

    return register


def blocks(site: Callable[[], Site]) -> gr.Blocks:
    # Or Gradio would load pandas, to work out statistics after every call.
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(2**62))
    app = gr.Blocks(title="wolfagents", mode="server", analytics_enabled=False)
    with app:
        # Gradio copies every component for each call, so the page's endpoints share these two.
        given, answer = gr.JSON(), gr.JSON()
        for name, each in ENDPOINTS.items():
            usual: Json = {"fn": _handler(site, each), "api_name": name, "concurrency_limit": None}
            if each.scripts:
                about = inspect.getdoc(each.function)
                gr.api(**usual, api_description=about)  # type: ignore[attr-defined]
            else:
                raw: Json = {"preprocess": False, "postprocess": False}
                gr.on(
                    [], inputs=given, outputs=answer, api_visibility="undocumented", **usual, **raw
                )
    app.max_threads = MAX_STREAMS  # each stream holds one of the queue's places, though no thread
    app.queue(api_open=True)
    # Left alone, an idle queue looks for work a thousand times a second.
    app._queue.sleep_when_free, app._queue.progress_update_sleep_when_free = 0.02, 1
    return app


def _handler(site: Callable[[], Site], each: Endpoint) -> Callable[..., Any]:
    async def answer(request: gr.Request, *given: Any) -> Any:
        with each.called(Visitor(site(), request.headers), given) as call:
            on_loop = inspect.iscoroutinefunction(each.function)
            return await (call() if on_loop else asyncio.to_thread(call))

    async def stream(request: gr.Request, *given: Any) -> AsyncIterator[Any]:
        with each.called(Visitor(site(), request.headers), given) as call:
            async for value in call() if each.scripts else _kept_alive(call()):
                yield value

    # Gradio reads an endpoint's inputs from its signature. We validate them ourselves.
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    taken = each.parameters if each.scripts else [inspect.Parameter("arguments", kind)]
    parameters = [inspect.Parameter("request", kind, annotation=gr.Request)]
    parameters += [one.replace(annotation=str if one.annotation is str else dict) for one in taken]
    handler: Any = stream if inspect.isasyncgenfunction(each.function) else answer
    handler.__signature__ = inspect.Signature(parameters, return_annotation=dict)
    handler.__annotations__ = {one.name: one.annotation for one in parameters}
    return handler  # type: ignore[no-any-return]


async def _kept_alive(stream: Stream) -> AsyncIterator[Json | None]:
    """Yields None in a silence, by a clock that no secret change can move."""
    while True:
        coming = asyncio.ensure_future(anext(stream, None))
        try:
            while not (await asyncio.wait([coming], timeout=KEEP_ALIVE))[0]:
                yield None
        finally:
            coming.cancel()
        if (value := coming.result()) is None:
            return
        yield value
