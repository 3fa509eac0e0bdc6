"""A limit on a tournament's tokens, over all its runs."""

from collections.abc import Iterable

from wolfagents.errors import ConfigError, WolfagentsError
from wolfagents.store.record import Store
from wolfagents.tournament.stored import Slot
from wolfagents.tournament.tally import Tally, call_counts


class BudgetSpent(WolfagentsError):
    """Stops a game between two batches of asks, where it can be resumed with nothing lost."""


class Budget:
    def __init__(self, store: Store, limit: int | None, slots: Iterable[Slot]) -> None:
        self.spent = 0
        self._store, self._limit = store, limit
        self._read: dict[str, int] = {}  # for each open game, the last span revision counted
        for slot in slots:
            if slot.result:
                self.spent += sum(map(_tokens, slot.result.tallies.values()))
            else:
                self._count(slot.game_id)

    @property
    def used_up(self) -> bool:
        return self._limit is not None and self.spent >= self._limit

    def check(self, game_id: str) -> None:
        """Before each batch of asks."""
        if self._limit is not None and (silent := self._count(game_id)):
            raise ConfigError(
                f"{silent} reports no token usage, so a budget can't be kept. "
                "To lift it, add --token-budget 0."
            )
        if self.used_up:
            raise BudgetSpent(f"The tournament's budget of {self._limit:,} tokens is spent.")

    def close(self, game_id: str) -> None:
        if self._limit is not None:
            self._count(game_id)
        self._read.pop(game_id, None)

    def _count(self, game_id: str) -> str | None:
        """Add a game's new calls. Returns a model that replied without saying what it used."""
        silent = None
        for span in self._store.spans(game_id, after=self._read.get(game_id, 0)):
            self._read[game_id] = span.revision
            if span.attributes.get("gen_ai.operation.name") == "chat":
                counts = dict(call_counts(span))
                self.spent += _tokens(counts)
                if "replies" in counts and "unmetered" in counts:
                    silent = span.attributes["gen_ai.request.model"]
        return silent


def _tokens(tally: Tally) -> int:
    return int(tally.get("input_tokens", 0) + tally.get("output_tokens", 0))
