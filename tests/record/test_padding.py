"""With people seated, what they can time doesn't depend on a secret. The clock is virtual."""

import asyncio

from wolfagents.engine import Decision, Move
from wolfagents.match.runner import Match
from wolfagents.match.seating import create
from wolfagents.servers import Servers
from wolfagents.settings import Config
from wolfagents.testing.sandbox import on_virtual_clock

BOARD = "werewolf=2,witch=1,hunter=1,villager=3"


def timeline(record, victim="villager", wolves_agree=True, speech_calls=1):
    """When the witch, a person, is shown each kind of event. A model's call takes a second."""
    config = Config.load(seed=1, board=BOARD, humans="witch", options={"round_limit": 1})
    match = Match(record, create(record, config), Servers())
    roles = {seat: held.role for seat, held in match.setup.seats.items()}
    prey = next(seat for seat, role in roles.items() if role == victim)
    wolves = [seat for seat, role in roles.items() if role == "werewolf"]

    class Scripted:
        async def decide(self, view, ask, chance):
            move, calls = ask.fallback(chance("")), speech_calls if ask.public else 1
            if move.tool == "negotiate":
                stubborn = not wolves_agree and view.seat == wolves[0] and ask.prompt == "negotiate"
                move = Move(move.tool, {"target": witch if stubborn else prey, "text": ""})
            if view.seat == witch:
                return Decision(witch, move, "human")
            await asyncio.sleep(calls)
            return Decision(view.seat, move, "fallback", model_calls=calls)

    (witch,), times = match.setup.people, {}
    match.players.update(dict.fromkeys(roles, Scripted()))

    def shown(row):
        if row.event.seen_by(witch):
            times.setdefault(row.event.type, round(asyncio.get_running_loop().time(), 3))

    on_virtual_clock(match.run(shown))
    return times


def test_a_hunter_who_holds_fire_takes_no_longer_than_a_villager(record):
    hunter, villager = (timeline(record, victim=role) for role in ("hunter", "villager"))
    assert hunter["last_words"] - hunter["dawn"] == villager["last_words"] - villager["dawn"] == 3


def test_the_witch_cannot_time_the_wolves(record):
    agreed, argued = (timeline(record, wolves_agree=agree) for agree in (True, False))
    assert agreed["victim_shown"] == argued["victim_shown"] == 3


def test_a_rejected_speech_takes_no_longer_than_another(record):
    assert timeline(record, speech_calls=1) == timeline(record, speech_calls=2)
