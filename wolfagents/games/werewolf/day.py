"""One day: dawn, the talk, the vote and its runoff."""

from collections.abc import Sequence

from wolfagents.engine.asks import Ask, Option, Script, ask, most_voted
from wolfagents.engine.events import ALL, Seat
from wolfagents.games.werewolf.floor import DayCutShort, discuss, speech, take_turn
from wolfagents.games.werewolf.sheriff import SHERIFFS_VOTE, elect, hand_on_badge
from wolfagents.games.werewolf.village import Night, Village
from wolfagents_tools.table import Vote


def day(village: Village, last_night: Night) -> Script[None]:
    first = village.moderator.round == 1
    if first and village.options.sheriff:
        yield from elect(village)
    village.moderator.phase("day")
    dead = yield from village.die_at_dawn(last_night.deaths)
    yield from _after_deaths(village, last_words=dead if first else ())
    try:
        order = yield from discuss(village)
        village.moderator.phase("vote")
        leaders = yield from _poll(village, village.alive, village.alive, "vote")
        if len(leaders) > 1:
            leaders = yield from _runoff(village, leaders, order)
    except DayCutShort:
        yield from _after_deaths(village)
        return
    if len(leaders) != 1:
        village.tell(ALL, "no_exile")
    elif not village.players[leaders[0]].escapes_exile():
        yield from village.die_by_day(leaders[0], "exiled")
        yield from _after_deaths(village, last_words=leaders)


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
    weights = {seat: SHERIFFS_VOTE for seat in votes if seat == village.sheriff}
    village.tell(ALL, "votes", votes=votes, weights=weights)
    return most_voted(votes, candidates, weights)


def _runoff(village: Village, tied: list[Seat], order: list[Seat]) -> Script[list[Seat]]:
    moderator = village.moderator
    moderator.intervene("deadlock", "tie", "runoff", ", ".join(tied))
    moderator.phase("runoff")
    village.tell(ALL, "tie", tied=tied)
    everyone = village.options.runoff == "everyone"
    for seat in order:
        if everyone or seat in tied:
            yield from take_turn(village, seat, "runoff_speak")
    voters = [seat for seat in village.alive if everyone or seat not in tied]
    leaders = yield from _poll(village, voters, tied, "runoff_vote")
    if len(leaders) != 1:
        moderator.intervene("deadlock", "runoff_failed", "no_exile", ", ".join(leaders or tied))
    return leaders


def _after_deaths(village: Village, last_words: Sequence[Seat] = ()) -> Script[None]:
    village.check_win()
    yield from hand_on_badge(village)
    for seat in last_words:
        village.tell(ALL, "last_words", seat=seat)
        move = yield from ask(Ask(seat, "last_words", [speech(village, seat)], public=True))
        village.moderator.say(seat, move)
