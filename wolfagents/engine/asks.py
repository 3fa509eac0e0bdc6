"""What a game asks of a seat, and the moves that answer it."""

import math
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from random import Random
from typing import Any, TypeVar

from wolfagents_tools.base import Action

Seat = str


@dataclass(slots=True)
class Move:
    """A tool call as the rules see it: without reasoning or confidence."""

    tool: str
    args: dict[str, Any]

    @property
    def arguments(self) -> dict[str, Any]:
        return self.args

    @property
    def target(self) -> Any:
        return self.args["target"]

    @property
    def text(self) -> str:
        return str(self.args.get("text", ""))


@dataclass(slots=True)
class Option:
    """One way to answer an ask: a tool, and the legal values of each argument that is picked."""

    tool: type[Action]
    choices: dict[str, Sequence[Any]] = field(default_factory=dict)
    # Arguments that may be left out; `None` is legal for them without being listed.
    extras: dict[str, Sequence[Any]] = field(default_factory=dict)
    spends: bool = False  # uses up a one-time power, so a fallback never takes it
    distinct: bool = False  # no value may be picked twice

    def __post_init__(self) -> None:
        # A move is stored as JSON, so it holds an enum's value and not its member.
        self.choices, self.extras = _plain(self.choices), _plain(self.extras)

    @property
    def size(self) -> int:
        return math.prod(map(len, self.choices.values()))

    def flaws(self, args: dict[str, Any]) -> list[str]:
        """The arguments whose values this option doesn't allow."""
        wrong = []
        for name, legal in self.choices.items():
            if name not in args or args[name] not in legal:
                wrong.append(name)
        for name, legal in self.extras.items():
            if args.get(name) is not None and args[name] not in legal:
                wrong.append(name)
        if not wrong and self.distinct and len({args[n] for n in self.choices}) < len(self.choices):
            return [list(self.choices)[-1]]
        return wrong

    def draw(self, rng: Random) -> Move:
        """A random move of this option, with no words and no extras."""
        args: dict[str, Any] = dict.fromkeys(self.tool.words, "")
        for name, legal in self.choices.items():
            if self.distinct:
                legal = [value for value in legal if value not in args.values()]
            args[name] = rng.choice(legal)
        return Move(self.tool.name, args)


def _plain(choices: dict[str, Sequence[Any]]) -> dict[str, Sequence[Any]]:
    return {
        name: [value.value if isinstance(value, Enum) else value for value in legal]
        for name, legal in choices.items()
    }


@dataclass(slots=True)
class Ask:
    """A question to one seat. Its text is `asks.<prompt>` in the texts, filled from `data`."""

    seat: Seat
    prompt: str
    options: Sequence[Option]
    data: dict[str, Any] = field(default_factory=dict)
    beliefs: bool = False  # also invites `update_belief`
    public: bool = False  # the whole table knows that this seat is being waited for
    plans: bool = False  # also invites `update_plan`
    # Filled in for a user's own code.
    text: str = ""  # the question, as a model reads it
    rejection: str | None = None  # why the last answer to it couldn't stand

    @property
    def tool(self) -> str:
        """The tool that is due. A few asks take others in its place."""
        return self.options[0].tool.name

    @property
    def choices(self) -> list[Seat]:
        return self.targets

    @property
    def tools(self) -> dict[str, type[Action]]:
        return {option.tool.name: option.tool for option in self.options}

    @property
    def targets(self) -> list[Seat]:
        """The seats that the move may name."""
        named = (seat for option in self.options for seat in option.choices.get("target", ()))
        return sorted({seat for seat in named if seat is not None}, key=seat_order)

    @property
    def forced(self) -> bool:
        """Whether there is exactly one legal move, so that nobody need be asked."""
        first = self.options[0]
        for legal in first.choices.values():
            if len(legal) != 1:
                return False
        return len(self.options) == 1 and not (first.extras or first.tool.words)

    def allows(self, move: Move) -> bool:
        for option in self.options:
            if option.tool.name == move.tool and not option.flaws(move.args):
                return True
        return False

    def closest(self, move: Move) -> Option:
        """The option that a move comes closest to, starting from its first argument."""
        options = (option for option in self.options if option.tool.name == move.tool)
        return max(options, key=lambda o: [name not in o.flaws(move.args) for name in move.args])

    def completed(self, move: Move) -> Move:
        """The move with what goes without saying: an argument that has one legal value takes it
        if it was left out, and one that must be empty is."""
        args = dict(move.args)
        for name, legal in self.closest(move).choices.items():
            beside_the_point = legal == [None] and name != next(iter(args))
            if len(legal) == 1 and (args.get(name) is None or beside_the_point):
                args[name] = legal[0]
        return Move(move.tool, args)

    def random_move(self, rng: Random) -> Move:
        """One of all legal moves, each as likely as any other."""
        if len(self.options) == 1:
            return self.options[0].draw(rng)
        return rng.choices(self.options, [option.size for option in self.options])[0].draw(rng)

    def fallback(self, rng: Random) -> Move:
        """A random legal move that spends no one-time power."""
        return rng.choice([option for option in self.options if not option.spends]).draw(rng)


def seat_order(seat: Seat) -> tuple[int, str]:
    return len(seat), seat  # P9 before P10


def numbered_seats(count: int) -> list[Seat]:
    return [f"P{number}" for number in range(1, count + 1)]


def most_voted(
    votes: Mapping[Seat, Seat | None],
    candidates: Sequence[Seat],
    weights: Mapping[Seat, float] | None = None,
) -> list[Seat]:
    """Those with the most votes, in the order of `candidates`; nobody if all abstained."""
    counts = [
        sum((weights or {}).get(voter, 1) for voter in votes if votes[voter] == candidate)
        for candidate in candidates
    ]
    most = max(counts)
    return [seat for seat, count in zip(candidates, counts, strict=True) if count == most > 0]


T = TypeVar("T")

# A piece of a rulebook: it yields batches of simultaneous asks and is sent each seat's move.
Script = Generator[list[Ask], dict[Seat, Move], T]


def ask(question: Ask) -> Script[Move]:
    """Put one ask, and wait for its move."""
    return (yield [question])[question.seat]


def together(scripts: Sequence[Script[None]]) -> Script[None]:
    """Run scripts side by side, so that their asks share batches."""
    waiting = [(script, asks) for script in scripts if (asks := next(script, None))]
    while waiting:
        moves = yield [question for _, asks in waiting for question in asks]
        running, waiting = waiting, []
        for script, _ in running:
            try:
                waiting.append((script, script.send(moves)))
            except StopIteration:
                continue
