"""For improving an agent: see its prompt, try a decision again, and read games as data."""
