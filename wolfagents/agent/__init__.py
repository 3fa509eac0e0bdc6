"""One seat's SDK agent: its tools, its guardrails, its prompt and its turn."""

from wolfagents.agent.attempt import Guards
from wolfagents.agent.judge import Judge
from wolfagents.agent.schema import tool_description, tool_schema
from wolfagents.agent.seat import AgentPlayer

__all__ = ["AgentPlayer", "Guards", "Judge", "tool_description", "tool_schema"]
