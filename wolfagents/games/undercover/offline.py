"""The offline model at Undercover. It knows traits of its own word, and nothing of the other."""

import math
from dataclasses import replace
from functools import lru_cache
from random import Random
from statistics import fmean

from wolfagents.engine.asks import Ask, Move
from wolfagents.engine.decisions import Agenda
from wolfagents.engine.events import HOST, Seat, View
from wolfagents.engine.game import Plan
from wolfagents.engine.texts import Texts
from wolfagents.engine.words import likeness, words
from wolfagents.games.undercover.wordbank import Traits, bank

_FITS = 0.8  # a clue below this has something in it that isn't true of my word
_LOOKS_UP = 0.15
_RECOGNISED = 0.75  # the share of a trait's meaning that a clue must hold to be that trait


def plan(view: View, ask: Ask, texts: Texts, rng: Random) -> Plan:
    if view.seat == HOST:
        first, second = rng.sample(rng.choice(ask.data["pairs"] or bank(texts.lang).pairs), 2)
        move = Move("pick_words", {"civilian_word": first, "undercover_word": second})
        return Plan(move, texts("offline.pick", first=first, second=second), 0.9)
    word = view.all("your_word")[0]["word"].lower()
    if traits := bank(texts.lang).traits.get(word):
        return _play(view, ask, traits, texts, rng)
    bluff = _play(view, ask, _borrowed_traits(word, texts), texts, rng)
    return replace(bluff, reasoning=texts("offline.unknown_word"))


def _borrowed_traits(word: str, texts: Texts) -> Traits:
    """For a seat that was taken over with a word from outside the bank. Seats with the same word
    borrow the same traits, so the votes still follow from the clues."""
    known = bank(texts.lang).traits.values()
    safe = [traits for traits in known if word not in " ".join(traits.vague + traits.telling)]
    return Random(word).choice(safe or list(known))


def _play(view: View, ask: Ask, traits: Traits, texts: Texts, rng: Random) -> Plan:
    fits = _fits(view, traits, texts)
    misfits = sum(fit < _FITS for fit in fits.values())
    odd_one_out = view.role == "undercover" or (view.role != "civilian" and 2 * misfits > len(fits))
    if "speak" in ask.tools:
        return _describe(view, traits, odd_one_out, texts, rng)
    return _vote(view, ask, fits, odd_one_out, texts, rng)


def _describe(view: View, traits: Traits, hiding: bool, texts: Texts, rng: Random) -> Plan:
    heard = [speech["text"] for speech in view.speeches]
    # A first clue stays vague, as the undercover would copy anything better.
    careful = hiding or not any(speech["speaker"] == view.seat for speech in view.speeches)
    ranked = traits.vague + traits.telling if careful else traits.telling + traits.vague
    unheard = [trait for trait in ranked if not any(trait in clue for clue in heard)]

    def draft(size: int) -> str:
        # Once every trait has been said, a new clue has to be a new mix of them.
        chosen = rng.sample(unheard[:3] if size == 1 else ranked, size)
        return texts.pick("offline.clue", rng, traits=texts.entries["offline.and"].join(chosen))

    drafts = [draft(size) for size in [1] * len(unheard[:3]) + [2, 2, 2, 3, 3, 3, 4, 4, 4]]
    worn = {text: max((likeness(text, old) for old in heard), default=0) for text in drafts}
    text = next((text for text in drafts if worn[text] < 0.6), min(drafts, key=worn.__getitem__))
    why = "hide" if hiding else "careful" if careful else "prove"
    agenda = Agenda(texts(f"offline.plans.{why}.goal"), (texts(f"offline.plans.{why}.step"),))
    stands = (view.last("plan") or {}).get("goal") == agenda.goal
    move, reasoning = Move("speak", {"text": text}), texts.pick(f"offline.{why}", rng)
    return Plan(move, reasoning, 0.55 if hiding else 0.75, agenda=None if stands else agenda)


def _vote(
    view: View, ask: Ask, fits: dict[Seat, float], odd_one_out: bool, texts: Texts, rng: Random
) -> Plan:
    spies = view.all("sides")[0]["undercover"] - odd_one_out
    fit = {seat: fits.get(seat, _FITS) for seat in ask.targets}
    # The undercover can't know which civilian the others doubt, so any of them will do.
    score = {s: fit[s] >= 1 if odd_one_out and spies else 0 if odd_one_out else fit[s] for s in fit}
    target = min(ask.targets, key=lambda seat: (round(score[seat], 2), rng.random()))
    # If my word is the odd one, those who share it are the undercover.
    weights = {seat: math.exp((5 if odd_one_out else -5) * value) for seat, value in fit.items()}
    beliefs = {
        s: round(min(spies * w / sum(weights.values()), 0.99), 2) for s, w in weights.items()
    }
    why = "vote_hiding" if odd_one_out else "vote_misfit" if fit[target] < _FITS else "vote_unsure"
    reasoning = texts.pick(f"offline.{why}", rng, seat=target, fit=fit[target])
    confidence = 0.6 if odd_one_out else beliefs[target]
    query = Move("review_speeches", {"player": target}) if rng.random() < _LOOKS_UP else None
    return Plan(Move("vote", {"target": target}), reasoning, confidence, beliefs, query=query)


def _fits(view: View, traits: Traits, texts: Texts) -> dict[Seat, float]:
    """For each other player, the share of the traits they have stated that are true of my word."""
    mine = {*traits.vague, *traits.telling}
    my_words = set(words(" ".join(mine)))
    by_seat: dict[Seat, list[float]] = {}
    for speech in view.speeches:
        if speech["speaker"] != view.seat:
            stated = _traits_in(speech["text"], texts.lang)
            true = [trait in mine or my_words.issuperset(words(trait)) for trait in stated]
            # A clue that it can't place may well be true, so it gets the benefit of the doubt.
            by_seat.setdefault(speech["speaker"], []).append(fmean(true) if true else 1.0)
    return {seat: fmean(fits) for seat, fits in by_seat.items()}


@lru_cache(maxsize=1024)
def _traits_in(clue: str, lang: str) -> list[str]:
    """The bank's traits that a clue states: word for word, or else the nearest, if it is near."""
    known = bank(lang)
    traits = sorted({t for each in known.traits.values() for t in each.vague + each.telling})
    if quoted := [trait for trait in traits if trait.lower() in clue.lower()]:
        return [trait for trait in quoted if not any(trait in t != trait for t in quoted)]
    said = set(words(clue))

    def share(trait: str) -> float:
        weights = {word: known.rarity[word] for word in words(trait)}
        return sum(weights[word] for word in said & weights.keys()) / sum(weights.values())

    nearest = max(traits, key=share)
    return [nearest] if share(nearest) >= _RECOGNISED else []
