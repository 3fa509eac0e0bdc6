"""The part of the migration to format 2 that SQL can't do. It states what format 1 left implied."""

import json
from contextlib import suppress
from typing import Any

from wolfagents.errors import ConfigError
from wolfagents.settings import Config
from wolfagents.store.legend import Legend

Json = dict[str, Any]

_PROVIDERS = ("openai/", "dashscope/", "deepseek/", "openrouter/", "ollama/")
_PLAYED_UNDER: dict[str, Json] = {
    "werewolf": {
        "characters": False,
        "names": "",
        "manners": "",
        "sheriff": False,
        "speaking_order": "seats",
        "logs_first_split": True,
    },
    "adventure": {"tells_after_roll": True},
}
_STOCK_NAMES = {
    "en": "Aldric Brenna Corwin Dara Edda Fenn Garrick Ilsa Joren Mirel",
    "zh": "阿岚 白术 苍耳 丹朱 飞廉 贺兰 九歌 陆离 南星 青黛",
}


def setup_in_format_2(stored: str) -> str:
    setup = json.loads(stored)
    config = setup["config"]
    setup.pop("rules_version", None)
    setup["judge"] = config["judge"] and _judge(config)
    routes = [r for r in (*(s["route"] for s in setup["seats"].values()), setup["judge"]) if r]
    written = [config, *config["roles"].values(), *config["seats"].values(), config["judge"] or {}]
    one_server = len({route["base_url"] for route in routes} - {None}) == 1
    for route in routes:
        route["timeout"] = config["timeout"]
        if route["base_url"] and one_server:
            route["api_key_env"] = "WOLFAGENTS_API_KEY"
        if not any(each.get("max_tokens") for each in written):
            route["max_tokens"] = None  # it was only the default
    config["options"] |= _PLAYED_UNDER.get(config["game"], {})
    if config["game"] == "adventure":
        given = config["options"]["names"].replace("，", ",").replace("、", ",").split(",")
        unused = set(_STOCK_NAMES[config["lang"]].split()) - {name.strip() for name in given}
        config["options"]["name_lots"] = len(unused)
    with suppress(ConfigError):  # its game or a role is gone, so it is shown by its keys
        roles = {seat["role"] for seat in setup["seats"].values()}
        setup["legend"] = Legend.of(Config.model_validate(config).rules(), roles).model_dump()
    return json.dumps(setup, ensure_ascii=False)


def _judge(config: Json) -> Json:
    judge: Json = config["judge"]
    hosted = judge["model"].lower().startswith(_PROVIDERS)
    inherited = {
        "base_url": None if hosted else config["base_url"],
        "temperature": 0,
        "max_tokens": config["max_tokens"],
        "extra_body": config["extra_body"] if judge["model"] == config["model"] else None,
    }
    return inherited | {name: value for name, value in judge.items() if value is not None}
