"""An ask as a form that a page or a terminal can show, for any game."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wolfagents.engine.asks import Ask, Option
from wolfagents.engine.texts import Texts

TEXTS = Path(__file__).with_name("texts")


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    values: list[tuple[Any, str]] | None  # each legal value with its label; None for free text
    optional: bool = False
    after: str | None = None  # the field that must be filled before this one is worth showing


@dataclass(frozen=True, slots=True)
class Choice:
    """One way to answer. Its move is `tool` with `fixed` and the values of `fields`."""

    tool: str
    label: str
    fixed: dict[str, Any]
    fields: list[Field]


@dataclass(frozen=True, slots=True)
class Form:
    question: str
    choices: list[Choice]


def form(texts: Texts, ask: Ask) -> Form:
    texts = texts.over(TEXTS)
    question = texts(f"asks.{ask.prompt}", **ask.data)
    return Form(question, [_choice(texts, option) for option in ask.options])


def _choice(texts: Texts, option: Option) -> Choice:
    def field(name: str, values: Any = None, optional: bool = False) -> Field:
        labelled = None if values is None else [(value, _label(texts, value)) for value in values]
        after = texts.entries.get(f"shown_after.{name}")
        return Field(name, texts(f"labels.{name}"), labelled, optional, after)

    fixed = {name: values[0] for name, values in option.choices.items() if len(values) == 1}
    fields = [field(name, values) for name, values in option.choices.items() if name not in fixed]
    fields += [field(name) for name in option.tool.words]
    fields += [field(name, values, optional=True) for name, values in option.extras.items()]
    if (wording := f"tools.{option.tool.name}.choice") in texts:
        return Choice(option.tool.name, texts(wording, **fixed), fixed, fields)
    named = [value for value in fixed.values() if value is not None] or list(fixed.values())
    label = [texts(f"tools.{option.tool.name}.label"), *(_label(texts, v) for v in named)]
    return Choice(option.tool.name, " ".join(label), fixed, fields)


def _label(texts: Texts, value: Any) -> str:
    return texts.name(None if value is None else str(value))
