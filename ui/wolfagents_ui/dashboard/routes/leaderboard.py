"""Tournaments' reports, worded as the terminal words them."""

from fastapi import APIRouter, Depends, Request

from wolfagents import tournament
from wolfagents_ui.dashboard import Json
from wolfagents_ui.dashboard.gate import language
from wolfagents_ui.dashboard.site import Here, owner_only
from wolfagents_ui.standings import notes, rows, standings_texts, verdicts

router = APIRouter(dependencies=[Depends(owner_only)])


@router.get("/tournaments")
def tournaments(site: Here) -> Json:
    found = tournament.tournaments(site.store)
    return {
        "tournaments": [
            {"id": t.id, "created": t.created, "names": t.schedule.names} for t in found
        ]
    }


@router.get("/tournaments/{tournament_id}")
def standings(site: Here, request: Request, tournament_id: str) -> Json:
    figures = tournament.report(site.store, tournament_id)
    texts = standings_texts(language(request), tournament.legend_of(site.store, tournament_id))
    return {
        "heading": texts("standings.heading", **figures),
        "side": texts.name(figures["hidden_side"]),
        "entrants": figures["entrants"],
        "rows": rows(texts, figures),
        "verdicts": verdicts(texts, figures),
        "notes": notes(texts, figures),
        "results": [game | {"winner": texts.name(game["winner"])} for game in figures["results"]],
    }
