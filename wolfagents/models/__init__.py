"""SDK models. Each concern is a small one that wraps another; `provider.py` stacks them."""

from wolfagents.models.base import ModelWrapper, Request
from wolfagents.models.context import CallContext, CallFailed, Deadline
from wolfagents.models.drafts import Draft, OnDraft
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
    "OnDraft",
    "Request",
    "RouteProvider",
    "Servers",
]
