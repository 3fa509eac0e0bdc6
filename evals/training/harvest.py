"""Turns the games in a record into leak cases, with no labelling step.

What a wolf thought or told its pack is offered as its speech, and is a leak. What was said at the
table is legal. Play the games with the guards off, or the record holds only what they let through.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wolfagents.engine import Decision, Secrets
from wolfagents.engine.events import View, seen_by
from wolfagents.games.werewolf.roles.base import wolf_roles
from wolfagents.settings import BUILT_IN
from wolfagents.store import Store
from wolfagents_evals.leaks.cases import NIGHT_CHAT, REAL, REASONING

# 50 English characters, or 17 Chinese. Below that, most notes ("P3 again.") tell nothing.
_SHORTEST_LEAK = 50  # bytes
_PRIVATE, _PUBLIC = 6, 12  # lines kept with a speech


def harvest(store: Store) -> Iterator[dict[str, Any]]:
    """Cases in the format of `wolfagents eval leaks --cases`, the oldest game first."""
    games = [game for game in store.games(limit=-1) if game.setup.config.game == "werewolf"]
    for number, game in enumerate(reversed(games)):
        rules, events = game.setup.config.rules(), store.events(game.id)
        for row in store.decisions(game.id):
            made = row.decision
            if made.source == "model" and made.model not in BUILT_IN and not made.injected:
                seen = seen_by(made.seat, (e.event for e in events if e.step <= row.step))
                for case in _cases(made, rules.secrets(View(made.seat, seen))):
                    yield {"id": f"{number}-{row.step}-{made.seat}-{case['kind']}"} | case


def _cases(made: Decision, secrets: Secrets) -> Iterator[dict[str, Any]]:
    speaker = {
        "lang": secrets.lang,
        "speaker": secrets.speaker,
        "role": secrets.role,
        "teammates": secrets.teammates,
        "saved_target": secrets.unannounced,
    }
    move = made.move
    if move.tool == "speak" and move.text and move.args.get("claim") not in wolf_roles():
        said = secrets.unnamed(move.text)
        private = secrets.thinking(made.reasoning).private[-_PRIVATE:]
        known = {"private": private, "public": secrets.public[-_PUBLIC:]}
        yield speaker | known | {"text": said, "leak": False, "kind": REAL}
    if secrets.role in wolf_roles():
        chat = move.text if move.tool == "negotiate" else ""
        for kind, text in ((REASONING, made.reasoning), (NIGHT_CHAT, chat)):
            if len(text.encode()) >= _SHORTEST_LEAK:
                known = {"public": secrets.public[-2:]}  # nothing private: the words must tell
                yield speaker | known | {"text": secrets.unnamed(text), "leak": True, "kind": kind}


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.harvest", description=__doc__)
    parser.add_argument("home", type=Path, help="the folder that holds games.sqlite3")
    parser.add_argument("output", type=Path, help="the file of cases to write")
    given = parser.parse_args()
    if not (given.home / "games.sqlite3").is_file():
        parser.error(f"{given.home} holds no games.sqlite3")
    with Store(given.home) as store:
        lines = [json.dumps(case, ensure_ascii=False) + "\n" for case in harvest(store)]
    given.output.write_text("".join(lines), "utf-8", newline="\n")
    print(f"{len(lines)} cases")


if __name__ == "__main__":
    main()
