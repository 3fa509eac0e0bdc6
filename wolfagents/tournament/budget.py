"""What a tournament has spent over all its runs, against its limits in tokens and in money."""

from collections.abc import Iterable
from contextlib import suppress

from wolfagents.errors import ConfigError, RecordError, WolfagentsError
from wolfagents.settings import BUILT_IN, FUNCTION, Route, destination, judge_route
from wolfagents.store.record import Store
from wolfagents.tournament import figures, tally
from wolfagents.tournament.prices import price
from wolfagents.tournament.stored import Slot, Tournament


class BudgetSpent(WolfagentsError):
    """Stops a game between two batches of asks, where it can be resumed with nothing lost."""


class Budget:
    def __init__(self, store: Store, row: Tournament, slots: Iterable[Slot]) -> None:
        self.tokens, self.cost = 0, 0.0
        self.unpriced = False  # some tokens have no price
        self._store, self._schedule = store, row.schedule
        self._limited = bool(row.schedule.token_budget or row.schedule.cost_budget)
        self._read: dict[str, int] = {}  # for each open game, the last span revision counted
        config = row.schedule.config
        self._routes = [*row.schedule.routes, *filter(None, [judge_route(config)])]
        self._prices = [price(config, route, row.created) for route in self._routes]
        for slot in slots:
            for whose, counts in slot.result.tallies.items() if slot.result else ():
                self._add(slot, whose, counts)
            if not slot.result:
                with suppress(RecordError):  # it was killed before it was stored
                    self._count(slot)

    @property
    def used_up(self) -> bool:
        limits = (self.tokens, self._schedule.token_budget), (self.cost, self._schedule.cost_budget)
        return any(limit and spent >= limit for spent, limit in limits)

    def check_prices(self) -> None:
        for route, known in zip(self._routes, self._prices, strict=True):
            if self._schedule.cost_budget and not known and self._is_billed(route):
                raise ConfigError(
                    f"{route.label} has no price, so a budget in money can't be kept. Put one "
                    "under [prices] in the config file, or add --cost-budget 0."
                )

    def check(self, slot: Slot) -> None:
        """Before each batch of asks."""
        if self._limited and (silent := self._count(slot)):
            flag = "--token-budget" if self._schedule.token_budget else "--cost-budget"
            raise ConfigError(
                f"{silent} reports no token usage, so a budget can't be kept. "
                f"To lift it, add {flag} 0."
            )
        if self.used_up:
            raise BudgetSpent("The tournament's budget is spent.")

    def close(self, slot: Slot) -> None:
        if self._limited:
            self._count(slot)
        self._read.pop(slot.game_id, None)

    def _count(self, slot: Slot) -> str | None:
        """Add a game's new calls. Returns a model that replied without saying what it used."""
        silent, setup = None, self._store.game(slot.game_id).setup
        spans = self._store.spans(slot.game_id, after=self._read.get(slot.game_id, 0))
        if spans:
            self._read[slot.game_id] = spans[-1].revision
        for whose, span in tally.calls(setup, spans):
            counts = dict(tally.call_counts(span))
            self._add(slot, whose, counts)
            if "replies" in counts and "unmetered" in counts:
                silent = span.attributes["gen_ai.request.model"]
        return silent

    def _add(self, slot: Slot, whose: str, counts: tally.Tally) -> None:
        if tokens := int(counts.get("input_tokens", 0) + counts.get("output_tokens", 0)):
            fixture = self._schedule.fixture(slot.number)
            known = self._prices[{"hidden": fixture.hidden, "open": fixture.open}.get(whose, -1)]
            self.tokens += tokens
            self.cost += figures.cost(figures.total([counts]), known) if known else 0
            self.unpriced |= not known

    def _is_billed(self, route: Route) -> bool:
        return destination(self._schedule.config, route).provider_name not in (*BUILT_IN, FUNCTION)
