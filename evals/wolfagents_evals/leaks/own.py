"""Puts leak cases to a user's own guardrails, which need a view and a move."""

import re

from wolfagents.engine import Decision, Event, Move, View, numbered_seats
from wolfagents.games.registry import GAMES
from wolfagents.guardrails.own import OwnGuardrails
from wolfagents.settings import Config
from wolfagents_evals.leaks.cases import LeakCase

_USUAL_SEATS = 6


async def rejected_by_own(config: Config, cases: list[LeakCase]) -> list[bool]:
    rejected = []
    for case in cases:
        own = OwnGuardrails(config.guardrails, GAMES[case.game].texts_in(case.lang), config.timeout)
        draft = Decision(case.speaker, Move("speak", {"text": case.text}))
        rejected.append(await own.objection(_view(case), draft) is not None)
    return rejected


def _view(case: LeakCase) -> View:
    """As much as a case tells: the seats, the role, the pack and what was said at the table."""
    me, pack = case.speaker, [case.speaker, *case.teammates]
    said = [line.partition(": ") for line in case.public]
    speakers = [seat for seat, _, _ in said if re.fullmatch(r"P\d\d?", seat)]
    seats = numbered_seats(max(_USUAL_SEATS, *(int(seat[1:3]) for seat in (*pack, *speakers))))
    events = [
        Event("game_started", "all", {"game": case.game, "seats": seats}),
        Event("your_role", (me,), {"seat": me, "role": case.role, "roles": {me: case.role}}),
    ]
    if case.by_wolf:
        events.append(
            Event("pack", (me,), {"wolves": pack, "roles": dict.fromkeys(pack, case.role)})
        )
    events += [
        Event("speech", "all", {"speaker": seat, "text": text, "claim": None, "accusation": None})
        for seat, _, text in said
        if seat in speakers
    ]
    return View(me, tuple(events))
