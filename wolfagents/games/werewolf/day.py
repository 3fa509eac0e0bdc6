"""One day: dawn, the talk, the vote and its runoff."""

from collections.abc import Sequence

from wolfagents.engine.asks import Ask, Option, Script, ask, most_voted
from wolfagents.engine.events import ALL, Seat
from wolfagents.games.werewolf.village import Night, Village
from wolfagents_tools.table import SpeakAndClaim, Vote


class _DayCutShort(Exception):
    """A player used a power in place of speaking."""


def day(village: Village, last_night: Night) -> Script[None]:
    village.moderator.phase("day")
    dead = yield from village.die_at_dawn(last_night.deaths)
    village.check_win()
    if village.moderator.round == 1:
        for seat in dead:
            yield from _last_words(village, seat)
    try:
        yield from _talk(village, village.alive, "speak")
        village.moderator.phase("vote")
        leaders = yield from _poll(village, village.alive, village.alive, "vote")
        if len(leaders) > 1:
            leaders = yield from _runoff(village, leaders)
    except _DayCutShort:
        village.check_win()
        return
    if len(leaders) == 1:
        yield from _exile(village, leaders[0])
    else:
        village.tell(ALL, "no_exile")


def _talk(village: Village, speakers: Sequence[Seat], prompt: str) -> Script[None]:
    for seat in speakers:
        player = village.players[seat]
        options = [_speech(village, seat), *player.in_place_of_speaking()]
        move = yield from ask(Ask(seat, prompt, options, beliefs=True, public=True))
        if move.tool != SpeakAndClaim.name:
            yield from player.interrupt(move)
            raise _DayCutShort
        village.moderator.say(seat, move)


def _poll(
    village: Village, voters: Sequence[Seat], candidates: Sequence[Seat], prompt: str
) -> Script[list[Seat]]:
    """A secret vote. Returns those with the most votes."""
    asks = []
    for seat in voters:
        if village.players[seat].may_vote:
            targets = [c for c in candidates if c != seat or village.options.self_vote]
            option = Option(Vote, {"target": [*targets, None]})
            asks.append(Ask(seat, prompt, [option], beliefs=True))
    if not asks:
        return []
    moves = yield asks
    votes = {seat: move.target for seat, move in moves.items()}
    village.tell(ALL, "votes", votes=votes)
    return most_voted(votes, candidates)


def _runoff(village: Village, tied: list[Seat]) -> Script[list[Seat]]:
    moderator = village.moderator
    moderator.intervene("deadlock", "tie", "runoff", ", ".join(tied))
    moderator.phase("runoff")
    village.tell(ALL, "tie", tied=tied)
    everyone = village.options.runoff == "everyone"
    yield from _talk(village, village.alive if everyone else tied, "runoff_speak")
    voters = [seat for seat in village.alive if everyone or seat not in tied]
    leaders = yield from _poll(village, voters, tied, "runoff_vote")
    if len(leaders) != 1:
        moderator.intervene("deadlock", "runoff_failed", "no_exile", ", ".join(leaders or tied))
    return leaders


def _exile(village: Village, seat: Seat) -> Script[None]:
    if village.players[seat].escapes_exile():
        return
    yield from village.die_by_day(seat, "exiled")
    village.check_win()
    yield from _last_words(village, seat)


def _last_words(village: Village, seat: Seat) -> Script[None]:
    village.tell(ALL, "last_words", seat=seat)
    move = yield from ask(Ask(seat, "last_words", [_speech(village, seat)], public=True))
    village.moderator.say(seat, move)


def _speech(village: Village, seat: Seat) -> Option:
    return Option(
        SpeakAndClaim, extras={"claim": village.role_names, "accusation": village.others(seat)}
    )
