"""Takes off what a model copies from the transcript: its own label, and quotes round the whole."""

import re
from collections.abc import Mapping

from wolfagents.engine.events import Seat
from wolfagents.engine.mentions import with_seat_ids

# "P2:", "Mira:", "**Player 2 (villager):**", "P2 says, claiming seer:", "2号玩家发言：", "[P2]"
_LABEL = re.compile(
    r"[*\[【]*(?P<who>[\w ]{2,10}?)(?:[\]】]\**(?: ?[:：])?|\** ?(?:[(（][^()（）\n]{1,20}[)）])?"
    r" ?(?:says|said|发言|说)?(?:[,，] ?(?:claiming|accusing|自称|指认)[\w ]{1,20})*\**[:：]\**)\s*"
)
_QUOTES = {'"': '"', "“": "”", "「": "」", "『": "』"}


def tidied(text: str, speaker: Seat, names: Mapping[Seat, str] | None = None) -> str:
    while (bare := _unquoted(_unlabelled(text, speaker, names))) != text:
        text = bare
    return text


def _unlabelled(text: str, speaker: Seat, names: Mapping[Seat, str] | None) -> str:
    """Another seat's label stays, since it addresses or quotes that player."""
    label = _LABEL.match(text)
    own = label and with_seat_ids(label["who"].strip(), names) == speaker
    return text[label.end() :] if label and own else text


def _unquoted(text: str) -> str:
    if text.startswith('\\"') and text.endswith('\\"'):
        text = text.replace('\\"', '"')
    if len(text) < 2 or _QUOTES.get(text[0]) != text[-1]:
        return text
    inner = text[1:-1]
    # In `"Late," said P3, and "sorry"` the first mark inside closes a quotation, so both stay.
    first = re.search(f"[{text[0]}{text[-1]}]", inner)
    if first and text[0] == '"':
        opens = re.search(r'(?:^|[\s:：(\\说])"\S', inner)
        wrapped = opens is not None and opens.end() - 2 == first.start()
    else:
        wrapped = first is None or first[0] == text[0]
    return inner.replace('\\"', '"').strip() if wrapped else text
