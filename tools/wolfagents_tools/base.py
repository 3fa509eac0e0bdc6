"""What all tools share."""

from typing import Annotated, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

from wolfagents_tools.fields import Fraction


class Tool(BaseModel):
    """A tool's arguments. Its descriptions are in the games' texts, under `tools.<name>`."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    name: ClassVar[str]
    # Arguments that the player writes freely. All others are picked from an ask's choices.
    words: ClassVar[tuple[str, ...]] = ()
    # Whether the whole table will read `text`, which puts it under the speech guards.
    public: ClassVar[bool] = False

    @classmethod
    def wanted(cls) -> list[str]:
        """The arguments that a model is told to give."""
        fields = cls.model_fields.items()
        return [
            name
            for name, field in fields
            if field.is_required() or name in ("reasoning", *cls.words)
        ]


class Action(Tool):
    """A tool that answers an ask. Reasoning comes first, so a model thinks before it picks;
    but a move that comes without it is still whole."""

    reasoning: Annotated[str, BeforeValidator(lambda given: given or "")] = ""
    confidence: Fraction
