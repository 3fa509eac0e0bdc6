"""What a seat's model reads. Each turn adds whole messages, and none is ever edited:

user        what happened since the seat last acted, then the ask
assistant   its accepted calls
tool        their results
assistant   "Done.", because some servers refuse a user message straight after a result
"""

import json
from pathlib import Path
from typing import Any

from wolfagents.engine import Ask, Event, Texts, View, quote
from wolfagents.engine.decisions import Objection
from wolfagents.engine.events import PastTurn
from wolfagents.guardrails import objections
from wolfagents_tools.table import QUERIES_PER_TURN

TEXTS = Path(__file__).with_name("texts")
Message = dict[str, Any]
_NOTES = {"update_belief": "note", "update_plan": "plan"}  # how their call ids begin


class Prompt:
    """The messages follow from the view alone, bar any shortening, so a resume sends the same."""

    def __init__(self, texts: Texts) -> None:
        self.texts = texts.over(objections.TEXTS, TEXTS)
        self._left_out: set[int] = set()  # places in the view whose words a provider refused
        self._forgetful = False  # old turns are left out, so plans must be told as events
        self._past: dict[int, list[Message]] = {}  # each turn's messages, once written
        self._latest: tuple[object, Message] = None, {}  # the last ask, and what it was made of

    def instructions(self, role: str, options: object, strategy: str | None = None) -> str:
        """A user's `strategy` takes the place of the role's. It is a value, so it never runs."""
        given = {"role": role, "options": options, "strategy": strategy}
        return self.texts("prompt.instructions", **given, queries=QUERIES_PER_TURN)

    def messages(self, view: View, ask: Ask) -> list[Message]:
        messages: list[Message] = []
        told, erred = 0, False
        for number, turn in enumerate(view.turns, start=1):
            if -number not in self._left_out:
                if number not in self._past:
                    asked = self._asking(view, range(told, turn.heard), turn.ask, erred)
                    self._past[number] = [asked, *self._answer(turn, number)]
                messages += self._past[number]
                told = turn.heard
            erred |= turn.erred
        return [*messages, self._asking(view, range(told, len(view.events)), ask, erred)]

    def rejection(self, ask: Ask, objection: Objection) -> str:
        said = objections.reason(self.texts, objection)
        if objection.mode != "low_confidence":
            said = self.texts("prompt.rejected", reason=said)
        return f"{_defused(said)}\n{self._due(ask, spell_out=True)}"

    def then_due(self, ask: Ask, key: str, spell_out: bool = True) -> str:
        return f"{self.texts(f'prompt.{key}')}\n{self._due(ask, spell_out)}"

    def look_up(self, view: View, ask: Ask, key: str, value: str | None) -> str:
        found = (e for e in view.events if e.data.get(key) and value in (None, e.data[key]))
        lines = [_defused(self.texts.event(event)) for event in found]
        answer = lines or [self.texts("prompt.nothing_found")]
        return "\n".join([*answer, self._due(ask, spell_out=False)])

    def shorten(self, view: View, cause: str) -> bool:
        """Leave out words for good, to suit a provider; facts stay. False if none can go."""
        # Others' words are known by their place, and the seat's own turns by negative numbers.
        passages = [(n, n) for n, event in enumerate(view.events) if _by_another(view, event)]
        passages += [(turn.heard, -n) for n, turn in enumerate(view.turns, start=1)]
        shown = sorted(passage for passage in passages if passage[1] not in self._left_out)
        if cause == "too_long":
            shown, self._forgetful = shown[: (len(shown) + 1) // 2], True
        elif cause == "moderated":  # it doesn't say which passage, so first suspect the new ones
            taken = view.turns[-1].heard if view.turns else 0
            shown = [passage for passage in shown if passage[0] >= taken] or shown
        else:
            return False
        self._left_out.update(key for _, key in shown)
        self._past, self._latest = {}, (None, {})
        return bool(shown)

    def _asking(self, view: View, news: range, ask: Ask, spell_out: bool) -> Message:
        made_of = news.start, news.stop, ask, spell_out
        if made_of == self._latest[0]:  # each ask is wanted again, as the next turn's history
            return self._latest[1]
        lines = [] if news.start else [self.texts("prompt.you", seat=view.seat)]
        omitted = self.texts("prompt.omitted")
        for place in news:
            line = omitted if place in self._left_out else self._line(view, view.events[place])
            if line and not (line == omitted and lines[-1:] == [omitted]):
                lines.append(line)
        notes = ["update_belief"] * ask.beliefs + ["update_plan"] * ask.plans
        asked = [
            self._reminder(view, news.stop, ask),
            self.texts(f"asks.{ask.prompt}", **ask.data),
            self.texts.cached("prompt.notes", notes=notes, erred=spell_out) if notes else "",
            self._due(ask, spell_out),
        ]
        question = _defused("\n".join(filter(None, asked)))
        self._latest = made_of, {"role": "user", "content": "\n".join(lines) + "\n\n" + question}
        return self._latest[1]

    def _reminder(self, view: View, heard: int, ask: Ask) -> str:
        """Who the seat is and what it knows, which a small model loses in a long transcript."""
        known = {"seat": view.seat, "role": view.role, "view": View(view.seat, view.events[:heard])}
        return self.texts("prompt.reminder", **known, speaking=ask.options[0].tool.public)

    def _line(self, view: View, event: Event) -> str | None:
        notes = ("thought", "belief") if self._forgetful else ("thought", "belief", "plan")
        if event.type in notes or event.data.get("speaker") == view.seat:
            return None  # it is in the seat's own call
        label = "private" if not event.public else None if "speaker" in event.data else "moderator"
        prefix: str = self.texts.entries[f"prompt.{label}"] if label else ""
        return prefix + _defused(self.texts.event(event))

    def _answer(self, turn: PastTurn, number: int) -> list[Message]:
        calls, results, last = [], [], "made_for_you" if turn.fell_back else "accepted"
        for call in turn.calls:
            kind, result = _NOTES.get(call.tool, "move"), "noted" if call.tool in _NOTES else last
            call_id = f"{kind}{number:05}"  # nine letters and digits, which even Mistral takes
            arguments = _defused(quote(call.args))
            calls.append({"call_id": call_id, "name": call.tool, "arguments": arguments})
            results.append({"call_id": call_id, "output": self.texts.cached(f"prompt.{result}")})
        return [
            *({"type": "function_call", **call} for call in calls),
            *({"type": "function_call_output", **result} for result in results),
            {"role": "assistant", "content": self.texts("prompt.done")},
        ]

    def _due(self, ask: Ask, spell_out: bool) -> str:
        """The end of every ask and rejection. Small models do little but what it says."""
        last_line = self.texts.cached("prompt.due", tools=list(ask.tools), targets=ask.targets)
        if not spell_out:
            return last_line
        option = ask.options[0]
        names = [name for name in option.tool.model_fields if name not in option.extras]
        blanks = {name: 0.0 if name == "confidence" else "..." for name in names}
        form = json.dumps({"name": option.tool.name, "arguments": blanks})
        return f"{self.texts('prompt.form', form=form)}\n{last_line}"


def _by_another(view: View, event: Event) -> bool:
    return bool(event.data.get("speaker", view.seat) != view.seat)


def _defused(text: str) -> str:
    """Chat templates mark turns and tool calls with angle brackets, which no player may forge."""
    return text.replace("<", "‹").replace(">", "›")
