"""What a seat reads: its view as a transcript that only grows at the end, then the ask."""

import json
from dataclasses import dataclass, field
from itertools import islice

from wolfagents.engine.asks import Ask
from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import Event, View
from wolfagents.engine.texts import Texts


def due(texts: Texts, ask: Ask, spell_out: bool) -> str:
    """The end of every ask and rejection. Small models do little but what it says."""
    last_line = texts("prompt.due", tools=list(ask.tools), targets=ask.targets)
    if not spell_out:
        return last_line
    tool = ask.options[0].tool
    blanks = {name: 0.0 if name == "confidence" else "..." for name in tool.wanted()}
    form = texts("prompt.form", form=json.dumps({"name": tool.name, "arguments": blanks}))
    return f"{form}\n{last_line}"


def question(texts: Texts, ask: Ask) -> str:
    return texts(f"asks.{ask.prompt}", **ask.data)


def reason(texts: Texts, objection: Objection) -> str:
    if objection.mode == "leak":
        return texts("objections.leak", kind=objection.cause)
    return texts(f"objections.{objection.cause}", **objection.data)


def rejection(texts: Texts, objection: Objection) -> str:
    said = reason(texts, objection)
    return said if objection.mode == "low_confidence" else texts("prompt.rejected", reason=said)


@dataclass(slots=True)
class _Line:
    text: str
    spoken: bool  # a player's words or notes, as opposed to the moderator's facts
    shown: bool = True


@dataclass
class Transcript:
    texts: Texts
    _lines: list[_Line] = field(default_factory=list)
    _accepted: int = 0  # how many lines the provider has already taken
    # Set by the seat's first illegal call. No cache holds an ask, so other seats are spared this.
    spell_out: bool = False

    def prompt(self, view: View, ask: Ask, rejected: str = "") -> str:
        self._lines += map(self._line, islice(view.events, len(self._lines), None))
        lines: list[str] = []
        omitted = self.texts("prompt.omitted")
        for line in self._lines:
            if line.shown or lines[-1] != omitted:
                lines.append(line.text if line.shown else omitted)
        lines += ["", _defused(question(self.texts, ask))]
        if rejected:
            lines.append(_defused(rejected))
        elif ask.beliefs:
            lines.append(self.texts("prompt.beliefs"))
        return "\n".join([*lines, due(self.texts, ask, self.spell_out or bool(rejected))])

    def mark_accepted(self) -> None:
        self._accepted = len(self._lines)

    def shorten(self, cause: str) -> bool:
        """Leave out words for good, to suit a provider; facts stay. False if none can go."""
        spoken = [line for line in self._lines if line.spoken and line.shown]
        if cause == "too_long":
            spoken = spoken[: (len(spoken) + 1) // 2]
        elif cause == "moderated":  # it doesn't say which passage, so first suspect the new ones
            spoken = [x for x in self._lines[self._accepted :] if x.spoken and x.shown] or spoken
        else:
            return False
        for line in spoken:
            line.shown = False
        return bool(spoken)

    def _line(self, event: Event) -> _Line:
        spoken = "speaker" in event.data or event.type in ("thought", "belief")
        label = "private" if not event.public else None if spoken else "moderator"
        prefix = self.texts.entries[f"prompt.{label}"] if label else ""
        return _Line(prefix + _defused(self.texts.event(event)), spoken)


def _defused(text: str) -> str:
    """Chat templates mark turns and tool calls with angle brackets, which no player may forge."""
    return text.replace("<", "‹").replace(">", "›")
