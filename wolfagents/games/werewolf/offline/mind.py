"""One seat's evidence, and the odds that follow from it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from wolfagents.engine.asks import Ask
from wolfagents.engine.events import Seat, View
from wolfagents.engine.texts import Texts
from wolfagents.games.werewolf.offline.hearing import listen
from wolfagents.games.werewolf.offline.odds import wolf_weights

SURE = 1e6  # the likelihood ratio of a fact; finite, so that contradictions still give odds
WOLF_BLUFFS, VILLAGER_BLUFFS, SEER_STAYS_HIDDEN = 0.3, 0.01, 0.25


@dataclass(frozen=True, slots=True)
class Clue:
    """Evidence about one seat. It is put into words by `offline.clues.<key>`."""

    seat: Seat
    ratio: float  # how many times likelier this is if the seat is a wolf
    key: str
    data: dict[str, Any] = field(default_factory=dict)
    counted: bool = True  # False where the seer hypotheses weigh it instead

    @classmethod
    def certain(cls, seat: Seat, wolf: bool, key: str) -> "Clue":
        return cls(seat, SURE if wolf else 1 / SURE, key)


class Mind:
    def __init__(
        self,
        view: View,
        texts: Texts,
        rng: Random,
        wolf_roles: set[str],
        private: list[Clue],
        role: str | None = None,
    ) -> None:
        """`role` makes the mind of a cover story: what the seat would think as that role."""
        self.view, self.texts, self.rng, self.wolf_roles = view, texts, rng, wolf_roles
        self.me, self.role = view.seat, role or view.role
        self.cards = view.cards
        self.alive = [seat for seat, card in self.cards.items() if not card.out]
        self.counts: dict[str, int] = view.all("board")[0]["counts"]
        self._wolves = sum(self.counts.get(name, 0) for name in wolf_roles)
        self.round: int = view.all("phase")[-1]["round"]
        self.talk = listen(view, texts, tuple(self.counts))
        self._heard = "".join(speech["text"] for speech in view.speeches)
        self.allies = {seat for event in view.events for seat in event.data.get("allies", ())}
        self.private = [Clue.certain(self.me, self.role in wolf_roles, "myself"), *private]
        self.public = [*self._deaths(), *self._claims()]
        self.odds = self._infer()
        # Votes and accusations only mean something given first odds on their targets.
        self.public += self._conduct()
        self.odds = self._infer()

    @property
    def beliefs(self) -> dict[Seat, float]:
        return {seat: round(self.odds[seat], 2) for seat in self.alive if seat != self.me}

    def best(self, seats: Sequence[Seat], score: Callable[[Seat], float]) -> Seat:
        """The seat with the highest score; equals are drawn by lot."""
        return max(seats, key=lambda seat: (round(score(seat), 3), self.rng.random()))

    def suspect(self, among: Sequence[Seat] | None = None) -> Seat:
        spared = self.allies | {self.me}
        return self.best(among or self.alive, lambda s: self.odds[s] - (s in spared))

    def worth(self, seat: Seat) -> float:
        """How much the village would lose with this seat, going by its claim."""
        return {"seer": 3.0, "villager": 1.0, None: 1.0}.get(self.talk.claims.get(seat), 2.0)

    def cornered(self, ask: Ask) -> bool:
        named = any(report.get(self.me) for report in self.talk.reports.values())
        tied = ask.prompt == "runoff_speak" and self.me in self.view.all("tie")[-1]["tied"]
        return named or tied or ask.prompt == "last_words"

    def say(self, key: str, **data: Any) -> str:
        """A phrasing of `offline.<key>`, if possible one that the table hasn't heard."""
        return self.texts.pick(f"offline.{key}", self.rng, self._heard, **data)

    def evidence(self, seat: Seat, *, aloud: bool = False, most: int = 2) -> list[str]:
        """The strongest clues against a seat, as sentences."""
        clues = self.public if aloud else self.private + self.public
        against = sorted(
            (c for c in clues if c.seat == seat and c.ratio > 1), key=lambda c: c.ratio
        )
        strongest = list({clue.key: clue for clue in against}.values())
        strongest.sort(key=lambda clue: -clue.ratio)
        return [self.say(f"clues.{c.key}", seat=seat, **c.data) for c in strongest[:most]]

    def because(self, seat: Seat, conclusion: str) -> str:
        return self.texts.join(*self.evidence(seat), conclusion)

    def _deaths(self) -> Iterator[Clue]:
        for event in self.view.events:
            if event.type == "dawn":  # of two dead, one was probably poisoned as a suspect
                dead = event.data["out"]
                yield from (Clue(seat, 0.1 if len(dead) == 1 else 0.7, "died") for seat in dead)
            elif event.public:
                for seat, role in event.data.get("roles", {}).items():
                    yield Clue.certain(seat, role in self.wolf_roles, "card_shown")

    def _claims(self) -> Iterator[Clue]:
        claimed = Counter(self.talk.claims.values())
        for seat, role in self.talk.claims.items():
            if seat == self.me or role == "villager":
                continue
            rivals = [s for s, r in self.talk.claims.items() if r == role and s != seat]
            if role in self.wolf_roles:
                yield Clue(seat, 20, "confessed")
            elif claimed[role] > self.counts.get(role, 0) and rivals:
                rival = self.me if self.me in rivals else rivals[0]
                key = "claims_my_role" if rival == self.me else "contested"
                yield Clue(seat, 3, key, {"role": role, "rival": rival}, counted=role != "seer")
            elif role != "seer":
                yield Clue(seat, 0.3, "uncontested")
            if role == self.role and self.counts.get(role) == 1:
                self.private.append(Clue(seat, 30, "claims_my_role", {"role": role}))
        for seer, report in self.talk.reports.items():
            for seat, wolf in report.items():
                if wolf and seer != self.me and seat != self.me:
                    yield Clue(seat, 4, "reported", {"seer": seer}, counted=False)
                elif wolf and seat == self.me:
                    yield Clue(seer, 5, "reported_me", counted=False)

    def _conduct(self) -> Iterator[Clue]:
        for poll in self.view.all("votes"):
            for voter, target in poll["votes"].items():
                if target and voter != self.me:
                    p = self.odds[target]  # wolves seldom vote for a wolf
                    ratio = (0.3 * p + 1.3 * (1 - p)) / (1.3 * p + 0.8 * (1 - p))
                    key = "voted_me" if target == self.me else "voted"
                    yield Clue(voter, ratio, key, {"target": target})
        for speaker, target in dict.fromkeys(self.talk.accusations):
            if target == self.me:
                yield Clue(speaker, 1.3, "accused_me")
            elif speaker != self.me:
                yield Clue(target, 1 + 0.3 * (1 - self.odds[speaker]), "accused", {"by": speaker})

    def _infer(self) -> dict[Seat, float]:
        """Weigh every deal under each story of which seer claims are true."""
        ratios = dict.fromkeys(self.cards, 1.0)
        for clue in self.private + self.public:
            if clue.counted:
                ratios[clue.seat] *= clue.ratio
        wolves = self._wolves
        # The game goes on, so the wolves haven't reached the number that would have won it.
        by_parity = self.view.all("board")[0]["wolves_win"] == "parity"
        most_alive = max((len(self.alive) - 1) // 2, 1) if by_parity else wolves
        total, by_seat = 0.0, dict.fromkeys(self.cards, 0.0)
        for prior, honest in self._seer_stories():
            fit = {seat: [1 / (1 + ratio), ratio / (1 + ratio)] for seat, ratio in ratios.items()}
            for seer in self._claimants:
                good, wolf = (1, 1 / SURE) if seer in honest else (VILLAGER_BLUFFS, WOLF_BLUFFS)
                fit[seer] = [fit[seer][0] * good, fit[seer][1] * wolf]
                for seat, is_wolf in self.talk.reports[seer].items():
                    if seer in honest:
                        fit[seat][not is_wolf] /= SURE
                    elif is_wolf:
                        fit[seat][True] *= 0.4  # a bluffing wolf seldom names its partner
            weight, shares = wolf_weights(fit, self.alive, wolves, most_alive)
            total += prior * weight
            for seat, share in shares.items():
                by_seat[seat] += prior * share
        # Facts that contradict each other can leave no deal with any weight.
        return {seat: min(share / total, 1.0) if total else 0.0 for seat, share in by_seat.items()}

    @property
    def _claimants(self) -> list[Seat]:
        return [seat for seat in self.talk.reports if seat != self.me]

    def _seer_stories(self) -> Iterator[tuple[float, Sequence[Seat]]]:
        seers = self.counts.get("seer", 0) - (self.role == "seer")
        is_seer = seers / max(len(self.cards) - self._wolves, 1)
        yield (SEER_STAYS_HIDDEN if seers else 1.0), ()
        if seers > 0:
            yield from ((is_seer, [seat]) for seat in self._claimants)
        if 1 < len(self._claimants) <= seers:
            yield is_seer ** len(self._claimants), self._claimants
