"""What one speech says of whom. Seats are already written as P3."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile

from wolfagents.engine.events import Seat
from wolfagents.engine.texts import Texts
from wolfagents.games.werewolf.offline.hearing.clauses import (
    SPEAKER,
    WHO,
    claim_in,
    first,
    kinds,
    own_words,
    parts,
    seats,
)
from wolfagents.games.werewolf.offline.hearing.cues import Clause, Sentence, sentences

SEER = "seer"
# Whether each kind of cue speaks against a player. An act is done to the seat that follows it.
_ACTS = {"push": True, "doubt": True, "trust": False, "named": True, "cleared": False}
_QUALITIES = {"evil": True, "shady": True, "good": False, "honest": False}
_SIDES = ("evil", "good", "named", "cleared")  # what a check can show


@dataclass
class Heard:
    claim: str | None = None
    checks: dict[Seat, bool] = field(default_factory=dict)  # seat: is a wolf
    accused: list[Seat] = field(default_factory=list)
    defended: list[Seat] = field(default_factory=list)


@lru_cache(maxsize=1024)
def read(
    text: str, texts: Texts, roles: tuple[str, ...], wolves: frozenset[str], as_seer: bool = False
) -> Heard:
    """`as_seer`: the speaker has claimed seer, so a side that it flatly states is a check."""
    reader = _Reader(wolves)
    for sentence in sentences(text, texts, roles):
        reader.take(sentence)
    return reader.heard(as_seer)


@dataclass(frozen=True)
class _Verdict:
    seat: Seat
    against: bool
    flat: bool = False  # it states a side, with no hedge
    checked: bool = False  # it comes with talk of a check


class _Reader:
    def __init__(self, wolves: frozenset[str]) -> None:
        self._wolves = wolves
        self._claim: str | None = None
        self._role: str | None = None  # the last that was spoken of
        self._verdicts: list[_Verdict] = []
        self._topic: list[Seat] = []  # whom "he" would mean
        self._named: list[Seat] = []
        self._looked_at: set[Seat] = set()  # checked, with the result still to come
        self._checking = False

    def heard(self, as_seer: bool) -> Heard:
        told = any(verdict.checked and verdict.flat for verdict in self._verdicts)
        claim = self._claim or (SEER if told else None)
        seer = claim == SEER or (as_seer and not claim)
        checks: dict[Seat, bool] = {}
        for verdict in self._verdicts:
            if seer and verdict.flat and (verdict.checked or not told):
                checks.setdefault(verdict.seat, verdict.against)
        last = {v.seat: v.against for v in self._verdicts if v.seat not in checks}
        accused = [seat for seat, against in last.items() if against]
        return Heard(claim, checks, accused, [seat for seat in last if seat not in accused])

    def take(self, sentence: Sentence) -> None:
        """A question, a supposition and another's words bring up a player, but state nothing."""
        cues = {cue.kind for clause in sentence.clauses for cue in clause}
        asks = sentence.asks and "urge" not in cues
        muted: str | None = None
        self._checking &= not self._looked_at
        known = len(self._verdicts)
        for clause in sentence.clauses:
            for part in parts(clause):
                subject = first(part, *SPEAKER, *WHO)
                resumes = subject in SPEAKER or (
                    part[0].kind in ("so", "pause") and subject != "seat"
                )
                if part[0].kind == "but" or muted == "unsure" or (muted == "said" and resumes):
                    muted = None
                if not muted and not (asks and clause is sentence.clauses[-1]):
                    stated, muted = own_words(part)
                    self._note_claim(stated, quoting="said" in cues)
                    self._weigh(stated)
                self._bring_up(part)
        # Only as in "I have two results. P2 is good" does talk of checks reach the next sentence.
        self._checking &= (
            len(self._verdicts) == known and "check" in cues and bool(cues & {*SPEAKER})
        )

    def _note_claim(self, clause: Clause, quoting: bool) -> None:
        bare = kinds(clause, but=("pause", "but", "filler"))
        if bare == ["me", "be"]:  # "P3 isn't the seer. I am."
            self._claim = self._claim or self._role
        elif bare == ["role"] and not (self._named or self._checking):  # "Not the seer. Witch."
            role = next(cue.value for cue in clause if cue.kind == "role")
            self._claim = None if role in self._wolves else role
        claim = claim_in(clause)
        if claim and not (quoting and claim in self._wolves):  # "P3 says so, and I'm a wolf"
            self._claim = claim

    def _weigh(self, clause: Clause) -> None:
        cues = [self._kind(clause, at) for at in range(len(clause))]
        if "check" in cues:
            self._checking = True
            self._looked_at.update(seats(clause) or self._topic * ("them" in cues))
            if not seats(clause) and not {*_QUALITIES, *_ACTS} & set(
                cues
            ):  # "P3 is a wolf, I saw."
                self._verdicts[-1:] = [replace(v, checked=True) for v in self._verdicts[-1:]]
        since, known = 0, len(self._verdicts)
        taken: set[int] = set()  # the places of seats that an earlier act was done to
        for at, kind in enumerate(cues):
            if kind not in _QUALITIES and (kind not in _ACTS or _only_frames(cues[at + 1 :])):
                continue
            about, place = self._about(clause, at, kind, taken)
            span = cues[since : max(at, place)]
            denials = span.count("not") + span.count("doubt") + ("regret" in cues[at:])
            against = (_ACTS | _QUALITIES)[kind] != denials % 2
            hedged = {"hedge", "doubt", "so"} & set(cues[:at]) or {"push", "trust"} & set(span)
            for seat in about:
                result = seat in self._looked_at
                side = kind in _SIDES or (result and kind == "honest" and not against)
                checked = result or self._checking
                self._verdicts.append(_Verdict(seat, against, side and not hedged, checked))
                self._looked_at.discard(seat)
            taken |= {place} if place > at else set()
            since = at + 1
        self._by_comparison(clause[since:], alone=len(self._verdicts) == known)

    def _kind(self, clause: Clause, at: int) -> str:
        """To call a player a role is to say which side they are on."""
        cue = clause[at]
        if cue.kind != "role":
            return cue.kind
        if cue.value in self._wolves:
            return "evil"
        if cue.value == "villager":
            return "good"
        earlier = kinds(clause[:at], but=("filler", "not", "hedge"))
        return "honest" if earlier[-1:] in (["be"], ["as"]) else "role"

    def _about(self, clause: Clause, at: int, kind: str, taken: set[int]) -> tuple[list[Seat], int]:
        """The seats that a cue is about, and where they stand."""
        cues = kinds(clause)
        # "I" is the subject of "I am good", but not of "P3 strikes me as good".
        mine = [n for n in range(at) if cues[n : n + 2] in (["me", "be"], ["my", "be"])]
        before = [n for n in range(at) if cues[n] in (*WHO, "others") or n in mine]
        after = next((n for n in range(at + 1, len(cues)) if cues[n] in (*WHO, "me")), None)
        subject = cues[before[-1]] if before else None
        free = subject in WHO and before[-1] not in taken
        if kind in _ACTS:
            if after and not (free and kind in _SIDES):
                anothers = free and subject == "seat" and "me" not in cues[before[-1] : at]
                return ([] if anothers else self._group(clause, after)), after
            if subject not in WHO:
                bare = not {"role", "others"} & set(cues) and cues.count("word") <= 1
                return seats(clause) or self._topic * bare, at
        if subject in WHO:
            return self._group(clause, before[-1]), at
        if after and cues[after] != "me":  # "The wolf is P3", "a bad feeling about P3"
            leads_to = {"be", "check"} & set(cues[:after]) and "link" not in cues[at:after]
            if leads_to or (clause[at].kind != "role" and cues[after - 1] in ("link", "be")):
                return self._group(clause, after), after
        unknown = sum(map(cues.count, ("word", "link", "others", "here", "as")))
        if subject or after or claim_in(clause) or (unknown > 2 and not self._looked_at):
            return [], at
        return self._topic, at  # "I checked P3. Wolf."

    def _group(self, clause: Clause, at: int) -> list[Seat]:
        """Whom the cue here stands for, with any seats that are listed beside it."""
        if clause[at].kind == "both":
            return list(dict.fromkeys([*self._named, *seats(clause[:at])][::-1]))[1::-1]
        if clause[at].kind != "seat":
            return (seats(clause[:at])[:1] or self._topic) if clause[at].kind == "them" else []

        def run(cues: Clause) -> Clause:
            return list(takewhile(lambda cue: cue.kind in ("seat", "and"), cues))

        return seats([*run(clause[:at][::-1])[::-1], *run(clause[at:])])

    def _by_comparison(self, rest: Clause, alone: bool) -> None:
        """As in "vote P3, not P4" and "P3 is a wolf, and so is P4"."""
        cues = kinds(rest, but=("pause", "but", "so", "be", "link", "and", "filler"))
        for last in self._verdicts[-1:]:
            if cues[-2:] == ["not", "seat"] and (len(cues) == 2 or not alone):
                self._verdicts.append(_Verdict(seats(rest)[-1], not last.against))
            elif alone and sorted(cues) == ["seat", "too"]:
                self._verdicts.append(replace(last, seat=seats(rest)[0]))

    def _bring_up(self, clause: Clause) -> None:
        if named := seats(clause):
            self._topic = self._group(clause, kinds(clause).index("seat"))
            self._named += named
        self._role = next((cue.value for cue in clause if cue.kind == "role"), self._role)


def _only_frames(rest: list[str]) -> bool:
    """In "I believe P3 is a wolf", the believing is not of P3."""
    rest = [kind for kind in rest if kind not in ("and", "hedge", "filler", "not")]
    stated = rest[len(list(takewhile(lambda kind: kind in WHO, rest))) :]
    return bool(_QUALITIES.keys() & stated) and stated[0] in ("be", *_QUALITIES)
