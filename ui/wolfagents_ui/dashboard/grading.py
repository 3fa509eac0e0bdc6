"""The eval suites that the page has run. One runs at a time, in `grader.py`."""

import asyncio
import json
import sys
from collections.abc import Callable
from contextlib import suppress

from wolfagents_ui.dashboard import Json, Refusal

_LONGEST_LINE = 2**26  # bytes; a report is one line


class Grading:
    def __init__(self, changed: Callable[[], None]) -> None:
        self.runs: dict[str, Json] = {}  # each suite's latest, with its progress or its outcome
        self._changed = changed
        self._task: asyncio.Task[None] | None = None

    def start(self, request: Json) -> None:
        if self._task and not self._task.done():
            raise Refusal("grading")
        self._task = asyncio.create_task(self._run(request))

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, request: Json) -> None:
        suite, pipe = request["suite"], asyncio.subprocess.PIPE
        self.runs[suite] = {"running": True}
        self._changed()
        grader = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.grader"),
            stdin=pipe,
            stdout=pipe,
            limit=_LONGEST_LINE,
        )
        assert grader.stdin and grader.stdout
        try:
            grader.stdin.write(json.dumps(request).encode())  # by a pipe, since it may hold keys
            grader.stdin.close()
            async for line in grader.stdout:
                self.runs[suite] = {"running": True} | json.loads(line)
                self._changed()
        finally:
            with suppress(ProcessLookupError):
                grader.kill()
            self.runs[suite] = self.runs[suite] | {"running": False}
            self._changed()
            await grader.communicate()
