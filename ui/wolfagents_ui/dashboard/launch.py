"""The launch form: what it offers, and the settings that a filled one stands for."""

import inspect
from collections import Counter
from random import Random
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from wolfagents.engine import Game, Lang, Texts
from wolfagents.errors import ConfigError
from wolfagents.games.registry import GAMES
from wolfagents.settings import (
    MAX_SEED,
    PER_GAME,
    WHO_PLAYS,
    Config,
    Route,
    judge_route,
    resolve_route,
)
from wolfagents.store import Legend
from wolfagents_ui.dashboard import Json, Refusal, overview, wording
from wolfagents_ui.dashboard.offers import Offers
from wolfagents_ui.dashboard.recordings import recordings

MAX_TEXT = 500  # characters in one field of the form
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Speed = Annotated[float, Field(ge=0, le=16)]  # 0: no waiting at all


class Launch(BaseModel):
    """A visitor names models, and never says where they are."""

    model_config = ConfigDict(extra="forbid")

    game: Text | None = None
    lang: Lang | None = None
    options: dict[Text, Any] = {}
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None
    model: Text | None = None  # None: as configured
    roles: dict[Text, Text] = {}
    faults: Annotated[float, Field(ge=0, le=1)] | None = None
    humans: Annotated[list[Text], Field(max_length=18)] = []
    speed: Speed | None = None


class Edits(BaseModel):
    """What changes in a stored game's seat. Whatever is left out stays."""

    model_config = ConfigDict(extra="forbid")

    model: Text | None = None
    strategy: Annotated[str, Field(max_length=20_000)] | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None


class Launcher:
    def __init__(self, config: Config) -> None:
        """Raises `ConfigError` for a configured game or model that couldn't be played."""
        config.rules()
        self.config, self.offers = config, Offers(config)

    def catalog(self, lang: Lang) -> Json:
        games = []
        for name, game in GAMES.items():
            texts = game.texts_in(lang)
            fields = game.options_model.model_json_schema()["properties"]
            own = inspect.get_annotations(game.options_model)  # these go before inherited ones
            order = sorted(fields, key=lambda option: option not in own)
            options = [_option(texts, option, fields[option]) for option in order]
            games.append({"name": name, "title": texts("title"), "options": options})
        return {
            "games": games,
            "models": self.offers.names,
            "mixed": self.offers.mixed,
            "recordings": {found["lang"]: game_id for game_id, found in recordings().items()},
            "max_text": MAX_TEXT,
            **self.config.model_dump(include={"game", "faults"}),
        }

    def changes(self, edits: Edits) -> Json:
        """As the lab takes them. The game may be older than the agent or provider picked."""
        given = edits.model_dump(exclude={"model"})
        if edits.model:
            tables = _on_their_servers(self.config).model_dump(
                include={"agents", "providers", "prices"}
            )
            given |= tables | self.offers.route(edits.model).model_dump(include=WHO_PLAYS)
            given["prices"] |= self.offers.prices
        return given

    def check(self, launch: Launch) -> Game[Any]:
        """The game that a form describes. What is wrong with it is worded in its language."""
        if launch.game not in (None, *GAMES):
            raise Refusal("unknown_game", games=list(GAMES))
        config = self.settings(launch)
        try:
            rules = config.rules()
        except ConfigError as error:
            if not isinstance(invalid := error.__context__, ValidationError):
                raise Refusal("worded", why=str(error)) from None
            texts, first = GAMES[config.game].texts_in(config.lang), invalid.errors()[0]
            label = "".join(texts.entries.get(f"options.{n}", str(n)) for n in first["loc"][:1])
            raise wording.bad_input(label, first, texts) from None
        deck = Counter(rules.deal(Random(0)).values())
        for role in Counter(wish for wish in launch.humans if wish != "random") - deck:
            raise Refusal("no_free_seat", role=rules.texts.name(role[:40]), count=deck[role])
        return rules

    def preview(self, launch: Launch) -> Json:
        """The cards in play, and every picked option's value once a preset has applied."""
        rules = self.check(launch)
        deck = list(rules.deal(Random(0)).values())
        fields = rules.options.model_json_schema()["properties"]
        return {
            "roles": [
                overview.role(Legend.of(rules, ()), role) | {"count": deck.count(role)}
                for role in sorted(set(deck), key=rules.roles().index)
            ],
            "values": {  # free text stays here: a configured one may be a game's secret
                name: value
                for name, value in rules.options.model_dump(mode="json").items()
                if name in fields
                and _option(rules.texts, name, fields[name])["kind"] not in ("string", "array")
            },
        }

    def settings(self, launch: Launch) -> Config:
        if launch.humans and launch.seed is not None:
            raise Refusal("seed_with_people")
        if any(len(str(value)) > MAX_TEXT for value in launch.options.values()):
            raise Refusal("too_long", limit=MAX_TEXT)
        given = _on_their_servers(self.config).model_dump()
        given["prices"] |= self.offers.prices
        if launch.game not in (None, self.config.game):
            given |= Config.load().model_dump(include=set(PER_GAME))
        if "board" in launch.options:
            given["board"] = None
        if launch.model:
            for route in (*given["roles"].values(), *given["seats"].values()):
                route |= dict.fromkeys(WHO_PLAYS)
            picked = self.offers.route(launch.model)
            agent = picked.model in self.config.agents  # which may build on the configured model
            given |= {"agent": picked.model} if agent else picked.model_dump(include=WHO_PLAYS)
        for role, name in launch.roles.items():
            who = self.offers.route(name).model_dump(include=WHO_PLAYS)
            if who["model"] in self.config.agents:  # it was picked for its own strategy
                who |= {"strategy": None, "temperature": None}
            given["roles"][role] = given["roles"].get(role, {}) | who
        given |= launch.model_dump(include={"game", "lang", "seed", "faults"}, exclude_none=True)
        given |= {"options": given["options"] | launch.options, "humans": launch.humans}
        return Config.load(**given | ({"seed": None} if launch.humans else {}))


def _on_their_servers(config: Config) -> Config:
    """The judge and named agents stay where they are, whichever model the visitor picks."""

    def pinned(route: Route, name: str) -> Route:
        resolved = resolve_route(config, Route(model=name)).with_no_default_key()
        where = {"base_url": resolved.base_url, "api_key_env": resolved.api_key_env}
        return route.model_copy(update=where) if route.model or route.base_url else route

    judge = judge_route(config)
    agents = {name: pinned(route, name) for name, route in config.agents.items()}
    return config.model_copy(
        update={"judge": judge and judge.with_no_default_key(), "agents": agents}
    )


def _option(texts: Texts, name: str, schema: Json) -> Json:
    schema = schema | schema.get("anyOf", [{}])[0]  # an optional field is its first type, or null
    kind = "enum" if "enum" in schema else "examples" if "examples" in schema else schema["type"]
    values = schema[kind] if kind in ("enum", "examples") else []
    return {
        "name": name,
        "label": texts.entries.get(f"options.{name}", name),
        "kind": kind,
        "values": [[value, texts.entries.get(f"values.{value}", value)] for value in values],
        "min": schema.get("minimum"),
        "max": schema.get("maximum"),
    }
