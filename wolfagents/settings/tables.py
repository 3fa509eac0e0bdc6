"""Reads tables of settings as people type them, and says in one line what is wrong."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from wolfagents.errors import ConfigError
from wolfagents_tools.fields import Lowercase

_MAX_FILE = 100_000  # bytes
_KEY_LIKE = re.compile(
    r"(?:.*[_-])?(?:api[_-]?key|secret|password|authorization|(?:access|auth|api)[_-]?token)"
    r"|key|token",
    re.IGNORECASE,
)


def checked_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("give a URL such as http://127.0.0.1:11434/v1")
    if not url.isprintable() or " " in url:
        raise ValueError("a URL can't hold spaces or control characters")
    # URLs are stored, and keys never are.
    if parts.username or parts.password or not re.fullmatch(r"(api-version=[\w.-]+)?", parts.query):
        raise ValueError(
            "a URL can't hold a password, or any query but api-version; "
            "put a key in WOLFAGENTS_API_KEY"
        )
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions")).geturl()


def _variable(name: str) -> str:
    # Keys have small letters, so this keeps one that was pasted here out of the record.
    if not re.fullmatch(r"([A-Z_][A-Z0-9_]*)?", name):
        raise ValueError("give the name of a variable in capitals, such as MY_KEY, and not the key")
    return name


Url = Annotated[str, AfterValidator(checked_url)]
Variable = Annotated[str, AfterValidator(_variable)]
Word = Annotated[str, Lowercase]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        return tidy_keys(given, cls.model_fields) if isinstance(given, Mapping) else given


def tidy_keys(table: Mapping[Any, Any], known: Iterable[str]) -> dict[str, Any]:
    """The table with its keys as the code spells them: Base-URL is base_url."""
    tidy: dict[str, Any] = respelled(table, spelling)
    refuse_keys(dict.fromkeys(tidy))
    for key in tidy:
        check_known("key", key, known)
    return tidy


def spelling(key: Any) -> str:
    return str(key).strip().lower().replace("-", "_")


def respelled(table: Any, spell: Callable[[Any], Any]) -> Any:
    """Two spellings of one key are refused, since one of them would be lost."""
    if not isinstance(table, Mapping):
        return table
    tidy = {}
    for key, value in table.items():
        if spell(key) in tidy:
            raise ValueError(f"{str(spell(key))[:60]!r} is there twice; keep one of them")
        tidy[spell(key)] = value
    return tidy


def refuse_keys(value: Any) -> None:
    """Settings are stored and shared, so nothing in them may be named like a secret."""
    for name in value if isinstance(value, Mapping) else ():
        if _KEY_LIKE.fullmatch(str(name)):
            raise ValueError(f"{name} doesn't belong here; keys go in the environment or .env")
    if isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            refuse_keys(inner)


def check_known(kind: str, name: str, known: Iterable[str]) -> None:
    if name not in (names := list(known)):
        close = difflib.get_close_matches(name[:60], names, n=1)
        hint = f"did you mean {close[0]}?" if close else f"use one of {', '.join(names)}"
        raise ValueError(f"unknown {kind} {name[:60]!r}; {hint}")


def first_problem(error: ValueError) -> str:
    """In one line, and never with the value, which might be a key."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    where = ".".join(str(part) for part in first["loc"] if str(part).isprintable())
    message = first["msg"].removeprefix("Value error, ")
    return f"{where}: {message}" if where else message


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > _MAX_FILE:
            raise ConfigError(f"{path} is over {_MAX_FILE:,} bytes, too big for settings.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ConfigError(f"Can't read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} isn't UTF-8 text. Save it as UTF-8.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path} isn't valid TOML: {error}.") from None
