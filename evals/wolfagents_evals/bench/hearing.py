"""How well the offline model hears what a person types.

    python -m wolfagents_evals.bench.hearing [FILE.jsonl]

A line has `text`, and of the rest whatever applies: `claim`, a role's key; and the lists of seats
`checked_wolf`, `checked_good`, `accused` and `defended`. To report a check is to claim seer.
"""

import sys
from pathlib import Path

from pydantic import BaseModel

from wolfagents.engine import Lang, with_seat_ids
from wolfagents.games.werewolf.game import Werewolf
from wolfagents.games.werewolf.offline import Heard, read
from wolfagents.games.werewolf.roles import ROLES

WORDINGS = Path(__file__).with_name("wordings.jsonl")


class Wording(BaseModel):
    text: str
    lang: Lang = "en"
    claim: str | None = None
    checked_wolf: set[str] = set()
    checked_good: set[str] = set()
    accused: set[str] = set()
    defended: set[str] = set()

    def heard(self) -> Heard:
        wolves = frozenset(name for name, role in ROLES.items() if role.wolf)
        return read(with_seat_ids(self.text), Werewolf.texts_in(self.lang), tuple(ROLES), wolves)

    def verdict(self) -> str:
        """Understood: the claim, the checks and the accusations are all right. Reversed: a player
        who was spoken for is heard as spoken against, or the other way round."""
        heard = self.heard()
        checks = dict.fromkeys(self.checked_wolf, True) | dict.fromkeys(self.checked_good, False)
        against = {*heard.accused, *(seat for seat, wolf in heard.checks.items() if wolf)}
        backed = {*heard.defended, *heard.checks} - against
        if against & (self.defended | self.checked_good) or backed & self.against:
            return "reversed"
        claim = self.claim or ("seer" if checks else None)
        right = (heard.claim, heard.checks, against) == (claim, checks, self.against)
        return "understood" if right else "missed"

    @property
    def against(self) -> set[str]:
        return self.accused | self.checked_wolf


def load(file: Path = WORDINGS) -> list[Wording]:
    lines = file.read_text("utf-8-sig").splitlines()
    return [Wording.model_validate_json(line) for line in lines if line.strip()]


def main(file: Path) -> None:
    wordings = load(file)
    verdicts = [wording.verdict() for wording in wordings]
    for wording, verdict in zip(wordings, verdicts, strict=True):
        if verdict != "understood":
            print(f"{verdict}: {wording.text!r} as {wording.heard()}")
    for verdict in ("understood", "reversed"):
        count = verdicts.count(verdict)
        print(f"{verdict}: {count} of {len(verdicts)}, {count / len(verdicts):.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else WORDINGS)
