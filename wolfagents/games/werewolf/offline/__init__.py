"""The offline model at Werewolf: a rule-based reasoner that sees only its own seat's view."""
