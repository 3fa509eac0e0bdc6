"""Plays a tournament's remaining games. Killed at any point, it can be run again."""

from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from wolfagents.engine import Event
from wolfagents.errors import EndpointError, RecordError
from wolfagents.match.runner import Match
from wolfagents.match.seating import create, new_id, set_up
from wolfagents.servers import Servers
from wolfagents.settings import BUILT_IN, Config
from wolfagents.store import Store
from wolfagents.tasks import concurrently
from wolfagents.tournament import stored, tally
from wolfagents.tournament.budget import Budget, BudgetSpent
from wolfagents.tournament.ranking import Ranking
from wolfagents.tournament.schedule import Schedule, checked
from wolfagents.tournament.stored import Slot

_ENOUGH_TO_TELL = 12  # decisions, before a model whose moves are mostly random stops the run


async def play(
    store: Store,
    tournament_id: str,
    schedule: Schedule,
    on_game: Callable[[], object] = lambda: None,
) -> None:
    """Play until every game has ended, the budget is spent or, if that is asked for, the ranking
    is settled. `schedule` becomes the stored one."""
    with store.playing(tournament_id):
        schedule = checked(schedule)
        stored.reschedule(store, tournament_id, schedule)
        async with Servers() as servers:
            await _Run(store, stored.tournament(store, tournament_id), servers).play(on_game)


class _Run:
    def __init__(self, store: Store, row: stored.Tournament, servers: Servers) -> None:
        self._store, self._servers = store, servers
        self._id, self._schedule = row.id, row.schedule
        self._conduct: dict[str, Counter[str]] = {}  # by model, in this run
        self._slots = {slot.number: slot for slot in stored.slots(store, row.id)}
        self._waiting = deque(n for n in range(row.schedule.games) if not self._is_done(n))
        self._budget = Budget(store, row, self._slots.values())
        self._budget.check_prices()
        self._settled = self._is_settled()

    async def play(self, on_game: Callable[[], object]) -> None:
        await concurrently(self._work(on_game) for _ in range(self._schedule.concurrency))
        if self._settled and all(map(self._is_done, self._slots)):
            ended = self._schedule.model_copy(update={"games": max(self._slots) + 1})
            stored.reschedule(self._store, self._id, ended)

    async def _work(self, on_game: Callable[[], object]) -> None:
        """Play one game after another, from the queue that all workers share."""
        with suppress(BudgetSpent):
            while self._waiting and self._is_wanted(self._waiting[0]):
                await self._play(self._waiting.popleft())
                on_game()
                # The games that were still open may unsettle it, and then this worker plays on.
                self._settled = self._is_settled()

    def _is_wanted(self, number: int) -> bool:
        if number in self._slots:
            return True
        begins_a_deal = number % 2 == 0 and number > max(self._slots, default=-1)
        return not self._budget.used_up and not (self._settled and begins_a_deal)

    def _is_done(self, number: int) -> bool:
        return number in self._slots and self._slots[number].result is not None

    def _is_settled(self) -> bool:
        wanted = self._schedule.until_settled
        return wanted and Ranking(self._schedule, self._slots.values()).settled

    async def _play(self, number: int) -> None:
        store, settings = self._store, self._schedule.settings(self._schedule.fixture(number))
        if number not in self._slots or not self._take_up(self._slots[number].game_id, settings):
            # The slot comes first, so that a kill between the two leaves no game without one.
            self._put(Slot(number, new_id(), None))
            create(store, settings, self._slots[number].game_id)
        slot = self._slots[number]

        async def within_budget(news: list[Event]) -> None:
            self._budget.check(slot)

        # A random move made for want of an answer would count in the ranking.
        await Match(store, slot.game_id, self._servers, ranked=True).run(pace=within_budget)
        self._budget.close(slot)
        self._put(replace(slot, result=tally.result(store, slot.game_id)))
        self._stop_if_unfit(slot.game_id)

    def _put(self, slot: Slot) -> None:
        stored.put_slot(self._store, self._id, slot)
        self._slots[slot.number] = slot

    def _stop_if_unfit(self, game_id: str) -> None:
        for row in self._store.decisions(game_id):
            if (made := row.decision).model not in (None, *BUILT_IN):
                cause = made.interventions[-1].cause if made.source == "fallback" else "own"
                self._conduct.setdefault(str(made.model), Counter())[cause] += 1
        for model, counts in self._conduct.items():
            if (total := counts.total()) >= max(_ENOUGH_TO_TELL, 2 * counts["own"] + 1):
                commonest = max(counts.keys() - {"own"}, key=counts.__getitem__)
                cause = self._store.game(game_id).setup.legend.text("causes", commonest)
                raise EndpointError(
                    f"{model} made only {counts['own']} of its {total} moves itself ({cause}), so "
                    f"those games aren't rated. `wolfagents show {game_id}` has what it sent. For "
                    "an LLM, `wolfagents doctor` says which setting to change."
                )

    def _take_up(self, game_id: str, settings: Config) -> bool:
        """Make an unfinished game ready to go on, under the schedule's present routes.
        False if it was never stored, or `wolfagents resume` has given it to other models."""
        try:
            game = self._store.game(game_id)
        except RecordError:
            return False
        seated = {seat: held.route and held.route.label for seat, held in game.setup.seats.items()}
        if any(settings.seats[seat].label != label for seat, label in seated.items()):
            return False
        if game.winner is None:
            fresh = set_up(settings.model_copy(update={"options": game.setup.config.options}))
            with self._store.playing(game_id):
                self._store.update_game(game_id, setup=fresh.model_dump_json())
        return True
