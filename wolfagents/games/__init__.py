"""The games, one folder each. Private."""
