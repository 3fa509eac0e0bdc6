"""Two games that differ in secret, and that by the rules are the same game to one seat.

The first is played at random. Its twin is found by changing one secret after another (the deal,
a private move, private words, the seed), and keeping each change that the seat could not notice.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple

from wolfagents.engine import Ask, Decision, Event, Game, Move, Seat, Table, Texts, View

_MOST_TURNS = 12  # of the watched seat
_CHANGES_TRIED = 40


class Place(NamedTuple):
    """Where a move belongs, in terms that hold in both games."""

    round: int
    prompt: str
    seat: Seat
    repeat: int


@dataclass(frozen=True, slots=True)
class Plot:
    seed: int
    roles: dict[Seat, str]
    moves: dict[Place, Move] = field(default_factory=dict)
    asks: dict[Place, Ask] = field(default_factory=dict)

    def turns(self, seat: Seat) -> list[Move]:
        """The moves that this seat's player is asked for."""
        asked = (place for place, ask in self.asks.items() if ask.seat == seat and not ask.forced)
        return [self.moves[place] for place in asked]


@dataclass(frozen=True, slots=True)
class Twins:
    """Both games stop after the watched seat's last turn."""

    seat: Seat
    first: Plot
    second: Plot


Answer = Callable[[Table, Ask, Place], Move]
# What the rules let a seat with a role learn from some events.
Learned = Callable[[Game[Any], Seat, str, Iterable[Event]], Iterable[Any]]
Words = Callable[[Texts, Random], str]  # added to some speeches


def make_twins(game: Game[Any], seed: int, learned: Learned, words: Words | None = None) -> Twins:
    rng = Random(f"{seed}/twins")
    whole, _ = _play(game, Plot(seed, game.deal(Random(seed))), _improviser(rng, words), learned)
    turns = {seat: len(whole.turns(seat)) for seat in whole.roles}
    # A seat that is asked only once, as a host is, has been told nothing yet.
    seat = rng.choice([seat for seat, n in turns.items() if n >= min(2, max(turns.values()))])
    most = min(turns[seat], _MOST_TURNS)
    until = seat, rng.randint((most + 1) // 2, most)

    first, experience = _play(game, whole, _follower(whole, rng), learned, until)
    deals = [game.deal(rng) for _ in range(20)]
    shuffled = [s for s in first.roles if len({deal[s] for deal in deals}) > 1]
    second = first
    for _ in range(_CHANGES_TRIED):
        changed = second
        for _ in range(rng.choice((1, 1, 2))):  # some changes hide each other
            changed = _change(changed, seat, shuffled, rng)
        played, its_experience = _play(game, changed, _follower(changed, rng), learned, until)
        if its_experience == experience:
            second = played
    return Twins(seat, first, second)


def turns_in(game: Game[Any], plot: Plot, seat: Seat) -> list[tuple[View, Ask]]:
    """All that a seat is handed in a plot."""
    turns = []

    def answer(table: Table, ask: Ask, place: Place) -> Move:
        if ask.seat == seat and not ask.forced:
            turns.append((table.view(seat), ask))
        return plot.moves[place]

    _play(game, plot, answer, lambda *_: (), (seat, len(plot.turns(seat))))
    return turns


def _play(
    game: Game[Any],
    plot: Plot,
    answer: Answer,
    learned: Learned,
    until: tuple[Seat, int] | None = None,
) -> tuple[Plot, list[Any]]:
    """The plot as it really went, and what one seat learned and did up to its nth turn."""
    table, played = Table(game, plot.seed, plot.roles), Plot(plot.seed, plot.roles)
    seat, turns = until or ("", -1)
    experience: list[Any] = []
    repeats: Counter[tuple[int, str, Seat]] = Counter()
    told = 0
    while table.asks and turns:
        if until:
            experience += learned(game, seat, plot.roles[seat], table.events[told:])
        told, batch = len(table.events), {}
        for ask in table.asks:
            repeats[key := (table.round, ask.prompt, ask.seat)] += 1
            place = Place(*key, repeats[key])
            move = answer(table, ask, place)
            played.asks[place], played.moves[place] = ask, move
            batch[ask.seat] = Decision(ask.seat, move, "edited")
            if ask.seat == seat:
                experience.append((ask.prompt, move))
                turns -= not ask.forced
        table.apply(batch)
    return played, experience


def _improviser(rng: Random, words: Words | None) -> Answer:
    def answer(table: Table, ask: Ask, place: Place) -> Move:
        move = ask.random_move(rng)
        if ask.tools[move.tool].words or rng.random() < 0.5:
            move = table.game.offline(table.view(ask.seat), ask, rng).move
        if words and "text" in move.args and rng.random() < 0.4:
            text = f"{move.text} {words(table.game.texts, rng)}"
            return Move(move.tool, move.args | {"text": text})
        return move

    return answer


def _follower(plot: Plot, rng: Random) -> Answer:
    """Makes the plot's move. A seat with a new role takes over the move of whoever had it."""

    def answer(table: Table, ask: Ask, place: Place) -> Move:
        if (own := plot.moves.get(place)) and ask.allows(own):
            return own
        alike = (move for other, move in reversed(plot.moves.items()) if other[:2] == place[:2])
        return next(filter(ask.allows, alike), None) or ask.random_move(rng)

    return answer


def _change(plot: Plot, seat: Seat, shuffled: list[Seat], rng: Random) -> Plot:
    private = [
        place
        for place, ask in plot.asks.items()
        if ask.seat != seat and not any(t.public or t.name == "vote" for t in ask.tools.values())
    ]
    kind = rng.random()
    if kind < 0.3 and shuffled:
        one, other = rng.sample(shuffled, 2)
        return replace(plot, roles=plot.roles | {one: plot.roles[other], other: plot.roles[one]})
    if kind < 0.65 and private:
        return replace(plot, moves=plot.moves | _other_victims(plot, private, rng))
    if kind < 0.9 and private:
        place = rng.choice(private)
        return replace(plot, moves=plot.moves | {place: _other_move(plot, private, place, rng)})
    return replace(plot, seed=rng.randrange(2**32))


def _other_victims(plot: Plot, private: list[Place], rng: Random) -> dict[Place, Move]:
    """Two seats trade places in one round's private moves: another player is attacked and
    healed, or the attacked and the poisoned change fates."""
    round = rng.choice(private).round
    moves = {place: plot.moves[place] for place in private if place.round == round}
    named = sorted({target for move in moves.values() if (target := move.args.get("target"))})
    if not named:
        return {}
    one, other = rng.choice(named), rng.choice(rng.choice([named, list(plot.roles)]))
    traded = {one: other, other: one}
    return {
        place: Move(move.tool, move.args | {"target": traded[move.target]})
        for place, move in moves.items()
        if move.args.get("target") in traded
    }


def _other_move(plot: Plot, private: list[Place], place: Place, rng: Random) -> Move:
    ask, move = plot.asks[place], plot.moves[place]
    names = ask.tools[move.tool].words
    if not names or (ask.targets and rng.random() < 0.5):
        # The likeliest to go unnoticed is a move on a seat that another one already names.
        named = [plot.moves[p].args.get("target") for p in private if p.round == place.round]
        draws = [ask.random_move(rng) for _ in range(rng.choice((1, 12)))]
        return max(draws, key=lambda drawn: named.count(drawn.args.get("target") or ""))
    written = [move.args[name] for name in names]
    if len(names) > 1 and rng.random() < 0.5:
        written.reverse()
    else:
        written[rng.randrange(len(names))] = f"secret {rng.randrange(10**6)}"
    return Move(move.tool, move.args | dict(zip(names, written, strict=True)))
