"""To copy out: one concern as a small `Model` that wraps another. This one retries.

It needs the Agents SDK and tenacity alone. A script stands in for a server that fails twice.
"""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from agents import Agent, Model, ModelResponse, RunConfig, Runner
from agents.testing import ScriptedModel, assistant_message
from openai import APIConnectionError, InternalServerError, RateLimitError
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random_exponential

PASSING = (TimeoutError, APIConnectionError, InternalServerError, RateLimitError)


@dataclass
class RetryingModel(Model):
    inner: Model

    @retry(
        retry=retry_if_exception_type(PASSING),
        stop=stop_after_attempt(4),
        wait=wait_random_exponential(
            0.1
        ),  # so that calls which fail together don't return together
        reraise=True,
    )
    async def get_response(self, *args: Any, **kwargs: Any) -> ModelResponse:
        return await asyncio.wait_for(self.inner.get_response(*args, **kwargs), timeout=30)

    def stream_response(self, *args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        """Half a stream can't be taken back, so it isn't retried."""
        return self.inner.stream_response(*args, **kwargs)


flaky = ScriptedModel([TimeoutError(), TimeoutError(), [assistant_message("Third time lucky.")]])
agent = Agent(name="Patient", model=RetryingModel(flaky))
run = asyncio.run(Runner.run(agent, "Hello?", run_config=RunConfig(tracing_disabled=True)))
print(run.final_output)
