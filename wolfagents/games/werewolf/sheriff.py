"""The sheriff: the election on day 1, and the badge when its holder dies."""

from wolfagents.engine.asks import Ask, Option, Script, ask, most_voted
from wolfagents.engine.events import ALL, Seat
from wolfagents.games.werewolf.floor import speech
from wolfagents.games.werewolf.village import Village
from wolfagents_tools.werewolf import Elect, PassBadge, Stand, StayOut, Withdraw

SHERIFFS_VOTE = 1.5


def elect(village: Village) -> Script[None]:
    """It comes before dawn is announced, so the night's dead take part."""
    village.moderator.phase("election")
    options = [Option(Stand, spends=True), Option(StayOut)]
    moves = yield [Ask(seat, "stand", options) for seat in village.alive]
    candidates = [seat for seat in village.alive if moves[seat].tool == Stand.name]
    voters = [seat for seat in village.alive if seat not in candidates]
    village.tell(ALL, "candidates", candidates=candidates)
    if len(candidates) > 1:
        yield from _speeches(village, candidates, "campaign")
        candidates = yield from _without_withdrawn(village, candidates)
    if len(candidates) > 1:
        candidates = yield from _poll(village, voters, candidates)
    if len(candidates) > 1:
        village.tell(ALL, "tie", tied=candidates)
        yield from _speeches(village, candidates, "campaign_again")
        candidates = yield from _poll(village, voters, candidates)
    if len(candidates) == 1:
        village.sheriff = winner = candidates[0]
        village.tell(ALL, "sheriff_elected", seat=winner, facts={winner: {"badge": "sheriff"}})
    else:
        village.tell(ALL, "no_sheriff")


def hand_on_badge(village: Village) -> Script[None]:
    """If the sheriff has died."""
    holder = village.sheriff
    if holder is None or holder in village.alive:
        return
    heirs = Option(PassBadge, {"target": [*village.alive, None]})
    village.sheriff = heir = (
        yield from ask(Ask(holder, "pass_badge", [heirs], public=True))
    ).target
    facts = {holder: {"badge": "handed_on" if heir else "torn_up"}}
    facts |= {heir: {"badge": "sheriff"}} if heir else {}
    village.tell(ALL, "badge_passed", seat=holder, target=heir, facts=facts)


def _speeches(village: Village, candidates: list[Seat], prompt: str) -> Script[None]:
    for seat in candidates:
        turn = Ask(seat, prompt, [speech(village, seat)], beliefs=True, public=True, plans=True)
        village.moderator.say(seat, (yield from ask(turn)))


def _without_withdrawn(village: Village, candidates: list[Seat]) -> Script[list[Seat]]:
    options = [Option(Stand), Option(Withdraw, spends=True)]
    moves = yield [Ask(seat, "withdraw", options) for seat in candidates]
    if withdrawn := [seat for seat in candidates if moves[seat].tool == Withdraw.name]:
        village.tell(ALL, "withdrawn", withdrawn=withdrawn)
    return [seat for seat in candidates if seat not in withdrawn]


def _poll(village: Village, voters: list[Seat], candidates: list[Seat]) -> Script[list[Seat]]:
    if not voters:
        return []
    ballot = Option(Elect, {"target": [*candidates, None]})
    moves = yield [Ask(seat, "elect", [ballot]) for seat in voters]
    votes = {seat: move.target for seat, move in moves.items()}
    village.tell(ALL, "sheriff_votes", votes=votes)
    return most_voted(votes, candidates)
