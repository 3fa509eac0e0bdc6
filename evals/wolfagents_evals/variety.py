"""A game, a language and options for each seed, so that a run of seeds covers them all."""

from collections import Counter
from contextlib import suppress
from random import Random
from typing import Any

from wolfagents.engine import LANGS
from wolfagents.errors import ConfigError
from wolfagents.games.registry import GAMES
from wolfagents.games.werewolf.options import BOARDS, MAX_SEATS, MIN_SEATS
from wolfagents.games.werewolf.roles import ROLES
from wolfagents.match.seating import set_up
from wolfagents.settings import Config

_TRIES = 200


def varied(seed: int) -> Config:
    """Games and languages take turns. Options are drawn until they make a playable game."""
    turns = ["werewolf", *GAMES]  # twice, for it has most of the rules
    name, lang = turns[seed % len(turns)], LANGS[seed // len(turns) % len(LANGS)]
    rng = Random(f"{seed}/options")
    for _ in range(_TRIES):
        fields = GAMES[name].options_model.model_json_schema()["properties"]
        drawn = {option: _draw(field, rng) for option, field in fields.items()}
        options = {option: value for option, value in drawn.items() if value is not None}
        if name == "werewolf":
            options["board"] = _board(rng)
        with suppress(ConfigError):
            config = Config.load(game=name, lang=lang, seed=seed, options=options)
            set_up(config)
            return config
    raise ConfigError(f"Found no playable options for {name} in {_TRIES} draws.")


def _draw(field: dict[str, Any], rng: Random) -> Any:
    """A value that an option's JSON schema allows, or None to leave it alone."""
    if "enum" in field:
        return rng.choice(field["enum"])
    if field.get("type") == "boolean":
        return rng.random() < 0.5
    if field.get("type") == "integer" and {"minimum", "maximum", "default"} <= field.keys():
        return rng.randint(field["minimum"], min(field["maximum"], field["default"] + 3))
    return None


def _board(rng: Random) -> str | dict[str, int]:
    # A game's cost grows with the square of its seats, so large tables are the rare ones.
    if rng.random() < 0.15:
        return rng.choices(list(BOARDS), [16 / 4**place for place in range(len(BOARDS))])[0]
    seats = min(MIN_SEATS + int(rng.expovariate(0.55)), MAX_SEATS)
    wolves = rng.randint(1, seats // 3)
    others = [name for name, role in sorted(ROLES.items()) if not role.wolf]
    deck = rng.choices(others, [2 if ROLES[name].plain else 1 for name in others], k=seats - wolves)
    pack = [name for name, role in sorted(ROLES.items()) if role.wolf]
    return dict(Counter(deck + [pack[(seats + n) % len(pack)] for n in range(wolves)]))
