"""A bot that goes after whoever was accused last. To rank it, from this folder:

wolfagents tournament --games 20 --config bot.toml --model follower --model random
"""

from typing import Any

import wolfagents
from wolfagents import Ask, View


def follower(view: View, ask: Ask) -> dict[str, Any]:
    if ask.tool == "use_potion":
        return {"potion": "none"}
    accused = [event.data.get("accusation") for event in view.events]
    targets = ask.choices or [seat for seat in view.alive if seat != view.seat]
    target = next((seat for seat in reversed(accused) if seat in targets), targets[0])
    if ask.tool == "speak":
        return {"text": f"I don't trust {target}.", "accusation": target}
    return {"target": target, "text": "This one."}  # a tool ignores what it doesn't take


if __name__ == "__main__":
    print(wolfagents.play(seed=1, seats={"P1": {"player": follower}}).winner)
