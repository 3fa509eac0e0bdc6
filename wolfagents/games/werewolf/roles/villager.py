"""The villager: no power but argument."""

from wolfagents.games.werewolf.roles.base import Role


class Villager(Role):
    name = "villager"
    plain = True
