"""SDK models. Each concern is a small one that wraps another; `provider.py` stacks them."""

from wolfagents.models.base import ModelWrapper, Request
from wolfagents.models.context import CallContext
from wolfagents.models.faults import FaultyModel
from wolfagents.models.offline import POLICIES, OfflineModel
from wolfagents.models.provider import GameModels, RouteProvider

__all__ = [
    "POLICIES",
    "CallContext",
    "FaultyModel",
    "GameModels",
    "ModelWrapper",
    "OfflineModel",
    "Request",
    "RouteProvider",
]
