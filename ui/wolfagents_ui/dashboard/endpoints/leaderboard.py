"""Tournaments' reports, worded as the terminal words them."""

from wolfagents import tournament
from wolfagents_ui.dashboard import Json
from wolfagents_ui.dashboard.api import Stream, endpoint
from wolfagents_ui.dashboard.launch import Text
from wolfagents_ui.dashboard.site import Visitor
from wolfagents_ui.standings import notes, rows, standings_texts, verdicts


@endpoint()
async def leaderboard(visitor: Visitor, chosen: Text = "") -> Stream:
    """The tournaments, and the standings of the chosen one or else the newest."""

    def read() -> Json:
        found = tournament.tournaments(visitor.site.store)
        listed = [{"id": t.id, "created": t.created, "names": t.schedule.names} for t in found]
        shown = found and (chosen or found[0].id)
        return {"tournaments": listed, "report": _report(visitor, shown) if shown else None}

    async for value in visitor.site.changes.values(read):
        yield value


def _report(visitor: Visitor, tournament_id: str) -> Json:
    store = visitor.site.store
    figures = tournament.report(store, tournament_id)
    texts = standings_texts(visitor.lang, tournament.legend_of(store, tournament_id))
    return {
        "id": tournament_id,
        "heading": texts("standings.heading", **figures),
        "side": texts.name(figures["hidden_side"]),
        "entrants": figures["entrants"],
        "rows": rows(texts, figures),
        "verdicts": verdicts(texts, figures),
        "notes": notes(texts, figures),
        "results": [game | {"winner": texts.name(game["winner"])} for game in figures["results"]],
    }
