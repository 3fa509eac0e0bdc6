"""A model behind an OpenAI-compatible HTTP endpoint."""

import email.utils
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from pydantic_core import to_json

from wolfagents.models import responses_api
from wolfagents.models.backend import Backend, CallFailed, Json, Reply, Situation

_LOGIN = re.compile(r"//\S*@")  # in a proxy's URL, which errors quote


@dataclass(eq=False, kw_only=True)
class Endpoint(Backend):
    session: Callable[[], aiohttp.ClientSession]
    base_url: str
    key_name: str
    key: str | None = field(default=None, repr=False)

    async def send(self, request: Json, situation: Situation) -> Reply:
        responses = self.api == "responses"
        body = to_json(responses_api.request(request) if responses else request)
        try:
            async with self.session().post(
                f"{self.base_url}/{'responses' if responses else 'chat/completions'}",
                data=aiohttp.BytesPayload(body, content_type="application/json"),
                headers={"Authorization": f"Bearer {self.key}"} if self.key else None,
                proxy=self.proxy,
                allow_redirects=False,
            ) as response:
                text = self._redact(await response.text("utf-8", errors="replace"))
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise CallFailed("unreachable", self._describe(error)) from None
        except aiohttp.ClientError as error:
            raise CallFailed("connection", self._describe(error)) from None
        if responses and response.status == 200:
            text = responses_api.reply(text)
        return Reply(response.status, text, _seconds(response.headers.get("Retry-After", "")))

    @cached_property
    def proxy(self) -> str | None:
        """Looked up once. aiohttp's `trust_env` would do it on a thread for every call."""
        url = urlsplit(self.base_url)
        proxy = None if proxy_bypass(url.netloc) else getproxies().get(url.scheme)
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy

    def advice(self, problem: str) -> str:
        return {
            "key": f"set {self.key_name} to a key that may use this model",
            "credit": f"add credit to the account behind {self.key_name}",
            "model": f"check the model's name, and that the API is at {self.base_url}",
            "tools": "choose a model that can call tools",
            "parser": "start vLLM with --enable-auto-tool-choice and --tool-call-parser",
            "unreachable": f"start the server at {self.base_url}, or correct --base-url",
            "rate_limited": f"wait, or set a lower providers.{self.provider}.concurrency",
            "timed_out": f"check the server at {self.base_url}, or raise --timeout",
        }.get(problem, f"check the server at {self.base_url}")

    def _describe(self, error: aiohttp.ClientError) -> str:
        return self._redact(_LOGIN.sub("//", str(error)))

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
