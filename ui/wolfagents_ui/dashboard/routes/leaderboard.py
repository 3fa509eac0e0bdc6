"""Tournaments' reports, worded as the terminal words them."""

from fastapi import APIRouter, Depends, Request

from wolfagents.engine.texts import Lang, Texts, load_texts
from wolfagents.games.registry import GAMES
from wolfagents_evals.tournament import report, stored
from wolfagents_ui import TEXTS
from wolfagents_ui.dashboard import HERE, Json
from wolfagents_ui.dashboard.gate import language
from wolfagents_ui.dashboard.site import Here, owner_only

router = APIRouter(dependencies=[Depends(owner_only)])


@router.get("/tournaments")
def tournaments(site: Here) -> Json:
    rows = stored.tournaments(site.store)
    return {
        "tournaments": [{"id": t.id, "created": t.created, "names": t.plan.names} for t in rows]
    }


@router.get("/tournaments/{tournament_id}")
def standings(site: Here, request: Request, tournament_id: str) -> Json:
    figures = report.report(site.store, tournament_id)
    texts, entrants = _texts(figures["game"], language(request)), figures["entrants"]
    names = [key.rpartition(".")[2] for key in texts.entries if key.startswith("standings.rows.")]
    rows = {
        name: {
            "label": texts(f"standings.rows.{name}", side=figures["hidden_side"]),
            "cells": [texts(f"standings.cells.{name}", **entrant) or "–" for entrant in entrants],
        }
        for name in names
    }
    notes = [texts("standings.sweep", **entrant) for entrant in entrants if entrant["rating"]]
    return {
        "heading": texts("standings.heading", **figures),
        "side": texts.name(figures["hidden_side"]),
        "entrants": entrants,
        "rows": rows,
        "verdicts": [texts("standings.comparison", **pair) for pair in figures["comparisons"]],
        "notes": [*filter(None, notes), *texts("standings.notes", **figures).splitlines()],
        "results": [game | {"winner": texts.name(game["winner"])} for game in figures["results"]],
    }


def _texts(game: str, lang: Lang) -> Texts:
    return load_texts(lang, *GAMES[game].text_files(), TEXTS, HERE.parent / "standings")
