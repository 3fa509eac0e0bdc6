"""SDK models. Each concern is a small one that wraps another; `provider.py` stacks them."""

from wolfagents.models.base import CallFailed, ModelWrapper, Request
from wolfagents.models.context import CallContext, Deadline, current, using
from wolfagents.models.drafts import Draft
from wolfagents.models.faults import FaultyModel
from wolfagents.models.offline import POLICIES, OfflineModel
from wolfagents.models.outages import DOWN_AFTER
from wolfagents.models.provider import GameModels, RouteProvider
from wolfagents.models.servers import Servers

__all__ = [
    "DOWN_AFTER",
    "POLICIES",
    "CallContext",
    "CallFailed",
    "Deadline",
    "Draft",
    "FaultyModel",
    "GameModels",
    "ModelWrapper",
    "OfflineModel",
    "Request",
    "RouteProvider",
    "Servers",
    "current",
    "using",
]
