"""What the page is told about a game as a whole."""

from wolfagents.engine import MODES, Lang
from wolfagents.store import GameRow, Legend, SeatSetup
from wolfagents_ui.dashboard import Json


def listed(game: GameRow, lang: Lang | None = None) -> Json:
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
        "models": game.models,
        "faults": config.faults,
        "rounds": game.rounds,
        "winner": game.winner and legend.name(game.winner),
        "fork": game.parent_id
        and {"parent": game.parent_id, "step": game.fork_step, "seat": game.fork_seat},
    }


def god_view(game: GameRow) -> Json:
    """What only the god view adds. A seat's model or temperature would give its role away."""
    legend = game.setup.legend
    return {
        "seed": game.setup.seed,
        "players": {seat: _player(legend, held) for seat, held in game.setup.seats.items()},
        "hidden_side": legend.hidden_side and legend.name(legend.hidden_side),
        "modes": {mode: legend.name(mode) for mode in MODES},
    }


def role(legend: Legend, key: str) -> Json:
    return {
        "key": key,
        "name": legend.name(key),
        "icon": legend.texts.get(f"roles.{key}.icon", "❔"),
    }


def _player(legend: Legend, held: SeatSetup) -> Json:
    player = {"role": role(legend, held.role), "hidden": legend.is_hidden(held.role)}
    if held.route is None:
        return player
    own = held.route.temperature
    return player | {
        "model": held.route.model,
        "temperature": legend.temperatures.get(held.role) if own is None else own,
        "strategy": legend.texts.get(f"roles.{held.role}.strategy", ""),
    }
