"""The backends of one run: one per model, sharing connections and each provider's limit."""

import asyncio
import os
import ssl
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, Self

import aiohttp
import truststore
from dotenv import dotenv_values

from wolfagents.errors import ConfigError
from wolfagents.models.backend import Backend
from wolfagents.models.http import Endpoint
from wolfagents.models.offline import BUILT_IN
from wolfagents.models.providers import PROVIDERS, split_model


def api_key(provider: str) -> str | None:
    """The provider's key, from the environment or `.env` in the working folder."""
    name = PROVIDERS[provider].key_name
    try:
        key = os.environ.get(name) or dotenv_values(".env", encoding="utf-8-sig").get(name) or ""
    except (OSError, UnicodeDecodeError):
        raise ConfigError("Can't read .env. Save it as readable UTF-8 text.") from None
    key = key.strip()
    if not key and PROVIDERS[provider].key_needed:
        raise ConfigError(f"No key for {provider}. Set {name} in the environment or in .env.")
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(f"{name} holds a character that no key has. Copy the key again.")
    return key or None


class Pool:
    def __init__(self, providers: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        """`providers` overrides a provider's `base_url` or `concurrency`."""
        self._providers = providers or {}
        self._backends: dict[tuple[str, str | None], Backend] = {}
        self._slots: dict[tuple[str, str], AbstractAsyncContextManager[Any]] = {}
        self._session: aiohttp.ClientSession | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._session:
            await self._session.close()

    def backend(self, model: str, base_url: str | None) -> Backend:
        if (model, base_url) not in self._backends:
            self._backends[model, base_url] = self._connect(model, base_url)
        if isinstance(backend := self._backends[model, base_url], Endpoint):
            backend.key = api_key(backend.provider)  # anew, so a corrected .env needs no restart
        return backend

    def _open_session(self) -> aiohttp.ClientSession:
        # Calls are timed by the turn, and limited by the provider's slots.
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            ),
            timeout=aiohttp.ClientTimeout(total=None, connect=10),
        )
        return self._session

    def _connect(self, model: str, base_url: str | None) -> Backend:
        name, own_name = split_model(model, base_url)
        if name in BUILT_IN:
            return BUILT_IN[name](model, name, own_name)
        provider, given = PROVIDERS[name], self._providers.get(name, {})
        url = base_url or given.get("base_url") or provider.base_url
        limit = given.get("concurrency") or provider.concurrency
        slots = asyncio.Semaphore(limit) if limit else nullcontext()
        return Endpoint(
            model,
            name,
            own_name,
            slots=self._slots.setdefault((name, url), slots),
            key_name=provider.key_name,
            session=self._open_session,
            base_url=url,
        )
