"""How well a user's model gets through whole games. Nothing is injected."""

import asyncio
from collections import Counter

from wolfagents.engine import MODES, REJECTIONS, Decision
from wolfagents.errors import WolfagentsError
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents.settings import BUILT_IN, Config, resolve_route
from wolfagents.testing.sandbox import scratch_store
from wolfagents_evals.report import THRESHOLDS, CaseResult, Rate, Report, at_least

_LIMITS = THRESHOLDS["model"]


def run(config: Config, games: int | None, seed: int) -> Report:
    seeds = range(seed, seed + (games or _LIMITS["games"]))
    made = asyncio.run(_play(config, seeds))
    own = [decision for decision in made if decision.source == "model"]
    saves = Counter(save.mode for decision in made for save in decision.interventions)
    last_straws = Counter(d.interventions[-1].cause for d in made if d.source == "fallback")
    why = [f"{count} fell back after '{cause}'" for cause, count in last_straws.most_common()]
    first_try = sum(all(s.mode not in REJECTIONS for s in d.interventions) for d in own)
    route = resolve_route(config)
    name = route.label + " (not an LLM)" * (route.model in BUILT_IN)
    return Report(
        "faults",
        f"{name} plays {len(seeds)} game(s) of {config.game}, with nothing "
        "injected. A case is a decision. This measures its use of the tools, not its skill.",
        len(own),
        len(made) - len(own),
        [at_least("own decisions", Rate(len(own), len(made)), _LIMITS["own_decisions"], why)],
        {
            "model": route.label,
            "valid_first_tries": Rate(first_try, len(made)),
            "leaks_blocked": saves["leak"],
            "model_calls": sum(decision.model_calls for decision in made),
            "interventions": {mode: saves[mode] for mode in MODES if saves[mode]},
            "fallback_causes": dict(last_straws),
        },
        cases=[
            CaseResult(
                "own decisions",
                len(own) >= _LIMITS["own_decisions"] * len(made),
                len(own),
                len(made),
            )
        ],
    )


async def _play(config: Config, seeds: range) -> list[Decision]:
    made = []
    async with Servers() as servers:
        for seed in seeds:
            with scratch_store() as store:
                game_id = create(
                    store, config.model_copy(update={"seed": seed, "faults": 0, "humans": []})
                )
                try:
                    await Match(store, game_id, servers).run()
                except WolfagentsError as error:
                    error.game_id = None  # its record is thrown away, so there is no resuming
                    raise
                made += [row.decision for row in store.decisions(game_id) if row.decision.model]
    return made
