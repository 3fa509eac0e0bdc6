"""What a role can do. The night and the day call these hooks, and never ask which role it is."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from wolfagents.engine.asks import Ask, Move, Option, Script, ask
from wolfagents.engine.events import Seat, View
from wolfagents.engine.game import Plan
from wolfagents.games.werewolf.offline import talk
from wolfagents.games.werewolf.offline.mind import Clue, Mind
from wolfagents.games.werewolf.options import WerewolfOptions
from wolfagents.games.werewolf.village import VILLAGE, Night, Village
from wolfagents_tools.base import Action

ROLES: dict[str, type["Role"]] = {}

DUSK, MIDNIGHT, LATE = 10, 20, 30  # hours of the night


def wolf_roles() -> set[str]:
    return {name for name, role in ROLES.items() if role.wolf}


class Role:
    """One seat's card. Defining a subclass registers it, with the texts beside its file."""

    name: ClassVar[str]
    file: ClassVar[Path]
    temperature: ClassVar[float] = 0.7
    powers: ClassVar[Sequence[type[Action]]] = ()
    wolf: ClassVar[bool] = False  # what the seer sees
    plain: ClassVar[bool] = False  # a plain villager, as opposed to a special role
    hour: ClassVar[int | None] = None  # when it wakes, if it does
    side = VILLAGE
    may_vote = True

    def __init_subclass__(cls) -> None:
        cls.file = Path(inspect.getfile(cls))
        ROLES[cls.name] = cls

    def __init__(self, seat: Seat, village: Village) -> None:
        self.seat = seat
        self.village = village

    @classmethod
    def tools(cls, options: WerewolfOptions) -> Sequence[type[Action]]:
        return cls.powers

    def ask(self, prompt: str, *options: Option, **data: Any) -> Script[Move]:
        return ask(Ask(self.seat, prompt, options, data))

    def answer(self, type: str, /, **data: Any) -> None:
        """Tell this seat alone what came of its move."""
        self.village.tell((self.seat,), type, answers=self.seat, **data)

    # The rules.

    def begin(self) -> None:
        """Before the first night."""

    def act(self, night: Night) -> Script[None]:
        """At this role's hour, each night that it lives."""
        yield from ()

    def on_death(self, cause: str) -> Script[None]:
        yield from ()

    def takes_along(self, deaths: dict[Seat, str]) -> dict[Seat, str]:
        """Further deaths that these bring about, by cause. Asked of dead roles too."""
        return {}

    def escapes_exile(self) -> bool:
        return False

    def in_place_of_speaking(self) -> Sequence[Option]:
        """Moves that end the day. One that is made goes to `interrupt`."""
        return ()

    def interrupt(self, move: Move) -> Script[None]:
        yield from ()

    # Offline play. These are class methods so that they can see nothing but the seat's view.

    @classmethod
    def knows(cls, view: View) -> list[Clue]:
        """What this role has learned in private."""
        return []

    @classmethod
    def plan(cls, mind: Mind, ask: Ask) -> Plan:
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
        raise NotImplementedError(f"{cls.name} has a power, so it needs a plan_power")
