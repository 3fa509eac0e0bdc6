"""Why a game was won: its votes, its lies and its beliefs against the truth. No model is asked."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from wolfagents.engine import Lang, Seat, load_texts
from wolfagents.errors import RecordError
from wolfagents.store import EventRow, GameRow, Store

_CHECKS = {"checked_wolf": True, "checked_good": False}  # what each says of the seat that it names
_TRUSTED = 0.5  # a stated suspicion under this counts as believing


@dataclass(frozen=True, slots=True)
class Line:
    """`step` and `seat` name the decision that it is about."""

    section: str  # votes, lies or calibration
    text: str
    step: int
    seat: Seat


def review(store: Store, game: GameRow, lang: Lang | None = None) -> list[Line]:
    if game.winner is None:
        raise RecordError(f"Game {game.id} can be reviewed once it has ended.")
    found = _Review(store, game, lang or game.setup.config.lang)
    return [*found.votes(), *found.lies(), *found.calibration()]


def heading(section: str, lang: Lang) -> str:
    return load_texts(lang, Path(__file__))(f"sections.{section}")


class _Review:
    def __init__(self, store: Store, game: GameRow, lang: Lang) -> None:
        self._texts, self._legend = (
            load_texts(lang, Path(__file__)),
            game.setup.legend.translated(lang),
        )
        self._roles = {seat: held.role for seat, held in game.setup.seats.items()}
        self._hidden = {seat for seat, role in self._roles.items() if self._legend.is_hidden(role)}
        self._events = store.events(game.id)
        # Only the open side is trying to find out. A note is stored one step after its decision.
        self._beliefs = [
            row
            for row in self._events
            if row.event.type == "belief" and row.event.data["seat"] not in self._hidden
        ]

    def votes(self) -> Iterator[Line]:
        """Each ballot, and then each single vote that would have turned it for the voter's side."""
        for row in (row for row in self._events if row.event.type == "votes"):
            votes, weights = row.event.data["votes"], row.event.data.get("weights", {})
            totals: defaultdict[Seat, float] = defaultdict(float)
            for voter, target in votes.items():
                totals[target] += weights.get(voter, 1)
            ranked = sorted(filter(None, totals), key=lambda seat: -totals[seat])
            if not ranked:
                continue
            leaders = [seat for seat in ranked if totals[seat] == totals[ranked[0]]]
            count = [(self._who(seat), f"{totals[seat]:g}") for seat in ranked]
            first = next(voter for voter, target in votes.items() if target == ranked[0])
            yield self._line("votes", "ballot", row, first, count=count, tied=len(leaders) > 1)
            for voter, target in votes.items():
                foes = [seat for seat in ranked if self._are_foes(voter, seat)]
                if foes and target not in foes and not set(leaders) <= set(foes):
                    after, weight = dict(totals), weights.get(voter, 1)
                    after |= {foes[0]: after[foes[0]] + weight, target: after[target] - weight}
                    lead = after[foes[0]] - max(after[seat] for seat in ranked if seat != foes[0])
                    named = {"target": target and self._who(target), "foe": self._who(foes[0])}
                    if lead >= 0:
                        yield self._line("votes", "turned", row, voter, ties=not lead, **named)

    def lies(self) -> Iterator[Line]:
        """Each false claim or check, the first time that it was made."""
        told: set[tuple[Seat, str, str]] = set()
        for row in (row for row in self._events if row.event.type == "speech"):
            said, liar = row.event.data, row.event.data["speaker"]
            false = (
                [("claim", said["claim"])]
                if said.get("claim") not in (None, self._roles[liar])
                else []
            )
            false += [
                (kind, seat)
                for kind, hidden in _CHECKS.items()
                if (seat := said.get(kind)) and hidden != (seat in self._hidden)
            ]
            for kind, what in false:
                if (liar, kind, what) not in told:
                    told.add((liar, kind, what))
                    # To believe a claim is to trust its speaker, and a check, to agree with it.
                    about, trusted = (liar, True) if kind == "claim" else (what, not _CHECKS[kind])
                    stated = self._next_stated(row, about, but=liar)
                    believers = [seat for seat, p in stated.items() if (p < _TRUSTED) == trusted]
                    doubters = [seat for seat in stated if seat not in believers]
                    name = self._legend.name(what) if kind == "claim" else self._who(what)
                    yield self._line(
                        "lies", kind, row, liar, what=name, believers=believers, doubters=doubters
                    )

    def calibration(self) -> Iterator[Line]:
        """Each line links to that seat's worst belief."""
        errors = defaultdict(list)
        for row in self._beliefs:
            for other, stated in row.event.data["suspicion"].items():
                if other != (seat := row.event.data["seat"]):
                    errors[seat].append(
                        ((stated - (other in self._hidden)) ** 2, stated, other, row)
                    )
        base = len(self._hidden) / (len(self._roles) - 1)
        for seat in (seat for seat in self._roles if seat in errors):
            _, stated, other, row = max(errors[seat], key=lambda error: error[0])
            guessing = fmean((base - (each[2] in self._hidden)) ** 2 for each in errors[seat])
            scores = {"brier": fmean(each[0] for each in errors[seat]), "guessing": guessing}
            yield self._line(
                "calibration", "score", row, seat, stated=stated, other=self._who(other), **scores
            )

    def _next_stated(self, after: EventRow, about: Seat, but: Seat) -> dict[Seat, float]:
        """What each other seat first said of `about` later in the same round."""
        stated: dict[Seat, float] = {}
        for row in self._beliefs:
            seat, suspicion = row.event.data["seat"], row.event.data["suspicion"]
            later = row.seq > after.seq and self._round(row) == self._round(after)
            if later and about in suspicion and seat not in (about, but):
                stated.setdefault(seat, suspicion[about])
        return stated

    def _are_foes(self, one: Seat, other: Seat) -> bool:
        return (one in self._hidden) != (other in self._hidden)

    def _round(self, at: EventRow) -> int:
        phases = (
            row.event for row in reversed(self._events[: at.seq]) if row.event.type == "phase"
        )
        return int(next(phases).data["round"])

    def _who(self, seat: Seat) -> str:
        return self._texts("who", seat=seat, role=self._legend.name(self._roles[seat]))

    def _line(self, section: str, key: str, at: EventRow, seat: Seat, **data: Any) -> Line:
        text = self._texts(f"{section}.{key}", round=self._round(at), who=self._who(seat), **data)
        return Line(section, text, at.step - 1, seat)
