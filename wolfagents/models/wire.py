"""The HTTP client under the SDK's models. It keeps the exact bytes of each request and reply."""

import re
from collections.abc import Callable
from contextlib import aclosing
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2

from wolfagents.models.base import CallFailed
from wolfagents.models.context import current
from wolfagents.models.envelopes import well_formed
from wolfagents.models.refusals import refusal
from wolfagents.settings import Destination

MAX_BYTES = 32_000_000  # a stream spends some 300 on each token
_LOGIN = re.compile(r"//\S*@")  # in a proxy's URL, which errors quote


class Wire(httpx2.AsyncClient):
    def __init__(self, base_url: str, on_bytes: Callable[[bytes], None]) -> None:
        url = urlsplit(base_url)
        proxy = None if proxy_bypass(url.netloc) else getproxies().get(url.scheme)
        super().__init__(
            proxy=f"http://{proxy}" if proxy and "://" not in proxy else proxy,
            trust_env=False,
            # Calls are timed by the turn, and limited by the server's slots.
            timeout=httpx2.Timeout(None, connect=10),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        )
        self._on_bytes = on_bytes

    async def exchange(self, url: httpx2.URL, body: bytes, headers: dict[str, str]) -> Any:
        """Post, and return the reply as JSON that the SDK can read. Raises `CallFailed`."""
        exchange, key = current().exchange, headers.get("Authorization", "")[len("Bearer ") :]
        exchange.request, received = body.decode(), bytearray()
        exchange.on_sent()
        try:
            request = self.build_request("POST", url, content=body, headers=headers)
            async with aclosing(await self.send(request, stream=True)) as response:
                exchange.status = response.status_code
                async for chunk in response.aiter_bytes():
                    received += chunk
                    self._on_bytes(chunk)
                    if len(received) > MAX_BYTES:
                        del received[10_000:]
                        raise CallFailed("too_big", f"over {MAX_BYTES:,} bytes")
        except httpx2.RequestError as error:
            nobody = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            said = _LOGIN.sub("//", str(error)) or type(error).__name__
            raise CallFailed("unreachable" if nobody else "connection", said) from None
        finally:
            if exchange.status:
                exchange.reply = without_key(received.decode(errors="replace"), key)
        if response.status_code != 200:
            raise refusal(response.status_code, exchange.reply, response.headers.get("Retry-After"))
        return well_formed(exchange, responses_api=url.path.endswith("/responses"))

    async def beside(
        self,
        to: Destination,
        key: str | None,
        method: str,
        path: str,
        headers: dict[str, str] | None = None,
        **options: Any,
    ) -> httpx2.Response:
        """A request to another part of the server's API, such as its list of models."""
        base, mark, query = to.base_url.partition("?")
        headers = key_headers(to, key) | (headers or {})
        return await self.request(method, f"{base}/{path}{mark}{query}", headers=headers, **options)


def key_headers(to: Destination, key: str | None) -> dict[str, str]:
    """The SDK's headers are left out: it fills them from OPENAI_* variables, for any server."""
    headers = {"User-Agent": "wolfagents"}
    if key:
        own = to.provider.api_key_header or ("api-version=" in to.base_url and "api-key")
        headers |= {"Authorization": f"Bearer {key}"} | ({own: key} if own else {})
    return headers


def without_key(text: str, key: str | None) -> str:
    """Servers echo keys in errors. A placeholder such as "anything" is also a word."""
    real = key and len(key) >= (16 if key.isalpha() else 8)
    return text.replace(key, "[key]") if key and real else text
