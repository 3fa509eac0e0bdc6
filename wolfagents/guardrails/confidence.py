"""Has a seat just lost its footing?"""

from wolfagents.engine.asks import Ask
from wolfagents.engine.decisions import LOW_CONFIDENCE, Objection
from wolfagents.engine.events import View


def confidence_drop(view: View, ask: Ask, confidence: float) -> Objection | None:
    """Only a fall counts, and only from the last move of the same kind. A seat that stays unsure
    costs no more calls, and neither does one that is out of the game, whose fall has a cause."""
    stated = (turn.calls[-1].args.get("confidence") for turn in view.turns if _alike(turn.ask, ask))
    before = [each for each in stated if each is not None]
    if before and before[-1] >= LOW_CONFIDENCE > confidence and not view.cards[view.seat].out:
        return Objection("low_confidence", "confidence_drop", {"confidence": confidence})
    return None


def _alike(one: Ask, other: Ask) -> bool:
    """Speeches and votes rest on one reading of the table, which is why they invite beliefs."""
    return one.tool == other.tool or (one.beliefs and other.beliefs)
