"""The providers, and how a model's name picks one."""

from dataclasses import dataclass, field
from typing import Any

from wolfagents.errors import ConfigError
from wolfagents.models.offline import BUILT_IN


@dataclass(frozen=True, slots=True)
class Provider:
    base_url: str
    key_name: str
    key_needed: bool = True
    concurrency: int | None = 16  # turns at once
    defaults: dict[str, Any] = field(default_factory=dict)


CUSTOM = "custom"  # any server given by its base URL

# Thinking is off by default: with it, DeepSeek ignores a role's temperature, and both refuse
# to be told that a tool call is required. `extra_body` turns it back on.
PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "dashscope": Provider(
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        "DASHSCOPE_API_KEY",
        defaults={"enable_thinking": False},
    ),
    "deepseek": Provider(
        "https://api.deepseek.com/v1",
        "DEEPSEEK_API_KEY",
        defaults={"thinking": {"type": "disabled"}},
    ),
    "openrouter": Provider("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    # Ollama queues what it can't run, and time in its queue would count against the timeout.
    "ollama": Provider("http://127.0.0.1:11434/v1", "OLLAMA_API_KEY", False, concurrency=1),
    CUSTOM: Provider("", "WOLFAGENTS_API_KEY", key_needed=False, concurrency=None),
}


def names_provider(model: str) -> bool:
    provider, _, name = model.partition("/")
    return bool(name) and provider.lower() in PROVIDERS.keys() - {CUSTOM}


def has_own_home(model: str) -> bool:
    """Whether the name alone says where the model is, so that it inherits no base URL."""
    return model in BUILT_IN or names_provider(model)


def split_model(model: str, base_url: str | None) -> tuple[str, str]:
    """The provider, and its own name for the model. A built-in model is its own provider."""
    if model in BUILT_IN:
        return model, model
    if base_url:
        return CUSTOM, model  # whole, since names such as "openai/gpt-oss-20b" hold a slash
    if not names_provider(model):
        providers = ", ".join(name for name in PROVIDERS if name != CUSTOM)
        raise ConfigError(
            f"Unknown model {model[:80]!r}. Use offline, provider/name ({providers}), "
            "or a plain name with --base-url."
        )
    provider, _, name = model.partition("/")
    return provider.lower(), name
