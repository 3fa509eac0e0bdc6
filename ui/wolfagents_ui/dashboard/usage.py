"""The tokens that a game has used so far, and what they cost."""

from collections import defaultdict

from wolfagents.settings import BUILT_IN, FUNCTION, Price, Route
from wolfagents.store import GameRow, Store
from wolfagents.tournament import call_counts, cost, price
from wolfagents_ui.dashboard import Json


class Meter:
    def __init__(self, store: Store, game_id: str) -> None:
        self._store, self._game_id = store, game_id
        self._revision = 0
        self._totals: defaultdict[str, defaultdict[str, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        self._prices: dict[str, Price | None] = {}

    def read(self, game: GameRow) -> list[Json]:
        """A row for each LLM. Its cost is None if its price or its tokens aren't known."""
        for span in self._store.spans(self._game_id, self._revision):
            self._revision, said = span.revision, span.attributes
            provider = said.get("gen_ai.provider.name")
            if (
                span.end_ns
                and span.name.startswith("chat ")
                and provider not in (*BUILT_IN, FUNCTION)
            ):
                name, own = (
                    said["gen_ai.request.model"],
                    game.setup.config.provider_of(f"{provider}/name") is None,
                )
                model = name if own else f"{provider}/{name}"
                if model not in self._prices:
                    config = game.setup.config
                    listed = None if own else price(config, Route(model=model), game.created)
                    self._prices[model] = config.prices.get(model, listed)
                for kind, count in call_counts(span):
                    self._totals[model][kind] += count
        return [self._row(model) for model in self._totals]

    def _row(self, model: str) -> Json:
        total, known = self._totals[model], self._prices[model]
        counts = ("calls", "unmetered", "input_tokens", "output_tokens")
        return {
            "model": model,
            **{kind: int(total[kind]) for kind in counts},
            "cost": cost(total, known) if known and total["metered"] else None,
        }
