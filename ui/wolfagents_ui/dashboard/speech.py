"""Speech to and from an OpenAI-compatible server, where the settings name one."""

import asyncio
import ipaddress
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx2

from wolfagents.engine import Lang
from wolfagents.servers import Servers
from wolfagents.settings import Config, Destination, Route, destination, resolve_route
from wolfagents_ui.dashboard import Json, Refusal

_USUAL_VOICES = ("onyx", "alloy", "ash", "coral", "echo", "fable", "nova", "sage", "shimmer")
_CLIPS_KEPT = 256  # so that viewers of one game pay for each line once


class Speech:
    def __init__(self, config: Config, servers: Servers) -> None:
        self._config, self._servers = config, servers
        self._clips: dict[tuple[str, str], asyncio.Task[tuple[str, bytes]]] = {}

    @property
    def offered(self) -> Json:
        """What the page is told: whether a server reads aloud, and where a recording would go."""
        route = self._config.dictation
        host = route and str(urlsplit(self._to(route).base_url).hostname)
        # A guest is told a provider's name, but no address.
        where = route and {"local": _is_loopback(str(host)), "name": self._to(route).provider_name}
        return {"server": self._config.speech is not None, "dictation": where}

    def voice(self, number: int) -> tuple[str, int]:
        """The moderator's is 0. With it comes how many seats have had that voice before."""
        moderator, *others = (self._config.speech and self._config.speech.voices) or _USUAL_VOICES
        if not (number and others):
            return moderator, number
        return others[(number - 1) % len(others)], (number - 1) // len(others)

    async def say(self, text: str, voice: str) -> tuple[str, bytes]:
        """The media type and the audio."""
        if not (route := self._config.speech):
            raise Refusal("no_route")
        clip = self._clips.get((text, voice))
        if not clip or (clip.done() and clip.exception()):  # listeners ask at the same moment
            clip = self._clips[text, voice] = asyncio.create_task(self._clip(route, text, voice))
        self._clips = dict(list(self._clips.items())[-_CLIPS_KEPT:])
        return await asyncio.shield(clip)

    async def _clip(self, route: Route, text: str, voice: str) -> tuple[str, bytes]:
        body = {"model": self._to(route).model, "input": text[:4096], "voice": voice}
        reply = await self._post(route, "audio/speech", json=body | (route.extra_body or {}))
        kind = reply.headers.get("content-type", "").partition(";")[0]
        return kind if kind[:6] == "audio/" else "audio/mpeg", reply.content

    async def transcribe(self, wav: bytes, lang: Lang) -> str:
        if not (route := self._config.dictation):
            raise Refusal("no_route")
        fields = {"model": self._to(route).model, "language": lang} | (route.extra_body or {})
        files = {"file": ("speech.wav", wav, "audio/wav")}
        reply = await self._post(route, "audio/transcriptions", data=fields, files=files)
        try:
            return str(reply.json()["text"]).strip()
        except (ValueError, LookupError, TypeError):
            raise Refusal("speech_failed", status=reply.status_code) from None

    def _to(self, route: Route) -> Destination:
        return destination(self._config, resolve_route(self._config, route))

    async def _post(self, route: Route, path: str, **content: Any) -> httpx2.Response:
        """A guest may read the refusal, so it holds a status and no more."""
        to = self._to(route)
        server, timeout = self._servers.at(to), route.timeout or self._config.timeout
        try:
            reply = await server.send(to, to.key(), "POST", path, timeout=timeout, **content)
        except httpx2.RequestError:
            raise Refusal("speech_failed", status=None) from None
        if not reply.is_success:
            raise Refusal("speech_failed", status=reply.status_code)
        return reply


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
