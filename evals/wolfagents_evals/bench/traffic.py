"""What the endpoint saw of one game: how much text was new, and how many waits it took."""

import json
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Call:
    arrived: float
    answered: float
    body: str

    @property
    def prompt(self) -> list[str]:
        """Its messages. The tools go with the first, since a provider caches them before it."""
        request = json.loads(self.body)
        first, *rest = request["messages"]
        parts = [[request["tools"], first], *rest]
        return [json.dumps(part, ensure_ascii=False, separators=(",", ":")) for part in parts]


def reuse(prompts: list[list[str]], cached: set[int]) -> tuple[int, int]:
    """How many characters repeat an earlier prompt's whole leading messages, and how many there
    are in all. `cached` holds what earlier prompts began with, and is added to."""
    shared = 0
    for prompt in prompts:
        for count, message in enumerate(prompt, start=1):
            beginning = hash(tuple(prompt[:count]))
            shared += len(message) * (beginning in cached)
            cached.add(beginning)
    return shared, sum(len(message) for prompt in prompts for message in prompt)


def waits(calls: Iterable[Call]) -> int:
    """The longest chain of calls in which each arrived after the one before was answered."""
    count, free = 0, float("-inf")
    for call in sorted(calls, key=lambda call: call.answered):
        if call.arrived >= free:
            count, free = count + 1, call.answered
    return count
