"""Turns a model's name into its stack of models."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from agents import Model, ModelProvider

from wolfagents.models.adapting import Adaptations, AdaptingModel
from wolfagents.models.cut_prompts import CutPromptModel
from wolfagents.models.offline import POLICIES, OfflineModel
from wolfagents.models.outages import Availability
from wolfagents.models.own import own_model
from wolfagents.models.remote import RemoteModel
from wolfagents.models.repairing import RepairingModel
from wolfagents.models.retrying import RetryingModel
from wolfagents.models.servers import Servers
from wolfagents.models.timed import TimedModel
from wolfagents.models.traced import TracedModel
from wolfagents.settings import Config, Route, destination
from wolfagents.telemetry import Tracer

Wrap = Callable[[Model], Model]


@dataclass
class GameModels:
    """What one game's seats share. What a server's refusals teach us ends with the game."""

    config: Config
    servers: Servers
    tracer: Tracer
    adaptations: defaultdict[tuple[str, str], Adaptations] = field(
        default_factory=lambda: defaultdict(Adaptations)
    )


class RouteProvider(ModelProvider):
    """The provider of one seat, or of its judge."""

    def __init__(self, models: GameModels, route: Route, own: Model | None = None) -> None:
        """`own` answers in place of the route's model."""
        self.route, self.timeout = route, route.timeout or models.config.timeout
        self.destination = to = destination(models.config, route)
        self.server = models.servers.at(to)
        self.availability = self.server.models.setdefault(to.model, Availability())
        self.wrap: Wrap = lambda model: model  # round the model that answers, to inject faults
        self._models, self._key = models, to.key()
        self._own = own or (own_model(route.player) if route.player and not route.model else None)
        self._stack: Model | None = None

    def get_model(self, model_name: str | None) -> Model:
        assert model_name == self.route.model, "a route has one model"
        self._stack = self._stack or self._build()
        return self._stack

    def _build(self) -> Model:
        """From the inside out."""
        to = self.destination
        model: Model
        if not to.base_url:
            model = RepairingModel(self.wrap(self._own or OfflineModel(POLICIES[to.model])))
        else:
            learned = self._models.adaptations[to.base_url, to.model]
            model = RepairingModel(self.wrap(RemoteModel(self.server, to, self._key, learned)))
            if to.provider.local:
                model = CutPromptModel(model, self.server, to.model)
            model = AdaptingModel(model, to, learned)
        model = TimedModel(model, self.timeout, self.server)
        model = TracedModel(model, self._models.tracer, to)
        return RetryingModel(model, self.timeout, self.availability)
