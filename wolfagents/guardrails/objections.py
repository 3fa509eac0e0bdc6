"""What a player is told when a move can't stand."""

from pathlib import Path

from wolfagents.engine import Texts
from wolfagents.engine.decisions import Objection

TEXTS = Path(__file__).with_name("texts")


def reason(texts: Texts, objection: Objection) -> str:
    if objection.mode == "custom":
        return str(objection.data["reason"])
    if objection.mode == "leak" and f"objections.{objection.cause}" not in texts:
        return texts("objections.leak", kind=objection.cause)
    return texts(f"objections.{objection.cause}", **objection.data)
