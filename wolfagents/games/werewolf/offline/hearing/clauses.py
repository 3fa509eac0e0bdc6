"""The grammar of one clause: where it splits, what the speaker states in it, and any claim."""

from itertools import takewhile

from wolfagents.engine.events import Seat
from wolfagents.games.werewolf.offline.hearing.cues import Clause

WHO = ("seat", "them", "both")
SPEAKER = ("me", "my")


def parts(clause: Clause) -> list[Clause]:
    """Split at each "and" that joins statements and not seats, and where "I" starts anew."""
    found: list[Clause] = [[]]
    for at, cue in enumerate(clause):
        so_far, coming = kinds(found[-1]), kinds(clause[at + 1 : at + 3])
        listing = so_far[-1:] == ["seat"] and coming[:1] == ["seat"]
        if coming[1:] == ["be"] and {"be", "push", "trust"} & set(so_far):
            listing = False  # "I trust P2 and P3 is a wolf"
        joins = cue.kind == "and" and not listing
        if joins or (cue.kind == "me" and "role" in so_far[-2:] and coming):
            found.append([])
        if not joins:
            found[-1].append(cue)
    return [part for part in found if part]


def own_words(clause: Clause) -> tuple[Clause, str | None]:
    """What the speaker states, and what, if anything, makes the rest no statement of theirs."""
    for at, cue in enumerate(clause):
        doer = first(clause[:at][::-1], *SPEAKER, *WHO, "others", "role")
        if cue.kind == "if":
            return (clause[:at] if "push" in kinds(clause[:at]) else []), "if"
        if cue.kind == "unsure":
            return [], "unsure"
        if cue.kind == "said" and doer not in SPEAKER and first(clause[at:], *WHO, "me", "role"):
            return clause[:at], "said"
        if cue.kind == "hearsay":
            return clause[:at], "said"
        if cue.kind == "hedge" and _is_anothers_view(clause, at):
            return [], "said"
        if cue.kind == "check" and _is_anothers_check(clause, at):
            return [], "said"
    return clause, None


def claim_in(clause: Clause) -> str | None:
    for at, cue in enumerate(clause):
        if cue.kind != "role":
            continue
        before = kinds(clause[:at], but=("pause", "but", "so", "good", "honest"))
        after = kinds(clause[at + 1 :], but=("filler",))
        plain = [kind for kind in before if kind not in ("filler", "word")]
        gap = len(list(takewhile(lambda kind: kind != "be", before[::-1])))
        if plain[-2:] in (["me", "be"], ["my", "be"]) and gap <= 5 and "not" not in plain:
            return cue.value  # "I'm just a humble villager"
        if plain[-1:] == ["me"] and before[-1] != "word" and "seat" not in (*plain, *after[:2]):
            return cue.value  # "I claim seer"
        if plain[-1:] == ["as"] and not {*WHO, "not", "role", "trust", "hedge"} & set(plain):
            return cue.value  # "As the seer"
        if not plain and (after[:1] == ["here"] or after == ["be", "me"]):
            return cue.value  # "Seer here"
    return None


def _is_anothers_view(clause: Clause, at: int) -> bool:
    """Such as "you think I'm the seer", but not "P3 strikes me as good"."""
    holder, held = kinds(clause[:at])[-1:], kinds(clause[at + 1 : at + 3])
    return bool({*holder} & {*WHO, "others"}) and (held[:1] == ["seat"] or held == ["me", "be"])


def _is_anothers_check(clause: Clause, at: int) -> bool:
    """Such as "P2 checked P3", but not "P3 came back good" or "P3 is my check"."""
    before = set(kinds(clause[:at]))
    if first(clause[:at][::-1], *SPEAKER, *WHO, "role") in SPEAKER:
        return {"seat", "link"} <= before  # "1号给我发查杀"
    of_someone = first(clause[at:], "seat", "me") or ("link" in before and seats(clause)[1:])
    goes_on = kinds(clause[at:]).count("check") > 1  # "2号金水3号查杀"
    return bool(before & {"seat", "them", "role"} and of_someone and not goes_on)


def first(clause: Clause, *among: str) -> str | None:
    return next((cue.kind for cue in clause if cue.kind in among), None)


def kinds(clause: Clause, but: tuple[str, ...] = ()) -> list[str]:
    return [cue.kind for cue in clause if cue.kind not in but]


def seats(clause: Clause) -> list[Seat]:
    return [cue.value for cue in clause if cue.kind == "seat"]
