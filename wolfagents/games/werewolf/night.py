"""One night. What each role does in it is in the role's own file."""

from wolfagents.engine.asks import Script, together
from wolfagents.games.werewolf.village import Night, Village


def night(village: Village) -> Script[Night]:
    """Wake the roles by their hour; those of the same hour act at the same time."""
    village.moderator.phase("night", night=True)
    tonight = Night()
    awake = [player for player in village.living if player.hour is not None]
    for hour in sorted({player.hour for player in awake if player.hour is not None}):
        yield from together([player.act(tonight) for player in awake if player.hour == hour])
    return tonight
