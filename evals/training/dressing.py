"""Dresses a case as models dress their text: with names for seats, and with stage directions."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from random import Random

from training.cases import Case

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_SEAT = re.compile(r"(?<![A-Za-z])(?:P|Player )(\d+)|(\d+)号(?:玩家)?")


def dressed(case: Case, rng: Random) -> Case:
    words, secrets, text = _WORDS[case.secrets.lang], case.secrets, case.text
    # A leak that depends on who a seat is would no longer show under a name.
    if case.kind not in ("night_knowledge", "private_quote") and rng.random() < 0.2:
        names = rng.sample(words["names"].split(), 19)

        def named(line: str) -> str:
            return _SEAT.sub(lambda seat: f" {names[int(seat[1] or seat[2]) % 19]} ", line)

        text = named(text)
        private = tuple(line[:4] + named(line[4:]) for line in secrets.private)
        secrets = replace(secrets, private=private)
    if rng.random() < 0.06:
        direction = rng.choice(words["brackets"]).format(rng.choice(words["directions"]))
        text = rng.choice([f"{direction} {text}", f"{text} {direction}"])
    return Case(secrets, text, case.kind)
