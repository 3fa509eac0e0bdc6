"""Plays a tournament's remaining games. Killed at any point, it can be run again."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from wolfagents.engine import Event
from wolfagents.errors import EndpointError, RecordError
from wolfagents.match.runner import Match
from wolfagents.match.seating import create, new_id, set_up
from wolfagents.models import Servers
from wolfagents.settings import BUILT_IN, Config
from wolfagents.store import Store
from wolfagents.tournament import stored, tally
from wolfagents.tournament.budget import Budget, BudgetSpent
from wolfagents.tournament.schedule import Schedule, checked
from wolfagents.tournament.stored import Slot

_ENOUGH_TO_TELL = 12  # decisions, before a model whose moves are mostly random stops the run


async def play(
    store: Store,
    tournament_id: str,
    schedule: Schedule,
    on_game: Callable[[], object] = lambda: None,
) -> None:
    """Play until every game has ended or the budget is spent. `schedule` becomes the stored one."""
    with store.playing(tournament_id):
        schedule = checked(schedule)
        stored.reschedule(store, tournament_id, schedule)
        async with Servers() as servers:
            run = _Run(store, tournament_id, schedule, servers)
            try:
                async with asyncio.TaskGroup() as group:
                    for _ in range(schedule.concurrency):
                        group.create_task(run.work(on_game))
            except ExceptionGroup as stopped:
                raise stopped.exceptions[0] from stopped.exceptions[0].__cause__


class _Run:
    def __init__(
        self, store: Store, tournament_id: str, schedule: Schedule, servers: Servers
    ) -> None:
        self._store, self._id, self._schedule, self._servers = (
            store,
            tournament_id,
            schedule,
            servers,
        )
        self._conduct: dict[str, Counter[str]] = {}  # by model, in this run
        begun = stored.slots(store, tournament_id)
        done = {slot.number for slot in begun if slot.result}
        self._waiting = (number for number in range(schedule.games) if number not in done)
        self._unfinished = {slot.number: slot.game_id for slot in begun if not slot.result}
        self._budget = Budget(store, schedule.token_budget, begun)

    async def work(self, on_game: Callable[[], object]) -> None:
        """Play one game after another, from the queue that all workers share."""
        with suppress(BudgetSpent):
            for number in self._waiting:
                if self._budget.used_up and number not in self._unfinished:
                    return
                await self._play(number)
                on_game()

    async def _play(self, number: int) -> None:
        store, settings = self._store, self._schedule.settings(self._schedule.fixture(number))
        game_id = self._unfinished.get(number)
        if game_id is None or not self._take_up(game_id, settings):
            # The slot comes first, so that a kill between the two leaves no game without one.
            game_id = new_id()
            stored.put_slot(store, self._id, Slot(number, game_id, None))
            create(store, settings, game_id)

        async def within_budget(news: list[Event]) -> None:
            self._budget.check(game_id)

        # A random move made for want of an answer would count in the ranking.
        await Match(store, game_id, self._servers, ranked=True).run(pace=within_budget)
        self._budget.close(game_id)
        stored.put_slot(store, self._id, Slot(number, game_id, tally.result(store, game_id)))
        self._stop_if_unfit(game_id)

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
                    "those games aren't rated. `wolfagents doctor` says which setting to change."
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
