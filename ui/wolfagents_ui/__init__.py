"""The command line, the terminal view and the dashboard. Private: use the command line."""

from pathlib import Path

TEXTS = Path(__file__).with_name("texts")
