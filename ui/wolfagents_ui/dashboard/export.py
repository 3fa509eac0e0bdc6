"""One HTML file that replays a game with the page's own modules and styles, and needs no server."""

from typing import Any
from urllib.parse import quote

from jinja2 import Environment

from wolfagents.engine import LANGS
from wolfagents.store import Store, exportable
from wolfagents_ui.dashboard import HERE, STATIC, feed, overview, page_texts, styles, traces
from wolfagents_ui.dashboard.usage import Meter


def html_replay(store: Store, game_id: str) -> str:
    game = exportable(store, game_id)
    spans = store.spans(game.id, content=True)
    # The turns that a fork copied are in an earlier game's trace.
    copied = {row.decision.span_id for row in store.decisions(game.id)} - {s.id for s in spans}
    turns = [turn for span_id in sorted(filter(None, copied)) if (turn := store.span(span_id))]
    about = overview.listed(store, game) | overview.god_view(store, game)
    record = {
        "about": about,
        "status": "finished" if game.winner else "stopped",
        "usage": Meter(store, game.id).read(game),
        "reviews": {lang: overview.review(store, game, lang) for lang in LANGS if game.winner},
        "views": {view: feed.read(store, game, view, 0) for view in (feed.GOD, feed.PUBLIC)},
        "spans": [*map(traces.shown, spans), *(s for t in turns for s in traces.in_full(store, t))],
        "texts": {lang: page_texts(lang) for lang in LANGS},
    }
    # A module in a data: URL has no folder, so its neighbours go by name, through an import map.
    modules = {
        file.name: "data:text/javascript;charset=utf-8,"
        + quote(file.read_text("utf-8").replace('from "./', 'from "'), safe=" =,;:()[]{}/")
        for file in sorted(STATIC.glob("*.js"))
    }
    imports = {"imports": modules}
    return render("replay.html", about=about, record=record, modules=imports, styles=styles())


def render(template: str, **data: Any) -> str:
    jinja = Environment(autoescape=True)
    jinja.policies["json.dumps_kwargs"] = {"ensure_ascii": False}  # and keys stay in their order
    return jinja.from_string((HERE / template).read_text("utf-8")).render(**data)
