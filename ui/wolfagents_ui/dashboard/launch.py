"""The launch form: what it offers, and the settings that a filled one stands for."""

from random import Random
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from wolfagents.engine import Lang, Texts
from wolfagents.games.registry import GAMES
from wolfagents.settings import (
    BUILT_IN,
    MAX_SEED,
    PER_GAME,
    Config,
    Route,
    check_routes,
    judge_route,
    resolve_route,
)
from wolfagents.store import Legend
from wolfagents_ui.dashboard import Json, Refusal, overview

MAX_TEXT = 500  # characters in one field of the form
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Speed = Annotated[float, Field(ge=0, le=16)]  # 0: no waiting at all
_WHO_PLAYS = {"model", "base_url", "api_key_env", "extra_body"}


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


class Launcher:
    def __init__(self, config: Config) -> None:
        """Raises `ConfigError` for a configured game or model that couldn't be played."""
        config.rules()
        self.config = config
        own = [*config.roles.values(), *config.seats.values()]
        named = [Route(model=name) for name in (*config.models, *BUILT_IN)]
        self._routes: dict[str, Route] = {}
        routes = [resolve_route(config, given) for given in (None, *own, *named)]
        check_routes(config, routes)
        for route in routes:
            self._routes.setdefault(str(route.model), route)
        self._mixed = any(route.model for route in own)

    @property
    def models(self) -> list[str]:
        return list(self._routes)

    def route(self, model: str) -> Route:
        if model not in self._routes:
            raise Refusal(400, "unknown_model", models=self.models)
        return Route(**self._routes[model].model_dump(include=_WHO_PLAYS))

    def catalog(self, lang: Lang) -> Json:
        games = []
        for name, game in GAMES.items():
            texts = game.texts_in(lang)
            fields = game.options_model.model_json_schema()["properties"]
            options = [_option(texts, *field) for field in fields.items()]
            games.append({"name": name, "title": texts("title"), "options": options})
        return {
            "games": games,
            "models": self.models,
            "mixed": self._mixed,
            "max_text": MAX_TEXT,
            **self.config.model_dump(include={"game", "faults"}),
        }

    def preview(self, launch: Launch) -> Json:
        """The cards in play, and every picked option's value once a preset has applied."""
        rules = self.settings(launch).rules()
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
            raise Refusal(400, "seed_with_people")
        if any(len(str(value)) > MAX_TEXT for value in launch.options.values()):
            raise Refusal(400, "too_long", limit=MAX_TEXT)
        # The judge stays on its own server, whichever model the visitor picks.
        given = self.config.model_copy(update={"judge": judge_route(self.config)}).model_dump()
        if launch.game not in (None, self.config.game):
            given |= Config.load().model_dump(include=set(PER_GAME))
        if "board" in launch.options:
            given["board"] = None
        if launch.model:
            for route in (*given["roles"].values(), *given["seats"].values()):
                route |= dict.fromkeys(_WHO_PLAYS)
            given |= self.route(launch.model).model_dump(include=_WHO_PLAYS)
        for role, model in launch.roles.items():
            picked = self.route(model).model_dump(include=_WHO_PLAYS)
            given["roles"][role] = given["roles"].get(role, {}) | picked
        given |= launch.model_dump(include={"game", "lang", "seed", "faults"}, exclude_none=True)
        given |= {"options": given["options"] | launch.options, "humans": launch.humans}
        return Config.load(**given | ({"seed": None} if launch.humans else {}))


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
