"""What the endpoint saw of one game: how much text was new, and how many waits it took."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from os.path import commonprefix


@dataclass(frozen=True, slots=True)
class Call:
    arrived: float
    answered: float
    body: str

    @property
    def prompt(self) -> str:
        """Tools, then messages: the order in which a provider caches them."""
        request = json.loads(self.body)
        parts = [request["tools"], request["messages"]]
        return json.dumps(parts, ensure_ascii=False, separators=(",", ":"))


def reuse(prompts: list[str]) -> tuple[int, int]:
    """How many characters an earlier prompt had as a prefix, and how many there are in all."""
    shared = sum(
        max((_common(prompt, earlier) for earlier in prompts[:number]), default=0)
        for number, prompt in enumerate(prompts)
    )
    return shared, sum(map(len, prompts))


def waits(calls: Iterable[Call]) -> int:
    """The longest chain of calls in which each arrived after the one before was answered."""
    count, free = 0, float("-inf")
    for call in sorted(calls, key=lambda call: call.answered):
        if call.arrived >= free:
            count, free = count + 1, call.answered
    return count


def _common(first: str, second: str) -> int:
    return len(commonprefix([first, second]))  # noqa: RUF071 (characters are what is counted)
