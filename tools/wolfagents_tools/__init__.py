"""What a player can do: one pydantic model per tool. Private; see docs/python.md."""
