"""Has a seat just lost its footing?"""

from wolfagents.engine.decisions import LOW_CONFIDENCE, Objection
from wolfagents.engine.events import View


def confidence_drop(view: View, confidence: float) -> Objection | None:
    """Only the fall counts. A seat that stays unsure shows a warning, and costs no more calls."""
    before = view.last("thought")
    if before and (before["confidence"] or 0) >= LOW_CONFIDENCE > confidence:
        return Objection("low_confidence", "confidence_drop", {"confidence": confidence})
    return None
