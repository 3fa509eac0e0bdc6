"""What a user's own code is handed: copies, so that it can't change the game, with their texts."""

from copy import deepcopy
from dataclasses import replace

from wolfagents.engine.asks import Ask
from wolfagents.engine.events import View
from wolfagents.engine.texts import Texts


def view_for_user(view: View, texts: Texts) -> View:
    view = deepcopy(view)
    return replace(view, events=tuple(replace(e, text=texts.event(e)) for e in view.events))


def ask_for_user(ask: Ask, texts: Texts, rejection: str | None = None) -> Ask:
    return replace(deepcopy(ask), text=texts(f"asks.{ask.prompt}", **ask.data), rejection=rejection)
