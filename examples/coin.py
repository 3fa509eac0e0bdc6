"""A game as a plugin: one of three players has the coin, and the others guess who."""

from random import Random

from wolfagents.plugin import (
    ALL,
    Ask,
    Ending,
    Game,
    Moderator,
    Move,
    Option,
    Options,
    Persona,
    Plan,
    Script,
    Seat,
    Speak,
    View,
    Vote,
    ask,
    numbered_seats,
)


class Coin(Game[Options]):
    name = "coin"
    options_model = Options

    def deal(self, rng: Random) -> dict[Seat, str]:
        return dict(zip(numbered_seats(3), rng.sample(["thief", "guest", "guest"], 3), strict=True))

    def play(self, moderator: Moderator) -> Script[Ending]:
        roles = moderator.roles
        moderator.round = 1
        moderator.phase("talk")
        for seat in roles:
            moderator.say(seat, (yield from ask(Ask(seat, "speak", [Option(Speak)], public=True))))
        moves = yield [
            Ask(seat, "vote", [Option(Vote, {"target": [s for s in roles if s != seat]})])
            for seat in roles
        ]
        moderator.tell(ALL, "votes", votes={seat: move.target for seat, move in moves.items()})
        caught = sum(roles[move.target] == "thief" for move in moves.values()) == 2
        winner = "guest" if caught else "thief"
        return Ending(winner, [seat for seat in roles if roles[seat] == winner])

    def persona(self, role: str) -> Persona:
        return Persona([Speak, Vote], temperature=0.7)

    def offline(self, view: View, ask: Ask, rng: Random) -> Plan:
        denial = Move("speak", {"text": self.texts("denial")})
        return Plan(ask.random_move(rng) if ask.targets else denial, self.texts("guess"), 0.5)
