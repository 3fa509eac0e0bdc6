"""Plays a record's moves on the real engine, and finds where the two first part."""

from collections.abc import Iterable

from wolfagents.engine import Ask, Decision, Event, Move, Table, seat_order
from wolfagents_evals.rules.cases import Day, Night, RecordedGame

# Where the record keeps the target of each tool. Wolves all propose the victim that was killed.
_KEYS = {
    "negotiate": "kill",
    "kill": "kill",
    "check_identity": "check",
    "protect": "protect",
    "shoot": "shot",
}
_RESULTS = {"deaths", "exiled"}


class _Differs(Exception):
    pass


def first_difference(game: RecordedGame) -> str | None:
    table, where = game.table(), "the start"
    try:
        for number, round in enumerate(game.rounds, start=1):
            where = f"night {number}"
            dawn = _play(table, round.night, where)
            died = [seat for event in dawn if event.type == "dawn" for seat in event.data["out"]]
            _compare("deaths", _seats(round.night.deaths), _seats(died))
            where = f"day {number}"
            if round.day:
                day = _play(table, round.day, where)
                exiled = [event.data["seat"] for event in day if event.type == "exiled"]
                _compare("exiled", round.day.exiled or "nobody", _seats(exiled))
            elif table.asks:
                raise _Differs("the record has no day, but the engine's game goes on")
        if table.ending is None:
            raise _Differs(f"the record ends, but the engine goes on to {_stage(table)}")
        where = "the end"
        _compare("winner", game.winner, table.ending.winner)
    except _Differs as difference:
        return f"{where}: {difference}"
    return None


def _play(table: Table, part: Night | Day, stage: str) -> list[Event]:
    """Answer the asks of one night or day. Every recorded move must have been asked for."""
    if table.ending:
        raise _Differs(f"the record goes on, but the engine has ended ({table.ending.winner})")
    moves, start = _Moves(part), len(table.events)
    while table.asks and _stage(table) == stage:
        table.apply({ask.seat: Decision(ask.seat, moves.answer(ask)) for ask in table.asks})
    for key, target in moves.unused.items():
        raise _Differs(f"the record has {key} = {target}, a move that the engine never allows")
    return table.events[start:]


def _stage(table: Table) -> str:
    phase = next(event.data for event in reversed(table.events) if event.type == "phase")
    shot_at_dawn = phase["name"] == "day" and "shoot" in table.asks[0].tools
    return f"{'night' if phase['night'] or shot_at_dawn else 'day'} {phase['round']}"


class _Moves:
    """One night's or day's moves by key, such as "heal" or "votes.P3". A pass has no key."""

    def __init__(self, part: Night | Day) -> None:
        self._recorded: dict[str, str] = {}
        for key, value in part.model_dump(exclude=_RESULTS).items():
            by_seat = value.items() if isinstance(value, dict) else [("", value)]
            self._recorded |= {f"{key}.{seat}".rstrip("."): v for seat, v in by_seat if v}
        self.unused = dict(self._recorded)

    def answer(self, ask: Ask) -> Move:
        move = self._move(ask)
        if not ask.allows(move):
            made = " ".join(value or "nobody" for value in move.args.values())
            raise _Differs(f"{ask.seat}'s move '{move.tool} {made}' isn't legal")
        return move

    def _move(self, ask: Ask) -> Move:
        tool = ask.options[0].tool.name
        if tool == "speak":
            # A day that has votes can only have been cut short in the runoff.
            voting_to_come = any(key.startswith("votes.") for key in self.unused)
            cuts = self.unused.get("self_destruct") == ask.seat and "self_destruct" in ask.tools
            if cuts and not voting_to_come:
                self._take("self_destruct")
                return Move("self_destruct", {})
            return Move(tool, {"text": ""})
        if tool == "use_potion":
            potion = next((name for name in ("heal", "poison") if name in self.unused), "none")
            return Move(tool, {"potion": potion, "target": self._take(potion)})
        if tool == "vote":
            poll = "runoff" if ask.prompt == "runoff_vote" else "votes"
            return Move(tool, {"target": self._take(f"{poll}.{ask.seat}")})
        return Move(tool, {"target": self._take(_KEYS.get(tool, tool))})

    def _take(self, key: str) -> str | None:
        self.unused.pop(key, None)
        return self._recorded.get(key)


def _compare(what: str, recorded: str, played: str) -> None:
    if recorded != played:
        raise _Differs(f"{what}: the record has {recorded}, the engine {played}")


def _seats(seats: Iterable[str]) -> str:
    return ", ".join(sorted(seats, key=seat_order)) or "nobody"
