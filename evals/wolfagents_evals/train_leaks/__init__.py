"""Trains the Werewolf leak model: `python -m wolfagents_evals.train_leaks --help`."""
