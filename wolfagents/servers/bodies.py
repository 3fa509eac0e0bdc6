"""Reads what a server sent."""

import json
from contextlib import suppress
from typing import Any

from pydantic_core import from_json, to_json


def loads(text: str) -> Any:
    """The JSON value, or None."""
    with suppress(ValueError, TypeError):
        return from_json(text)  # which refuses half a surrogate pair, and endless nesting
    with suppress(ValueError, RecursionError):
        return from_json(to_json(json.loads(text, strict=False)))  # a raw line break in a string
    return None


def without_key(text: str, key: str | None) -> str:
    """Servers echo keys in errors. A placeholder such as "anything" is also a word."""
    real = key and len(key) >= (16 if key.isalpha() else 8)
    return text.replace(key, "[key]") if key and real else text
