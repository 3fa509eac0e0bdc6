"""A moment of a game, with what is expected of the move."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from wolfagents.engine import REJECTIONS, Ask, quote
from wolfagents.errors import ConfigError
from wolfagents.lab.moments import Moment, replay_to
from wolfagents.lab.rows import Row, row_at
from wolfagents.settings import Word, first_problem
from wolfagents.store import GameRow, Store
from wolfagents_evals.case_files import Case
from wolfagents_tools.fields import read_seat

_OneOrMore = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
# For `tool` or an argument, the values that count. For free text, words that it holds.
Pattern = dict[Word, Annotated[list[Any], _OneOrMore]]


class DecisionCase(Moment, Case):
    kind: Word = ""
    why: str = ""
    expect: Pattern = Field(default_factory=dict)
    avoid: Pattern = Field(default_factory=dict)
    never: Annotated[list[Word], _OneOrMore] = Field(default_factory=list)  # guardrails

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if not (self.expect or self.avoid or self.never):
            raise ValueError("say what is expected, with expect, avoid or never")
        return self

    def check_against(self, ask: Ask, own_guardrails: Sequence[str]) -> None:
        """A misspelt name or value would make a case that can't fail, or can't pass."""
        legal: dict[str, list[Any]] = {"tool": list(ask.tools)}
        for option in ask.options:
            for name, values in (*option.choices.items(), *option.extras.items()):
                legal.setdefault(name, []).extend([*values, *[None] * (name in option.extras)])
        words = [name for tool in ask.tools.values() for name in tool.words]
        for name, values in (*self.expect.items(), *self.avoid.items()):
            if name not in (*legal, *words):
                known = ", ".join([*legal, *words])
                raise ConfigError(f"Its move has no argument {name[:40]!r}; use {known}.")
            for value in values if name in legal else ():
                if _plain(value) not in map(_plain, legal[name]):
                    raise ConfigError(f"{quote(value)[:60]} is no legal {name} at its moment.")
        guardrails = [*REJECTIONS, *map(str.lower, own_guardrails)]
        if unknown := [name[:40] for name in self.never if name not in guardrails]:
            raise ConfigError(f"`never` can't hold {unknown[0]!r}; use {', '.join(guardrails)}.")

    def problem(self, made: Row, ask: Ask) -> str | None:
        for event in made["guardrail_events"]:
            if event["mode"] in self.never or event["cause"].lower() in self.never:
                return f"a draft was stopped ({event['mode']}: {event['cause']})"
        if made["source"] == "fallback":
            return "it made no move of its own"
        move, words = {"tool": made["tool"], **made["arguments"]}, ask.tools[made["tool"]].words
        expected = _fits(self.expect, move, words)
        if not expected or (self.avoid and _fits(self.avoid, move, words)):
            shown = {name: move.get(name) for name in (self.avoid if expected else self.expect)}
            return f"it chose {quote(shown)[:200]}"
        return None

    def as_line(self) -> str:
        first = self.model_dump(
            include={"id", "kind", "why", "expect", "avoid", "never"}, exclude_defaults=True
        )
        return quote(
            first
            | {"game": self.game, "lang": self.lang}
            | self.model_dump(mode="json", exclude_defaults=True)
        )


def kept(
    store: Store, game: GameRow, step: int, seat: str, *, good: bool | None = None, **expected: Any
) -> DecisionCase:
    """A stored decision as a case. `good` expects, or avoids, the move that was made. With
    nothing else said, the guardrails that stepped in must not have to."""
    moment, ask = Moment.of(store, game, step, seat), replay_to(store, game, step, seat)[1]
    made, given = row_at(store, game, step, seat), {k: v for k, v in expected.items() if v}
    if good is not None:
        words = ask.tools[made["tool"]].words
        picked = {name: value for name, value in made["arguments"].items() if name not in words}
        picked |= {"tool": made["tool"]} if len(ask.tools) > 1 else {}
        if not picked:
            raise ConfigError("That move is only words. Say which of them to expect or avoid.")
        if given.setdefault("expect" if good else "avoid", picked) is not picked:
            raise ConfigError(
                "--good stands for --expect, and --bad for --avoid. Give one of them."
            )
    if not given.keys() & {"expect", "avoid", "never"}:
        modes = {event["mode"] for event in made["guardrail_events"]}
        given["never"] = sorted(modes.intersection(REJECTIONS))
    try:
        case = DecisionCase.model_validate(
            {"id": f"{game.id}-{step}-{seat}"} | dict(moment) | given
        )
    except ValueError as error:
        raise ConfigError(f"Can't keep that: {first_problem(error)}.") from None
    case.check_against(ask, [guardrail.name for guardrail in game.setup.config.guardrails])
    return case


def _fits(pattern: Pattern, move: dict[str, Any], words: Sequence[str]) -> bool:
    return all(
        any(str(value).casefold() in move[name].casefold() for value in values)
        if name in words
        else _plain(move.get(name)) in map(_plain, values)
        for name, values in pattern.items()
    )


def _plain(value: Any) -> str:
    """As a person may type it: p3 for P3, and none for null."""
    return str(read_seat(value)).strip().lower()
