"""A person's seat in the terminal. Prompts go to stderr, so stdout stays the seat's view."""

import asyncio
import os
import sys
import threading
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from wolfagents.engine import Move, Seat, Texts, load_texts
from wolfagents.players import Choice, Field, HumanPlayer, Pending, form
from wolfagents_tools.fields import read_seat
from wolfagents_ui import TEXTS
from wolfagents_ui.terminal import complain, console


class TerminalSeat(HumanPlayer):
    _live = os.isatty(0)
    _wanted = threading.Semaphore(0)

    async def _wait(self, pending: Pending) -> Move | None:
        asked = form(self.texts, pending.ask)
        turn = self._texts("terminal.your_turn", seconds=round(pending.deadline - time.time()))
        console(stderr=True).print(f"{turn} {asked.question}", style="bold cyan", soft_wrap=True)
        # What was typed out of turn is no answer to this ask. A script's lines are.
        while self._live and not self._lines.empty():
            if self._lines.get_nowait() is None:
                self._lines.put_nowait(None)
                break
        try:
            while True:
                choice = await self._choose(asked.choices)
                args = await self._arguments(pending, choice)
                if not (refusal := self.submit(pending.token, choice.tool, args, confirmed=True)):
                    return pending.answer.result()
                complain(refusal)
        except EOFError:
            print(file=sys.stderr)
            return None
        except asyncio.CancelledError:
            if time.time() >= pending.deadline:
                complain(self._texts("terminal.too_late"))
            raise

    async def _choose(self, choices: list[Choice]) -> Choice:
        if len(choices) == 1:
            return choices[0]
        menu = [(str(number), choice.label) for number, choice in enumerate(choices, start=1)]
        picked = await self._fill(Field("choice", self._texts("terminal.choose"), menu), {})
        return choices[int(picked) - 1]

    async def _arguments(self, pending: Pending, choice: Choice) -> dict[str, Any]:
        """Each optional field offers what was understood from the words, to keep or correct."""
        args, names = dict(choice.fixed), pending.view.names
        for field in choice.fields:
            heard = self.understood(pending.token, choice.tool, args.get("text", ""))
            args[field.name] = usual = heard.get(field.name)
            if usual or not field.after or args[field.after]:
                args[field.name] = await self._fill(field, names, usual)
        return args

    async def _fill(self, field: Field, names: dict[Seat, str], usual: Any = None) -> Any:
        if field.values is None:
            return await self._input(f"{field.label}: ")
        shown = [
            label if value in (label, None) else f"{value} = {label}"
            for value, label in field.values
        ]
        if field.optional:
            key = "terminal.understood" if usual else "terminal.optional"
            shown.append(self._texts(key, value=dict(field.values).get(usual)))
        while True:
            try:
                typed = await self._input(f"{field.label} [{', '.join(shown)}]: ")
            except EOFError:
                if not field.optional:
                    raise
                typed = ""  # what has been typed is a whole move
            if field.optional and typed in ("", "-"):
                return None if typed else usual
            for value, label in field.values:
                called = (str(value).lower(), label.lower(), names.get(value, label).lower())
                if typed.lower() in called or value == read_seat(typed):
                    return value
            complain(self._texts("terminal.not_a_choice"))

    async def _input(self, prompt: str) -> str:
        print(prompt, end="", file=sys.stderr, flush=True)
        line = await self._lines.get()
        if line is None:
            self._lines.put_nowait(None)  # every later turn ends at once too
            raise EOFError
        self._wanted.release()
        return line.strip().removeprefix("\ufeff")

    @cached_property
    def _lines(self) -> asyncio.Queue[str | None]:
        """Lines of input, read by a thread, since a blocking read can't be timed out."""
        lines: asyncio.Queue[str | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()

        def read() -> None:
            # Unbuffered, or the interpreter would wait for this thread's lock when it exits.
            with open(0, "rb", buffering=0, closefd=False) as stdin, suppress(RuntimeError):
                for line in stdin:
                    loop.call_soon_threadsafe(lines.put_nowait, line.decode(errors="replace"))
                    if not self._live:
                        self._wanted.acquire()  # so that an endless pipe isn't read into memory
                loop.call_soon_threadsafe(lines.put_nowait, None)

        threading.Thread(target=read, daemon=True).start()
        return lines

    @property
    def _texts(self) -> Texts:
        return load_texts(self.texts.lang, TEXTS, Path(__file__))
