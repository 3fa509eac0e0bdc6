"""Your own SDK agent plays the wolves, with a notebook for each game and seat.

With no argument the offline model plays, which reads no prompt and takes no notes. For an LLM:
    python own_agent.py deepseek/deepseek-flash
"""

import sys
from collections import defaultdict

from agents import Agent, RunContextWrapper, function_tool

import wolfagents
from wolfagents import SeatContext

notebooks: defaultdict[tuple[str, str], list[str]] = defaultdict(list)


@function_tool
def notebook(run: RunContextWrapper[SeatContext], new_note: str = "") -> list[str]:
    """Read your private notebook, after adding a note if you give one."""
    view = run.context.view
    notes = notebooks[view.game_id, view.seat]
    if new_note:
        notes.append(new_note)
    return notes


wolf = Agent(
    name="Grey", instructions="Note each lie that you tell, and keep to it.", tools=[notebook]
)

model = sys.argv[1] if sys.argv[1:] else "offline"
print(wolfagents.play(model=model, roles={"werewolf": {"player": wolf}}).winner)
