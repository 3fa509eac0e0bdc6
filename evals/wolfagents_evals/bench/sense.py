"""Would offline Werewolf make sense to someone who knows the game? Rates over seeded games.

python -m wolfagents_evals.bench.sense [GAMES]
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from wolfagents.engine import Event, Lang, Seat, Table, View, with_seat_ids
from wolfagents.games.werewolf.options import BOARDS
from wolfagents.settings import Config
from wolfagents_evals.unguarded import plans

Observation = tuple[str, bool]  # what could have happened, and whether it did


def rates(board: str, games: int, lang: Lang = "en") -> dict[str, list[bool]]:
    game, seen = Config.load(board=board, lang=lang).rules(), defaultdict(list)
    for seed in range(games):
        table = Table(game, seed)
        for view, plan in plans(table):
            seen["a decision looks something up"].append(plan.query is not None)
            seen["a decision notes a plan"].append(plan.agenda is not None)
            if plan.move.tool == "speak":
                for name, happened in _in_a_speech(table, view, plan.move.args):
                    seen[name].append(happened)
        for name, happened in _in_a_game(table):
            seen[name].append(happened)
    return seen


def _in_a_speech(table: Table, view: View, said: dict[str, str]) -> Iterator[Observation]:
    text, accused, me = with_seat_ids(said["text"], view.names), said["accusation"], view.seat
    phase = max(at for at, event in enumerate(view.events) if event.type == "phase")
    lately = [event.data for event in view.events[phase:] if event.type == "speech"]
    claims = _claims(view.events)
    if accused:
        reported = {each.get("checked_wolf") for each in (*view.speeches, said)}
        known = {each["speaker"] for each in view.speeches} | reported
        yield "an accusation is of someone unheard and unchecked", accused not in known
    rivals = [seat for seat in view.alive if claims.get(seat) == "seer" and seat != me]
    if view.role == said["claim"] == "seer" and rivals and me in view.alive:
        yield "a seer with a rival accuses nobody", not accused
    if view.events[phase].data["name"] == "runoff" and me in view.alive:
        yield "a runoff speech is against a tied seat", accused in view.all("tie")[-1]["tied"]
    if lately and lately[-1]["accusation"] == me:
        yield "a speaker answers whoever just accused it", lately[-1]["speaker"] in text
    dead = (view.last("dawn") or {"out": ()})["out"]
    opens = view.events[phase].data["name"] == "day" and me in view.alive and not lately
    if opens and (seers := [seat for seat in dead if claims.get(seat) == "seer"]):
        yield "the day's first speech names the dead seers", all(seat in text for seat in seers)
    heard = table.game.understand(view, said["text"])
    invented = any(
        heard[name] and not said[name] for name in ("claim", "checked_wolf", "checked_good")
    )
    yield "a speech is heard as a claim or check that it isn't", invented


def _in_a_game(table: Table) -> Iterator[Observation]:
    assert table.ending
    yield "the village wins", table.ending.winner == "village"
    claims = _claims(tuple(table.events))
    if (seers := [s for s in claims if claims[s] == "seer"]) and len(seers) == 1:
        exiled = [event.data["seat"] for event in table.events if event.type == "exiled"]
        if table.roles[seers[0]] == "seer":
            yield "an uncontested seer is exiled", seers[0] in exiled
    for at, event in enumerate(table.events):
        if event.type == "attack":
            before = View("", tuple(table.events[:at]))
            hunters = {s for s, role in _claims(before.events).items() if role == "hunter"}
            if hunters & set(before.alive):
                yield "the wolves attack a claimed hunter", event.data["target"] in hunters


def _claims(events: tuple[Event, ...]) -> dict[Seat, str]:
    speeches = (event.data for event in events if event.type == "speech")
    return {each["speaker"]: each["claim"] for each in speeches if each["claim"]}


if __name__ == "__main__":
    for board in BOARDS:
        for name, cases in sorted(rates(board, int(sys.argv[1]) if sys.argv[1:] else 300).items()):
            print(f"{board:6} {fmean(cases):6.1%} of {len(cases):5}: {name}")
