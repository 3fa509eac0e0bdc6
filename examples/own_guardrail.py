"""A guardrail of your own. Its reason goes back to the model, which tries again."""

import wolfagents
from wolfagents import Move, View


def no_claims_on_day_one(view: View, move: Move) -> str | None:
    voted = any(event.type == "votes" for event in view.events)
    if move.arguments.get("claim") and not voted:
        return "At this table nobody claims a role before the first vote."
    return None


if __name__ == "__main__":
    result = wolfagents.play(seed=1, guardrails=[no_claims_on_day_one])
    print(*(event.text for event in result.events if event.type == "intervention"), sep="\n")
    print(result.winner)
