"""What a player can do. A tool is a function; pydantic makes its schema from the signature."""
