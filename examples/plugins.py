"""Tests the role in fox.py and the game in coin.py, then plays each."""

from coin import Coin
from fox import Fox

import wolfagents
from wolfagents.testing import check_game, check_role

check_role(Fox)
check_game(Coin)

print(wolfagents.play("coin", plugins=["coin"]).winner)
print(wolfagents.play(board="werewolf=2,fox=1,seer=1,villager=3", plugins=["fox"]).winner)
