"""A storyteller leads heroes through a dungeon. The dice belong to the engine."""
