"""Werewolf. Start with `night.py` and `day.py`; each role is one file in `roles/`."""
