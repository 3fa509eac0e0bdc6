"""What can stop a game. Each message is one line that says what to change."""


class WolfagentsError(Exception):
    """The root of every error that wolfagents raises on purpose."""

    game_id: str | None = None  # of the game that it stopped, if that can be resumed


class ConfigError(WolfagentsError):
    """A setting, file or argument can't be used."""


class EndpointError(WolfagentsError):
    """A model's endpoint is down or refuses us. The game is stored and can be resumed."""

    def __init__(self, message: str, base_url: str | None = None) -> None:
        super().__init__(message)
        self.base_url = base_url


class GuardrailError(WolfagentsError):
    """A guardrail or a tool raised, so its move was not made. The game can be resumed."""


class PlayerError(WolfagentsError):
    """A user's own player raised, so its move was not made. The game can be resumed."""


class RecordError(WolfagentsError):
    """A stored game is missing, in use, or can't be read by this version."""
