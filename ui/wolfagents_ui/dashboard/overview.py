"""What the page is told about a game as a whole."""

from dataclasses import asdict
from itertools import groupby

from wolfagents.engine import MODES, Lang
from wolfagents.lab import review as reviewing
from wolfagents.store import GameRow, Legend, SeatSetup, Store
from wolfagents_ui.dashboard import Json, traces
from wolfagents_ui.dashboard.recordings import recordings

_LABELS = ("causes.", "outcomes.", "tools.")


def listed(store: Store, game: GameRow, lang: Lang | None = None) -> Json:
    """A line of the history. It holds nothing that the whole table doesn't know."""
    config = game.setup.config
    legend = game.setup.legend.translated(lang)
    return {
        "id": game.id,
        "created": game.created,
        "title": legend.texts.get("title", config.game),
        "lang": config.lang,
        "seats": list(game.setup.seats),
        "people": len(game.setup.people),
        "models": _models(store, game),
        "faults": config.faults,
        "recording": game.id in recordings(),
        "rounds": game.rounds,
        "winner": game.winner and legend.name(game.winner),
        "fork": game.parent_id
        and {"parent": game.parent_id, "step": game.fork_step, "seat": game.fork_seat},
    }


def god_view(store: Store, game: GameRow) -> Json:
    """What only the god view adds. A seat's model or temperature would give its role away."""
    legend = game.setup.legend
    return {
        "seed": game.setup.seed,
        "players": {seat: _player(legend, held) for seat, held in game.setup.seats.items()},
        "hidden_side": legend.hidden_side and legend.name(legend.hidden_side),
        "modes": {mode: legend.name(mode) for mode in MODES},
        "labels": {k: v for k, v in legend.texts.items() if k.startswith(_LABELS)},
        "by_hand": traces.by_hand(store, game),
    }


def review(store: Store, game: GameRow, lang: Lang) -> list[Json]:
    """Why a finished game was won, in sections. Each line has the span of its decision."""
    spans = {
        (row.step, row.decision.seat): row.decision.span_id for row in store.decisions(game.id)
    }
    return [
        {
            "title": reviewing.heading(section, lang),
            "lines": [asdict(line) | {"span": spans.get((line.step, line.seat))} for line in lines],
        }
        for section, lines in groupby(reviewing.review(store, game, lang), lambda n: n.section)
    ]


def role(legend: Legend, key: str) -> Json:
    return {
        "key": key,
        "name": legend.name(key),
        "icon": legend.texts.get(f"roles.{key}.icon", "❔"),
    }


def _models(store: Store, game: GameRow) -> list[str]:
    """With those that played before a fork or a resume put others in their seats."""
    sql = "SELECT DISTINCT json_extract(decision, '$.model') FROM decisions WHERE game_id = ?"
    played = () if game.secret else (row[0] for row in store.query(sql + " ORDER BY step", game.id))
    return list(dict.fromkeys([*filter(None, played), *game.models]))


def _player(legend: Legend, held: SeatSetup) -> Json:
    player = {"role": role(legend, held.role), "hidden": legend.is_hidden(held.role)}
    if held.route is None:
        return player
    own = held.route.temperature
    temperature = legend.temperatures.get(held.role) if own is None else own
    usual = legend.texts.get(f"roles.{held.role}.strategy", "") if held.route.model else ""
    return player | {
        "model": held.route.label,
        "temperature": temperature if held.route.model else None,
        "strategy": held.route.strategy_for(held.role) or usual,
    }
