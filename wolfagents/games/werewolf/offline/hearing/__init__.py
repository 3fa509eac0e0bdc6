"""What the offline model makes of table talk: claims, reported checks, accusations and defences.

`cues.py` turns words into a few kinds of cue, `reading.py` finds what they say of whom, and
`listening.py` joins that with a speech's own fields, over a whole game.
"""

from wolfagents.games.werewolf.offline.hearing.listening import Talk, listen, understand
from wolfagents.games.werewolf.offline.hearing.reading import Heard, read

__all__ = ["Heard", "Talk", "listen", "read", "understand"]
