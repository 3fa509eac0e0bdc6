"""A model behind an OpenAI-compatible HTTP endpoint."""

import email.utils
import time
from contextlib import suppress
from dataclasses import dataclass, field

import httpx

from wolfagents.models import responses_api
from wolfagents.models.backend import Backend, CallFailed, Json, Reply, Situation


@dataclass(eq=False, kw_only=True)
class Endpoint(Backend):
    client: httpx.AsyncClient
    base_url: str
    key_name: str
    key: str | None = field(repr=False)

    async def send(self, request: Json, situation: Situation) -> Reply:
        responses = self.api == "responses"
        try:
            response = await self.client.post(
                f"{self.base_url}/{'responses' if responses else 'chat/completions'}",
                json=responses_api.request(request) if responses else request,
                headers={"Authorization": f"Bearer {self.key}"} if self.key else None,
            )
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise CallFailed("unreachable", self._redact(str(error))) from None
        except httpx.RequestError as error:
            raise CallFailed("connection", self._redact(str(error))) from None
        body = self._redact(response.text)
        if responses and response.is_success:
            body = responses_api.reply(body)
        return Reply(response.status_code, body, _seconds(response.headers.get("Retry-After", "")))

    def advice(self, problem: str) -> str:
        return {
            "key": f"set {self.key_name} to a key that may use this model",
            "credit": f"add credit to the account behind {self.key_name}",
            "model": f"check the model's name, and that the API is at {self.base_url}",
            "tools": "choose a model that can call tools",
            "parser": "start vLLM with --enable-auto-tool-choice and --tool-call-parser",
            "unreachable": f"start the server at {self.base_url}, or correct --base-url",
            "timed_out": f"check the server at {self.base_url}, or raise --timeout",
        }.get(problem, f"check the server at {self.base_url}")

    def _redact(self, text: str) -> str:
        # Servers echo keys in errors. Placeholder keys such as "x" would garble every reply.
        return text.replace(self.key, "[key]") if self.key and len(self.key) >= 8 else text


def _seconds(retry_after: str) -> float | None:
    """The header holds a number of seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0.0, email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
