"""Werewolf's roles. Every file in this folder is found by itself; see docs/add-a-role.md."""

from importlib import import_module
from pkgutil import iter_modules

from wolfagents.games.werewolf.roles.base import ROLES

__all__ = ["ROLES"]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
