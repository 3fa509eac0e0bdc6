"""Tries a model with a few real turns, and says what works and what to change."""

from wolfagents.doctor.findings import Diagnosis
from wolfagents.doctor.rounds import checkup

__all__ = ["Diagnosis", "checkup"]
