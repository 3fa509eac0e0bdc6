"""A role as a plugin: each night the fox learns whether one player is a plain villager."""

from wolfagents.plugin import (
    MIDNIGHT,
    Confidence,
    Night,
    Option,
    Reasoning,
    Role,
    Script,
    Seat,
    Turn,
    move,
)


@move
def sniff(turn: Turn, reasoning: Reasoning, confidence: Confidence, target: Seat) -> str:
    return turn.play(reasoning, confidence, target=target)


class Fox(Role):
    name = "fox"
    powers = (sniff,)
    hour = MIDNIGHT

    def act(self, night: Night) -> Script[None]:
        anyone = Option(sniff, {"target": self.village.others(self.seat)})
        target = (yield from self.ask("sniff", anyone)).target
        self.answer("sniffed", target=target, plain=self.village.players[target].plain)
