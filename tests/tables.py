"""Drives the rules by hand, with no agent."""

from random import Random

from wolfagents.engine.asks import Move, numbered_seats
from wolfagents.engine.decisions import Decision
from wolfagents.engine.table import Table
from wolfagents.settings import Config

SIX = "werewolf werewolf seer witch villager villager"


def rules(game="werewolf", lang="en", **options):
    return Config.load(game=game, lang=lang, options=options).rules()


def random_decisions(table, rng):
    return {ask.seat: Decision(ask.seat, ask.random_move(rng), "forced") for ask in table.asks}


def replay(game, seed, batches):
    table = Table(game, seed)
    for decisions in batches:
        table.apply(decisions)
    return table


def play_randomly(game, seed):
    table, rng, batches = Table(game, seed), Random(seed), []
    while table.asks:
        batches.append(random_decisions(table, rng))
        table.apply(batches[-1])
    return table, batches


class Village(Table):
    """Werewolf with the given roles in seat order. Whoever has no orders does nothing harmful."""

    def __init__(self, roles=SIX, lang="en", seed=1, **options):
        roles = roles.split()
        board = {role: roles.count(role) for role in roles}
        seats = dict(zip(numbered_seats(len(roles)), roles, strict=True))
        options = {"speaking_order": "seats", "characters": False} | options
        super().__init__(rules(lang=lang, board=board, **options), seed, seats)
        self.asked = []

    def answer(self, orders):
        """Answer one batch. `orders(ask)` gives the arguments, or a whole move."""
        self.asked += self.asks
        decisions = {}
        for ask in self.asks:
            given, move = orders(ask) or {}, ask.fallback(Random(0))
            move = given if isinstance(given, Move) else Move(move.tool, move.args | given)
            decisions[ask.seat] = Decision(ask.seat, move, "forced")
        self.apply(decisions)

    def night(self, kill, *, heal=False, poison=None, protect=None, link=None, shoot=None):
        potions = [("heal", kill)] * heal + [("poison", poison)] * bool(poison)

        def orders(ask):
            if ask.prompt == "potion" and potions:
                return dict(zip(("potion", "target"), potions.pop(0), strict=True))
            if ask.prompt == "link":
                return dict(zip(("target", "partner"), link, strict=True))
            targets = {"negotiate": kill, "kill": kill, "protect": protect, "shoot": shoot}
            return {"target": targets[ask.prompt]} if ask.prompt in targets else None

        while self.asks and self.asks[0].prompt not in ("speak", "stand", "bid"):
            self.answer(orders)
        return self

    def day(self, votes=None, runoff=None, *, shoot=None):
        """`votes` is {voter: target}, or the one seat that everyone else votes for."""

        def orders(ask):
            ballot = {"vote": votes, "runoff_vote": runoff, "shoot": shoot}.get(ask.prompt)
            target = ballot.get(ask.seat) if isinstance(ballot, dict) else ballot
            if ask.prompt in ("vote", "runoff_vote", "shoot"):
                return {"target": None if ballot == ask.seat else target}
            return None

        today = self.round
        while self.asks and self.round == today:
            self.answer(orders)
        return self

    def until(self, prompt):
        while self.asks[0].prompt != prompt:
            self.answer(lambda ask: None)
        return self

    def said(self, type):
        return [event.data for event in self.events if event.type == type]

    def was_asked(self, prompt):
        return [ask.seat for ask in self.asked if ask.prompt == prompt]

    @property
    def dead(self):
        return {
            seat: cause for e in self.events[::-1] for seat, cause in e.data.get("out", {}).items()
        }

    @property
    def winner(self):
        return self.ending and self.ending.winner
