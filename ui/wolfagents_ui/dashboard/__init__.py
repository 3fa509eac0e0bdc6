"""The page. Private: only the three endpoints in `endpoints/scripts.py` are promised to stay."""

from pathlib import Path
from typing import Any

from wolfagents.engine import Lang, Texts, load_texts
from wolfagents_ui import TEXTS

HERE = Path(__file__).parent
STATIC = HERE / "static"

Json = dict[str, Any]


def site_texts(lang: Lang) -> Texts:
    return load_texts(lang, TEXTS, HERE / "texts")


def page_texts(lang: Lang) -> dict[str, str]:
    """The texts that the browser fills in itself."""
    entries = site_texts(lang).entries
    shared = {key: text for key, text in entries.items() if key.startswith("models.")}
    return shared | {k.removeprefix("page."): v for k, v in entries.items() if k[:5] == "page."}


def styles() -> str:
    return "\n".join(file.read_text("utf-8") for file in sorted(STATIC.glob("*.css")))


class Refusal(Exception):
    """A request that won't be served. The visitor reads `refusals.<key>` in their language."""

    def __init__(self, key: str, /, **data: Any) -> None:
        self.key, self.data = key, data

    def worded(self, lang: Lang) -> str:
        return site_texts(lang)(f"refusals.{self.key}", **self.data)
