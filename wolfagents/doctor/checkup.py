"""Examines each model that a configuration seats."""

from collections.abc import AsyncIterator

from wolfagents.doctor.findings import Diagnosis, diagnose
from wolfagents.doctor.visit import visit
from wolfagents.match.lineup import pool_for
from wolfagents.match.seating import layered, set_up
from wolfagents.settings import Config


async def checkup(config: Config) -> AsyncIterator[Diagnosis]:
    seats = set_up(config).seats  # an unknown model or a missing key is refused here
    routes = [plan.route for plan in seats.values() if plan.route] or [layered(config)]
    routes += [layered(config, config.judge)] if config.judge else []
    async with pool_for(config) as pool:
        for route in {(route.model, route.base_url): route for route in routes}.values():
            yield diagnose(await visit(config, route, pool), len(seats), config.lang)
