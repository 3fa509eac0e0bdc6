"""The HTTP servers behind models and voices: connections, waits, error replies and outages."""

from wolfagents.servers.bodies import loads, without_key
from wolfagents.servers.deadline import Deadline
from wolfagents.servers.drafts import Draft, OnDraft
from wolfagents.servers.failure import CallFailed
from wolfagents.servers.outages import DOWN_AFTER
from wolfagents.servers.pool import Server, Servers
from wolfagents.servers.refusals import refusal

__all__ = [
    "DOWN_AFTER",
    "CallFailed",
    "Deadline",
    "Draft",
    "OnDraft",
    "Server",
    "Servers",
    "loads",
    "refusal",
    "without_key",
]
