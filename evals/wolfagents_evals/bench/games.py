"""Whole games against the endpoint: one at a time, many at once, and very many."""

import sys
import time

from wolfagents.tournament import add, draw_up, report, run
from wolfagents_evals.bench import traffic
from wolfagents_evals.bench.rig import Rig
from wolfagents_evals.bench.row import Row


async def prompts(rig: Rig) -> list[Row]:
    """With no delay, so that many games fit: reuse varies a lot with a game's length."""
    games = rig.sizes.prompt_games
    decisions = fallbacks = calls = shared = across = characters = 0
    cached: set[int] = set()
    rig.drain()
    for seed in range(1, games + 1):
        summary = await rig.play(0, seed)
        seen = rig.drain()
        reused, sent = traffic.reuse([call.prompt for call in seen], set())
        across += traffic.reuse([call.prompt for call in seen], cached)[0]
        decisions, fallbacks = decisions + summary.decisions, fallbacks + summary.fallbacks
        calls, shared, characters = calls + len(seen), shared + reused, characters + sent
    counts = {"games": games, "decisions": decisions, "calls": calls, "fallbacks": fallbacks}
    return [
        Row("calls", round(calls / decisions, 2), "at most", 1, counts),
        Row("fresh", (characters - shared) / decisions, "at most", 2500),
        Row("prefix", shared / characters, "at least", 0.7, {"across": across / characters}),
    ]


async def one_at_a_time(rig: Rig) -> list[Row]:
    games, delay = rig.sizes.games, rig.sizes.delay
    await rig.warm_up()
    began = time.perf_counter()
    decisions = sum([(await rig.play(delay, seed)).decisions for seed in range(1, games + 1)])
    seconds, waits = time.perf_counter() - began, traffic.waits(rig.drain())
    details = {"games": games, "decisions": decisions, "waits": waits}
    return [
        Row("waits", waits / decisions, "at most", 0.66, details),
        Row(
            "wall", seconds / (waits * delay), "at most", 1.06, {"seconds": seconds, "delay": delay}
        ),
    ]


async def at_once(rig: Rig) -> list[Row]:
    games, delay = rig.sizes.parallel_games, rig.sizes.parallel_delay
    await rig.warm_up()
    schedule = draw_up(rig.config(delay, seed=1), [], games)
    schedule.concurrency = games
    began = time.perf_counter()
    await run.play(rig.store, add(rig.store, schedule), schedule)
    seconds, calls = time.perf_counter() - began, len(rig.drain())
    details = {"games": games, "delay": delay, "calls": calls, "seconds": seconds}
    return [Row("parallel", calls * delay / seconds, "at least", 15, details)]


async def memory(rig: Rig) -> list[Row]:
    """This process's peak, after a short tournament with its report, and once that has grown."""
    if sys.platform == "win32":  # it has no getrusage
        return [Row("memory", None, "at most", 500)]
    import resource

    few, many = rig.sizes.memory_games
    schedule = draw_up(rig.config(0, seed=1), ["first", "second"], few)
    tournament_id, peaks = add(rig.store, schedule), []
    for games in (few, many):
        schedule.games = games
        await run.play(rig.store, tournament_id, schedule)
        report(rig.store, tournament_id)
        unit = 1 if sys.platform == "darwin" else 1024
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)
    details = {"few": few, "many": many, "before": peaks[0]}
    return [
        Row("memory", peaks[1], "at most", 500, details),
        Row("growth", peaks[1] / peaks[0], "at most", 1.1, details),
    ]
