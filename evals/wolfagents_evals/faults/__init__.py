"""Seeded games under injected faults, and a few games that grade a real model."""
