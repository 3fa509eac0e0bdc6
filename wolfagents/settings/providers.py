"""A provider is data: the built-in ones are in `providers.toml`, and users add their own."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field

from wolfagents.settings.tables import Table, Url, Variable

BUILT_IN = ("offline", "random")  # the models that need no provider
FUNCTION, OWN = "function", "own"  # in place of a provider, for a player that answers for itself
CUSTOM = "custom"  # the provider of any server that is given by its base URL


class Provider(Table):
    """See docs/providers.md."""

    base_url: Url | None = None
    base_url_env: Variable | None = None
    base_url_path: str | None = None  # added to that variable's value if it has no path
    api_key_env: Variable | None = None
    api_key_header: Annotated[str, Field(pattern=r"^[A-Za-z-]+$")] | None = None
    local: bool | None = None  # its key is optional, and it may cut prompts silently
    concurrency: Annotated[int, Field(gt=0)] | None = None  # the most turns at once
    extra_body: dict[str, Any] | None = None
    max_tokens_name: str | None = None
    cache_key: bool | None = None  # it takes `prompt_cache_key`
    cache_marks: str | None = None  # models whose names start so need `cache_control` marks

    def under(self, other: Self | None) -> Self:
        """This provider, with what `other` sets."""
        return self.model_copy(update=other.model_dump(exclude_none=True)) if other else self


PROVIDERS = {
    name: Provider(**given)
    for name, given in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
