"""The record: games, events, decisions and spans in one SQLite file. Private."""
