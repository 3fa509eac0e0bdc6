"""Games of the built-in models on the rules alone: no SDK, guardrails or record."""

from collections.abc import Iterator

from wolfagents.engine import Decision, Plan, Table, View
from wolfagents.models import POLICIES


def plans(
    table: Table, hidden: str = "offline", others: str = "offline"
) -> Iterator[tuple[View, Plan]]:
    """Play to the end, with one model on each side. Gives each plan and the view behind it."""
    game = table.game
    while table.asks:
        made = {}
        for ask in table.asks:
            seat, rng = ask.seat, table.chance(ask.seat, "model")
            if ask.forced:
                made[seat] = Decision(seat, ask.random_move(rng), "forced")
                continue
            player = hidden if game.side(table.roles[seat]) == game.hidden_side else others
            view = table.view(seat)
            plan = POLICIES[player](game, view, ask, rng)
            notes = plan.reasoning, plan.confidence, plan.beliefs
            made[seat] = Decision(seat, plan.move, "model", *notes, agenda=plan.agenda)
            yield view, plan
        table.apply(made)
