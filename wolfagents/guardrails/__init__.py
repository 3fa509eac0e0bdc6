"""Checks on one move, from one seat's view. `agent/guardrails.py` attaches them to the tools."""
