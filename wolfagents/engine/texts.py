"""Text for people and prompts for models: Jinja templates in one TOML file per language."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import Any, Literal, get_args

from jinja2 import Environment, StrictUndefined, Template, TemplateError
from pydantic_core import from_json, to_json

from wolfagents.engine.events import Event
from wolfagents.errors import ConfigError

Lang = Literal["en", "zh"]
LANGS: tuple[Lang, ...] = get_args(Lang)

# What JSON leaves alone but a terminal or a reader takes for a control or a line break.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def quote(value: Any) -> str:
    """JSON on one line, which the words in it can't break out of."""
    line = json.dumps(value, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def printable(text: str) -> str:
    """Files, servers and models may put controls in a text, which a terminal or XML can't take."""
    return "".join(char if char.isprintable() else " " for char in text)


class Texts:
    """The texts of one language, by dotted key. A later file overrides an earlier one."""

    def __init__(self, lang: Lang, stems: tuple[Path, ...]) -> None:
        self.lang, self._stems = lang, stems
        self.entries: dict[str, Any] = {}
        for stem in (Path(__file__), *stems):
            self.entries.update(_flatten(_read(stem, lang)))
        jinja = Environment(undefined=StrictUndefined, trim_blocks=True)
        jinja.filters.update(quote=quote, name=self.name, listed=self.listed, percent=_percent)
        jinja.filters.update(gist=_gist)
        jinja.globals.clear()  # no text uses them, and each rendering would copy them
        self._template = cache(jinja.from_string)
        self._cached = lru_cache(maxsize=4096)(lambda key, data: self(key, **from_json(data)))

    def __call__(self, key: str, /, **data: Any) -> str:
        if key not in self.entries:
            raise ConfigError(f"The text {key} is missing. Add it to your role's or game's texts.")
        try:
            return self._render(self.entries[key], data)
        except TemplateError as error:
            given = ", ".join(data) or "nothing"
            raise ConfigError(f"The text {key} is wrong: {error}. It is given {given}.") from error

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def over(self, *stems: Path) -> "Texts":
        """These texts on top of a layer's own, so that a game can reword any of them."""
        return load_texts(self.lang, *stems, *self._stems)

    def in_every_language(self) -> Iterator["Texts"]:
        """These texts, then the same in each other language."""
        yield self
        yield from (load_texts(lang, *self._stems) for lang in LANGS if lang != self.lang)

    def pick(self, key: str, rng: Random, heard: str = "", /, **data: Any) -> str:
        """One of the phrasings listed under `key`; if possible, one that isn't in `heard`."""
        phrasings = self.entries[key]
        for phrasing in rng.sample(phrasings, len(phrasings)):
            if (text := self._render(phrasing, data)) not in heard:
                break
        return text

    def join(self, *sentences: str) -> str:
        return str(self.entries["space"]).join(filter(None, sentences))

    def cached(self, key: str, /, **data: Any) -> str:
        """For a text that is wanted again and again. `data` must be plain JSON values."""
        return self._cached(key, to_json(data))

    def event(self, event: Event) -> str:
        return self.cached(f"events.{event.type}", **event.data)

    def name(self, key: str | None) -> str:
        """What a role, side or cause is called. A seat is its own name."""
        return str(self.entries.get(f"names.{key or 'nobody'}", key))

    def listed(self, items: Iterable[str | None]) -> str:
        return str(self.entries["comma"]).join(map(self.name, items))

    def _render(self, source: str, data: dict[str, Any]) -> str:
        if "{" not in source:
            return source.strip()
        template: Template = self._template(source)
        return template.render(t=self, **data).strip()


@cache
def load_texts(lang: Lang, *stems: Path) -> Texts:
    """The shared texts, then those of `<stem>.<lang>.toml` for each stem."""
    return Texts(lang, stems)


def _read(stem: Path, lang: Lang) -> dict[str, Any]:
    """A plugin may have one language only, which then serves for all."""
    files = [stem.with_suffix(f".{each}.toml") for each in (lang, *LANGS)]
    file = next(filter(Path.exists, files), files[0])
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise ConfigError(f"Can't read the texts in {file}: {reason}.") from None


def _percent(fraction: float) -> str:
    return f"{fraction:.0%}"


def _gist(draft: str) -> str:
    """A rejected call, short enough for a log line: its words, or else what it picked."""
    with suppress(ValueError, AttributeError, RecursionError):
        args = json.loads(draft)
        picked = (f"{name} = {value}" for name, value in args.items() if name != "reasoning")
        draft = str(args.get("text") or ", ".join(picked))
    return quote(draft if len(draft) <= 300 else f"{draft[:300]}…")


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
