"""Asks a server which models it has."""

import httpx2

from wolfagents.servers import CallFailed, Servers, loads, refusal, without_key
from wolfagents.settings import Destination

_MOST = 2000


async def listed_models(to: Destination, key: str | None, servers: Servers) -> list[str]:
    """Empty if it lists none. Raises `CallFailed` if nobody answers, or the key is refused."""
    headers = {}
    if key and to.provider_name == "anthropic":  # its list is outside its OpenAI-compatible API
        headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
    try:
        response = await servers.at(to).send(to, key, "GET", "models", headers=headers, timeout=15)
    except (httpx2.RequestError, httpx2.InvalidURL, UnicodeError):
        raise CallFailed("unreachable") from None
    if response.status_code == 401:  # a 403 may be a key that can call models, but not list them
        raise CallFailed("key", refusal(401, without_key(response.text, key), None).detail)
    body = loads(response.text) if response.is_success else None
    rows = body.get("data") if isinstance(body, dict) else body
    ids = (row.get("id") for row in rows if isinstance(row, dict)) if type(rows) is list else ()
    prefix = "models/" if to.provider_name == "gemini" else ""
    return sorted({name.removeprefix(prefix) for name in ids if isinstance(name, str)})[:_MOST]
