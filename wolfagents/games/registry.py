"""Every game that can be played, by name. Ours join as a plugin's do: by being imported."""

from importlib import import_module

from wolfagents.engine.game import GAMES

__all__ = ["BUILT_IN_GAMES", "DEFAULT_GAME", "GAMES"]

BUILT_IN_GAMES = ("werewolf", "undercover", "adventure")
DEFAULT_GAME = "werewolf"

for _name in BUILT_IN_GAMES:
    import_module(f"wolfagents.games.{_name}.game")
