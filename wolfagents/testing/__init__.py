"""One-line tests for a role, a game or a player of your own. They store nothing."""

from typing import Any

from wolfagents.engine import Game
from wolfagents.games.werewolf.roles.base import Role
from wolfagents.settings import Config

__all__ = ["check_game", "check_player", "check_role"]


def check_game(game: type[Game[Any]], **settings: Any) -> None:
    """It finishes, replays, keeps secrets, and can be played by agents and people, with faults.
    `settings` are those of `play`, such as `lang` and `options`."""
    from wolfagents.testing.checks import CHECKS  # it loads the Agents SDK

    config = Config.load(game=game.name, **settings)
    for check in CHECKS:
        check(config)


def check_role(role: type[Role], **settings: Any) -> None:
    """The same, for Werewolf with this role on the board."""
    from wolfagents.games.werewolf.game import Werewolf

    board = {"werewolf": 1 if role.wolf else 2, "seer": 1, "witch": 1, "villager": 2}
    board[role.name] = board.get(role.name, 0) + 1
    check_game(Werewolf, **{"board": board} | settings)


def check_player(player: object, games: int = 3, **settings: Any) -> None:
    """A function or an agent plays every seat, and no move has to be made for it."""
    from wolfagents.testing.checks import needs_no_fallback

    needs_no_fallback(Config.load(player=player, **settings), games)
