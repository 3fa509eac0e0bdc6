"""Plays a tournament's remaining games. Killed at any point, it can be run again."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress

from wolfagents.engine.events import Event
from wolfagents.errors import RecordError, WolfagentsError
from wolfagents.match.lineup import pool_for
from wolfagents.match.runner import Match
from wolfagents.match.seating import create, new_id, reseat
from wolfagents.models.pool import Pool
from wolfagents.settings import Config
from wolfagents.store.record import Store
from wolfagents.tournament import stored, tally
from wolfagents.tournament.budget import Budget, BudgetSpent
from wolfagents.tournament.schedule import Schedule
from wolfagents.tournament.stored import Slot


async def play(
    store: Store,
    tournament_id: str,
    schedule: Schedule,
    on_game: Callable[[], object] = lambda: None,
) -> None:
    """Play until every game has ended or the budget is spent. `schedule` becomes the stored one."""
    with ExitStack() as stack:
        try:
            stack.enter_context(store.playing(tournament_id))
        except RecordError:
            raise RecordError(
                f"Tournament {tournament_id} is being played. Stop it there first."
            ) from None
        stored.reschedule(store, tournament_id, schedule)
        async with pool_for(schedule.config) as pool:
            run = _Run(store, tournament_id, schedule, pool)
            try:
                async with asyncio.TaskGroup() as group:
                    for _ in range(schedule.concurrency):
                        group.create_task(run.work(on_game))
            except* WolfagentsError as stopped:
                raise stopped.exceptions[0] from None


class _Run:
    def __init__(self, store: Store, tournament_id: str, schedule: Schedule, pool: Pool) -> None:
        self._store, self._id, self._schedule, self._pool = store, tournament_id, schedule, pool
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
        await Match(store, game_id, self._pool, waits_out_outages=True).run(pace=within_budget)
        self._budget.close(game_id)
        stored.put_slot(store, self._id, Slot(number, game_id, tally.result(store, game_id)))

    def _take_up(self, game_id: str, settings: Config) -> bool:
        """Make an unfinished game ready to go on, under the schedule's present URL and timeout.
        False if it was never stored, or `wolfagents resume` has given it to other models."""
        try:
            game = self._store.game(game_id)
        except RecordError:
            return False
        seated = {seat: held.route and held.route.model for seat, held in game.setup.seats.items()}
        if any(settings.seats[seat].model != model for seat, model in seated.items()):
            return False
        if game.winner is None:
            url = next((r.base_url for r in settings.seats.values() if r.base_url), None)
            reseat(self._store, game, None, url, settings.timeout)
        return True
