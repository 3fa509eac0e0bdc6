"""One seat's evidence, and the odds that follow from it."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from wolfagents.engine.asks import Ask
from wolfagents.engine.events import Seat, View
from wolfagents.engine.mentions import with_seat_ids
from wolfagents.engine.texts import Texts
from wolfagents.games.werewolf.offline.clues import SURE, Clue, claims, conduct, deaths
from wolfagents.games.werewolf.offline.hearing import listen
from wolfagents.games.werewolf.offline.odds import wolf_weights

__all__ = ["Clue", "Mind"]

WOLF_BLUFFS, VILLAGER_BLUFFS, SEER_STAYS_HIDDEN = 0.3, 0.01, 0.05
UNITY = 0.5  # how much the whole table's accusations add to a suspect's odds, in a vote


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
        self.talk = listen(view, texts, frozenset(wolf_roles))
        names = view.names
        self._heard = "".join(with_seat_ids(each["text"], names) for each in view.speeches)
        self.allies = {seat for event in view.events for seat in event.data.get("allies", ())}
        self.private = [Clue.certain(self.me, self.role in wolf_roles, "myself"), *private]
        self.public = [*deaths(self), *claims(self)]
        self.odds = self._infer()
        # Votes and accusations only mean something given first odds on their targets.
        self.public += conduct(self)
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

    @property
    def ballot(self) -> list[Seat]:
        """The others who can be exiled today: in a runoff, only the tied."""
        runoff = self.view.all("phase")[-1]["name"] == "runoff" and self.me in self.alive
        seats = self.view.all("tie")[-1]["tied"] if runoff else self.alive
        return [seat for seat in seats if seat != self.me]

    def pressure(self, seat: Seat) -> float:
        """The share of the living who last accused this seat today, each by how far trusted."""
        latest = {speaker: heard.accused[-1] for speaker, heard in self.talk.today if heard.accused}
        backers = (speaker for speaker, accused in latest.items() if accused == seat)
        return sum(1 - self.odds[speaker] for speaker in backers) / len(self.alive)

    def choice(self, among: Sequence[Seat]) -> Seat:
        """Whom to get exiled. Between close suspects it joins the others, since a split loses."""
        spared = self.allies | {self.me}
        return self.best(among, lambda s: self.odds[s] + UNITY * self.pressure(s) - (s in spared))

    def cornered(self, ask: Ask) -> bool:
        named = any(report.get(self.me) for report in self.talk.reports.values())
        tied = ask.prompt == "runoff_speak" and self.me in self.view.all("tie")[-1]["tied"]
        accusers = {speaker for speaker, heard in self.talk.today if self.me in heard.accused}
        return named or tied or len(accusers) > 1 or ask.prompt == "last_words"

    def say(self, key: str, **data: Any) -> str:
        """A phrasing of `offline.<key>`, if possible one that the table hasn't heard."""
        return self.texts.pick(f"offline.{key}", self.rng, self._heard, **data)

    def evidence(self, seat: Seat, *, aloud: bool = False, most: int = 2) -> list[str]:
        """The strongest clues against a seat, as sentences. A doubted seer's word is none."""
        clues = self.public if aloud else self.private + self.public
        held = (c for c in clues if "seer" not in c.data or self.odds[c.data["seer"]] < 0.6)
        against = sorted((c for c in held if c.seat == seat and c.ratio > 1), key=lambda c: c.ratio)
        strongest = list({clue.key: clue for clue in against}.values())
        strongest.sort(key=lambda clue: -clue.ratio)
        if aloud:  # that others doubt a seat is no argument
            strongest = [clue for clue in strongest if clue.key != "accused"]
        return [self.say(f"clues.{c.key}", seat=seat, **c.data) for c in strongest[:most]]

    def because(self, seat: Seat, conclusion: str) -> str:
        return self.texts.join(*self.evidence(seat), conclusion)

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
                    else:
                        # A liar could have said either, but is likely to name a rival it answers.
                        likely = 0.6 if is_wolf and self._answers(seer, seat) else 0.5
                        fit[seer] = [each * likely for each in fit[seer]]
                        fit[seat][True] *= 0.4 if is_wolf else 1  # seldom its own partner
            weight, shares = wolf_weights(fit, self.alive, wolves, most_alive)
            total += prior * weight
            for seat, share in shares.items():
                by_seat[seat] += prior * share
        # Facts that contradict each other can leave no deal with any weight.
        return {seat: min(share / total, 1.0) if total else 0.0 for seat, share in by_seat.items()}

    @property
    def _claimants(self) -> list[Seat]:
        return [seat for seat in self.talk.reports if seat != self.me]

    def _answers(self, seer: Seat, seat: Seat) -> bool:
        in_order = list(self.talk.reports)
        return seat in in_order[: in_order.index(seer)]

    def _unheard_share(self) -> float:
        """A true seer who hasn't contested a claim is most likely one who has had no turn since."""
        speakers = [speech["speaker"] for speech in self.view.speeches]
        since = min((speakers.index(seat) for seat in self._claimants), default=0)
        return len(self.cards.keys() - {self.me, *speakers[since:]}) / len(self.cards) / 2

    def _seer_stories(self) -> Iterator[tuple[float, Sequence[Seat]]]:
        seers = self.counts.get("seer", 0) - (self.role == "seer")
        is_seer = seers / max(len(self.cards) - self._wolves, 1)
        yield (SEER_STAYS_HIDDEN + self._unheard_share() if seers else 1.0), ()
        if seers > 0:
            yield from ((is_seer, [seat]) for seat in self._claimants)
        if 1 < len(self._claimants) <= seers:
            yield is_seer ** len(self._claimants), self._claimants
