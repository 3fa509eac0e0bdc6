"""The Werewolf engine against recorded games and exact win rates."""
