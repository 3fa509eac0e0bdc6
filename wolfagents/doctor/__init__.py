"""Tries a model with a few real turns, and says what works and what to change."""

from wolfagents.doctor.findings import Diagnosis
from wolfagents.doctor.listing import listed_models
from wolfagents.doctor.rounds import checkup

__all__ = ["Diagnosis", "checkup", "listed_models"]
