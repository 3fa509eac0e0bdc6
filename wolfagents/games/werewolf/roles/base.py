"""A role: the hooks of a `Resident`, with its tools, its texts and its offline play."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from wolfagents.engine.asks import Ask
from wolfagents.engine.events import View
from wolfagents.engine.game import Plan
from wolfagents.engine.registering import register
from wolfagents.games.werewolf.offline import office, talk
from wolfagents.games.werewolf.offline.mind import Clue, Mind
from wolfagents.games.werewolf.options import WerewolfOptions
from wolfagents.games.werewolf.village import Resident
from wolfagents_tools.base import Action

ROLES: dict[str, type["Role"]] = {}

DUSK, MIDNIGHT, LATE = 10, 20, 30  # hours of the night


def wolf_roles() -> set[str]:
    return {name for name, role in ROLES.items() if role.wolf}


class Role(Resident):
    """One seat's card. Defining a subclass registers it, with the texts beside its file."""

    file: ClassVar[Path]
    temperature: ClassVar[float] = 0.7
    powers: ClassVar[Sequence[type[Action]]] = ()
    announces: ClassVar[tuple[str, ...]] = ()  # as on `Game`

    def __init_subclass__(cls) -> None:
        cls.file = Path(inspect.getfile(cls))
        register(ROLES, "role", cls)

    @classmethod
    def tools(cls, options: WerewolfOptions) -> Sequence[type[Action]]:
        return cls.powers

    # Offline play. These are class methods so that they can see nothing but the seat's view.

    @classmethod
    def knows(cls, view: View) -> list[Clue]:
        """What this role has learned in private."""
        return []

    @classmethod
    def plan(cls, mind: Mind, ask: Ask) -> Plan:
        if ask.prompt in office.PLAYS:
            return office.PLAYS[ask.prompt](mind, ask, cls.name == "seer")
        if "speak" in ask.tools:
            return cls.plan_speech(mind, ask)
        if "vote" in ask.tools:
            return talk.vote(mind, ask)
        return cls.plan_power(mind, ask)

    @classmethod
    def plan_speech(cls, mind: Mind, ask: Ask) -> Plan:
        """Show the card when it is needed to survive, and otherwise just argue."""
        claims = mind.cornered(ask) or mind.talk.claims.get(mind.me) == cls.name
        return talk.speech(mind, claim=cls.name if claims else None)

    @classmethod
    def plan_power(cls, mind: Mind, ask: Ask) -> Plan:
        """At random, for a role that has no better idea."""
        return Plan(ask.random_move(mind.rng), "", 0.5)
