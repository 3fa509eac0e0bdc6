"""Tries a model with a few real turns, and says what works and what to change."""
