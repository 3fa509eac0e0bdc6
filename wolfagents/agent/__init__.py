"""One seat's SDK agent: its tools, its guardrails, its prompt and its turn."""

from wolfagents.agent.judge import Judge
from wolfagents.agent.schema import described_tools
from wolfagents.agent.seat import AgentPlayer
from wolfagents.agent.turn import Guards

__all__ = ["AgentPlayer", "Guards", "Judge", "described_tools"]
