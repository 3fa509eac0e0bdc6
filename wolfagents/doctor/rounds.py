"""Examines each model that a configuration seats."""

from collections.abc import AsyncIterator

from wolfagents.doctor.findings import Diagnosis, diagnose
from wolfagents.doctor.visit import visit
from wolfagents.match.seating import set_up
from wolfagents.servers import Servers
from wolfagents.settings import Config, resolve_route


async def checkup(config: Config) -> AsyncIterator[Diagnosis]:
    setup = set_up(config)  # an unknown model or a missing key is refused here
    routes = {
        (r.model, r.base_url, r.api_key_env): r for r in setup.routes or [resolve_route(config)]
    }
    async with Servers() as servers:
        for route in routes.values():
            yield diagnose(await visit(config, route, servers), len(setup.seats), config.lang)
