"""What the page is told about a game as a whole."""

from typing import Any

from wolfagents.engine.decisions import MODES
from wolfagents.engine.game import Game
from wolfagents.engine.texts import Lang, Texts, load_texts
from wolfagents.games.registry import GAMES
from wolfagents.match.seating import layered
from wolfagents.store.rows import GameRow, SeatSetup
from wolfagents_ui.dashboard import Json


def listed(game: GameRow, lang: Lang | None = None) -> Json:
    """A line of the history. It holds nothing that the whole table doesn't know."""
    config = game.setup.config
    texts = load_texts(lang or config.lang, *GAMES[config.game].text_files())
    return {
        "id": game.id,
        "created": game.created,
        "title": texts("title"),
        "lang": config.lang,
        "seats": list(game.setup.seats),
        "people": len(game.setup.people),
        "models": models(game),
        "faults": config.faults,
        "rounds": game.rounds,
        "winner": game.winner and texts.name(game.winner),
        "fork": game.parent_id
        and {"parent": game.parent_id, "step": game.fork_step, "seat": game.fork_seat},
    }


def god_view(game: GameRow) -> Json:
    """What only the god view adds. A seat's model or temperature would give its role away."""
    rules = game.setup.config.rules()
    return {
        "seed": game.setup.seed,
        "players": {seat: _player(rules, plan) for seat, plan in game.setup.seats.items()},
        "hidden_side": rules.hidden_side and rules.texts.name(rules.hidden_side),
        "modes": {mode: rules.texts.name(mode) for mode in MODES},
    }


def models(game: GameRow) -> list[str]:
    if not game.secret:
        return game.setup.models
    # All that were named: one that is missing would tell which role a person holds.
    config = game.setup.config
    routes = [None, *config.roles.values(), *config.seats.values()]
    return sorted({str(layered(config, route).model) for route in routes})


def role(texts: Texts, key: str) -> Json:
    return {"key": key, "name": texts.name(key), "icon": texts(f"roles.{key}.icon")}


def _player(rules: Game[Any], plan: SeatSetup) -> Json:
    player = {
        "role": role(rules.texts, plan.role),
        "hidden": rules.side(plan.role) == rules.hidden_side,
    }
    if plan.route is None:
        return player
    own = plan.route.temperature
    return player | {
        "model": plan.route.model,
        "temperature": rules.persona(plan.role).temperature if own is None else own,
        "strategy": rules.texts(f"roles.{plan.role}.strategy"),
    }
