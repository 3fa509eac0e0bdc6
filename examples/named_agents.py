"""Two prompts for one model, at one table.

With no argument the offline model plays, which reads no prompt. For an LLM:
    python named_agents.py deepseek/deepseek-flash
"""

import sys

import wolfagents

result = wolfagents.play(
    model=sys.argv[1] if sys.argv[1:] else "offline",
    agents={
        "bold": {"strategy": "Claim a role early, and lead the vote.", "temperature": 1.0},
        "quiet": {"strategy": "Say little, and vote with the best argument.", "temperature": 0.2},
    },
    roles={"werewolf": {"model": "bold"}, "seer": {"model": "quiet"}},
)
print(result.winner)
