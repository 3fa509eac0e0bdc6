"""Who has the floor: the order of a day's talk, and one turn to speak."""

from collections.abc import Sequence

from wolfagents.engine.asks import Ask, Move, Option, Script, ask
from wolfagents.engine.events import ALL, GOD, Seat
from wolfagents.engine.mentions import mentioned
from wolfagents.games.werewolf.village import Village
from wolfagents_tools.table import SpeakAndClaim
from wolfagents_tools.werewolf import TOP_BID, Bid, OpenTalk


class DayCutShort(Exception):
    """A player used a power in place of speaking."""


def discuss(village: Village) -> Script[list[Seat]]:
    """The day's talk. Returns the order in which a runoff goes round."""
    if village.options.speaking_order == "bids":
        yield from _talk_by_bids(village)
        return village.round_from(village.sheriff) if village.sheriff else village.alive
    order = yield from _order(village)
    for seat in order:
        yield from take_turn(village, seat, "speak")
    return order


def take_turn(village: Village, seat: Seat, prompt: str) -> Script[Move]:
    """A turn in the day's talk, which a power may take the place of."""
    player = village.players[seat]
    options = [speech(village, seat), *player.in_place_of_speaking()]
    turn = Ask(seat, prompt, options, beliefs=True, public=True, plans=prompt == "speak")
    move = yield from ask(turn)
    if move.tool != SpeakAndClaim.name:
        yield from player.interrupt(move)
        raise DayCutShort
    village.moderator.say(seat, move)
    return move


def speech(village: Village, seat: Seat) -> Option:
    anyone_else = [other for other in village.players if other != seat]  # a check outlives them
    extras: dict[str, Sequence[str]] = {
        "claim": village.role_names,
        "accusation": village.others(seat),
        "checked_wolf": anyone_else,
        "checked_good": anyone_else,
    }
    return Option(SpeakAndClaim, extras=extras)


def _order(village: Village) -> Script[list[Seat]]:
    if sheriff := village.sheriff:
        ways = {way[0]: way for way in (village.round_from(sheriff, step) for step in (-1, 1))}
        neighbours = Option(OpenTalk, {"target": list(ways)})
        order = ways[(yield from ask(Ask(sheriff, "open_talk", [neighbours], public=True))).target]
    elif village.options.speaking_order == "rotating":
        lot = village.moderator.chance("opener")
        order = village.round_from(village.opener or lot.choice(village.alive))
    else:
        return village.alive
    village.opener = order[0]
    village.tell(ALL, "speaking_order", order=order, sheriff=sheriff)
    return order


def _talk_by_bids(village: Village) -> Script[None]:
    """As many speeches as there are living players. The last is the sheriff's."""
    speaker, named, sheriff = None, set[Seat](), village.sheriff
    for left in range(len(village.alive), 0, -1):
        if sheriff and left == 1:
            bidders = [sheriff]
        else:
            barred = (speaker, sheriff if left == 2 else None)  # nobody speaks twice running
            bidders = [seat for seat in village.alive if seat not in barred]
        speaker = yield from _highest_bidder(village, bidders, named, left)
        named = _named_in((yield from take_turn(village, speaker, "speak")), village)


def _highest_bidder(
    village: Village, bidders: list[Seat], named: set[Seat], left: int
) -> Script[Seat]:
    if len(bidders) == 1:
        return bidders[0]
    option = Option(Bid, {"urgency": range(TOP_BID + 1)})
    moves = yield [Ask(seat, "bid", [option], {"left": left}) for seat in bidders]
    bids = {seat: move.args["urgency"] for seat, move in moves.items()}
    village.tell(GOD, "bids", bids=bids)
    highest = [seat for seat in bidders if bids[seat] == max(bids.values())]
    return village.moderator.rng.choice([seat for seat in highest if seat in named] or highest)


def _named_in(said: Move, village: Village) -> set[Seat]:
    picked = (value for name, value in said.args.items() if name != "text")
    return {*mentioned(said.text, village.moderator.names), *picked}
