"""One night. What each role does in it is in the role's own file."""

from wolfagents.engine.asks import Script, together
from wolfagents.games.werewolf.village import Night, Village


def night(village: Village) -> Script[Night]:
    """Wake the roles by their hour; those of the same hour act at the same time."""
    village.moderator.phase("night", night=True)
    tonight = Night()
    hours: dict[int, list[Script[None]]] = {}
    for player in village.living:
        if player.hour is not None:
            hours.setdefault(player.hour, []).append(player.act(tonight))
    for hour in sorted(hours):
        yield from together(hours[hour])
    return tonight
