"""Sets a game up, plays it and records it."""
