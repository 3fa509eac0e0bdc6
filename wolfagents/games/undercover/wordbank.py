"""The built-in word pairs, and what the offline model knows about each word."""

import math
import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wolfagents.engine.words import words


@dataclass(frozen=True, slots=True)
class Traits:
    vague: list[str]  # true of similar things too
    telling: list[str]


@dataclass(frozen=True, slots=True)
class Bank:
    pairs: list[tuple[str, str]]
    traits: dict[str, Traits]
    rarity: dict[str, float]  # of each word in a trait; "the" says less than "caffeine"


@cache
def bank(lang: str) -> Bank:
    with (Path(__file__).parent / "bank" / f"{lang}.toml").open("rb") as file:
        entries = tomllib.load(file)["pairs"]
    traits = {
        word: Traits(entry["shared"], entry[own])
        for entry in entries
        for word, own in zip(entry["words"], ("first", "second"), strict=True)
    }
    used = Counter(w for t in traits.values() for w in set(words(" ".join(t.vague + t.telling))))
    rarity = {word: math.log(len(traits) / count) for word, count in used.items()}
    return Bank([(entry["words"][0], entry["words"][1]) for entry in entries], traits, rarity)
