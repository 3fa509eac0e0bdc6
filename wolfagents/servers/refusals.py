"""What an error reply means. Wording changes, so codes are matched where there are any."""

import email.utils
import re
import time
from contextlib import suppress
from typing import Any

from wolfagents.servers.bodies import loads
from wolfagents.servers.failure import CallFailed

# Gemini and DashScope word a limit per minute like an empty account, but for these.
_THROTTLED, _RETRY_IN = "token-limit|throttling", r"(?:retry|try again) in (\d+(?:\.\d+)?)s"
_NO_CREDIT = (
    r"insufficient[_ ](?:quota|balance|credit)|arrearage|exceeded[_ ](?:your )?current[_ ]quota"
    r'|credit balance|free ?tier ?only|free tier.{0,40}exhausted|"code": ?"?1113\b'
)
_CAUSES = {
    "moderated": r"data_?inspection_?failed|content[_ ](?:filter|policy|exists risk)|flagged"
    r'|"code": ?"?1301\b',
    "region": r"unsupported_country|location is not supported|(?:in|from) your (?:region|country)"
    r"|region.{0,30}not supported",
    "parser": "tool-call-parser|enable-auto-tool-choice",
    "too_long": r"context[_ ](?:length|size|window)|too long|too many tokens|range of input length"
    "|maximum number of tokens",
    "tools": "not support (?:tools|function)|support tool use",
    "model": r"(?:model|deployment).{0,80}(?:not[_ ]?found|not exist|decommissioned|deprecated)"
    r"|(?:unknown|invalid|not a valid|unsupported) model|supported.{0,20}model names"
    r'|"code": ?"?1211',
    "key": "api[_ ]?key",
}


def refusal(status: int, body: str | None, retry_after: str | None) -> CallFailed:
    body = (body or "")[:100_000]
    error, said = _error(body), body.lower().replace('\\"', '"')
    detail = f"HTTP {status}: {_reason(body)}"[:1000]
    hint = re.search(_RETRY_IN, said)
    wait = float(hint[1]) if hint else _seconds(retry_after or "")
    if isinstance(error, dict) and error.get("code") == "tool_use_failed":
        # Groq refuses to pass on a call that it can't parse. That is the model's reply.
        return CallFailed("bad_generation", str(error.get("failed_generation") or ""))
    no_credit = status == 402 or re.search(_NO_CREDIT, said)
    if status == 429 and (wait is not None or re.search(_THROTTLED, said) or not no_credit):
        return CallFailed("rate_limited", detail, status, wait)
    if no_credit:
        return CallFailed("credit", detail, status)
    if status >= 500 or status in (408, 409):
        return CallFailed("server_error", detail, status, wait)
    named = next((cause for cause, pattern in _CAUSES.items() if re.search(pattern, said)), None)
    usual = {
        200: "broken_reply",
        401: "key",
        403: "key",
        404: "model",
        405: "model",
        413: "too_long",
    }
    return CallFailed(
        named or usual.get(status, "model" if status < 400 else "refused"), detail, status
    )


def _error(body: str) -> Any:
    """An error body may be a list (Gemini), an object or plain text."""
    error = loads(body) or body.strip()
    error = error[0] if isinstance(error, list) else error
    return (error.get("error") or error) if isinstance(error, dict) else error


def _reason(body: str) -> str:
    error = _error(body)
    if not isinstance(error, dict):
        return str(error)
    metadata, message = error.get("metadata"), str(error.get("message") or error)
    if isinstance(metadata, dict) and isinstance(raw := metadata.get("raw"), str):
        return f"{message}: {_reason(raw)}"  # OpenRouter keeps the upstream reason here
    return message


def _seconds(retry_after: str) -> float | None:
    """The header holds a number of seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0.0, email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
