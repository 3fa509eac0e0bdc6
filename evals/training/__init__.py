"""Trains the Werewolf leak guard's networks. It is in the checkout only, not in the wheel."""
