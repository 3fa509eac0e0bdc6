"""The Evals page: the leak guard on one speech, and the suites. All of it is for the owner."""

import sys
from dataclasses import asdict
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from wolfagents.engine import Lang
from wolfagents.games.registry import GAMES
from wolfagents.settings import Config
from wolfagents.store import Legend
from wolfagents_evals.leaks.cases import LeakCase
from wolfagents_evals.leaks.explaining import explain
from wolfagents_ui.dashboard import Json, Refusal, cases, overview
from wolfagents_ui.dashboard.api import Stream, endpoint
from wolfagents_ui.dashboard.launch import Launch, Text
from wolfagents_ui.dashboard.site import Visitor

Suite = Literal["leaks", "isolation", "faults", "rules", "decisions"]
Said = Annotated[str, Field(max_length=2000)]
_GUARDED = ("werewolf", "undercover")


class Draft(BaseModel):
    model_config = ConfigDict(extra="forbid")

    game: Literal["werewolf", "undercover"]
    lang: Lang
    speaker: Text
    role: Text
    text: Said
    teammates: Annotated[list[Text], Field(max_length=18)] = []
    saved_target: Text | None = None
    word: Text | None = None
    private: Annotated[list[Said], Field(max_length=200)] = []
    public: Annotated[list[Said], Field(max_length=200)] = []


@endpoint()
def guarded_games(visitor: Visitor) -> Json:
    """The games in which a speech can leak, with their roles."""
    games = []
    for name in _GUARDED:
        rules = Config.load(game=name, lang=visitor.lang).rules()
        roles = [overview.role(Legend.of(rules, ()), role) for role in rules.roles()]
        games.append({"name": name, "title": rules.texts("title"), "roles": roles})
    return {"games": games}


@endpoint()
def check_speech(visitor: Visitor, draft: Draft) -> Json:
    """The leak guard's verdict, and the text in three parts: the middle one caused it."""
    case = LeakCase.model_validate(draft.model_dump() | {"leak": False})
    kind, start, end = asdict(explain(case)).values()
    texts, text = GAMES[case.game].texts_in(visitor.lang), case.text
    why = kind and texts.entries.get(f"causes.{kind}", kind)
    return {"why": why, "parts": [text[:start], text[start:end], text[end:]]}


@endpoint()
async def evals(visitor: Visitor) -> Stream:
    site = visitor.site

    def read() -> Json:
        return {
            "runs": {suite: _shown(run) for suite, run in dict(site.grading.runs).items()},
            "kept": list(map(cases.id_of, cases.lines(site.store))),
            "models": site.launcher.offers.names,
        }

    async for value in site.changes.values(read):
        yield value


@endpoint()
async def run_suite(
    visitor: Visitor,
    suite: Suite,
    model: Text = "offline",
    games: Annotated[int, Field(ge=1, le=10_000)] | None = None,
    kept: bool = False,  # the cases that were kept in the page, in place of the shipped ones
) -> Json:
    site = visitor.site
    config = site.launcher.settings(Launch(model=model))
    site.grading.start(
        {
            "suite": suite,
            "config": config.model_dump(mode="json"),
            "graded": model != "offline",
            "games": games,
            "cases": str(cases.file_of(site.store)) if kept and suite == "decisions" else None,
            "keys": {url: to.key() for url, to in site.keys.items()},
            "path": sys.path,
        }
    )
    return {}


@endpoint()
async def stop_suite(visitor: Visitor) -> Json:
    await visitor.site.grading.stop()
    return {}


@endpoint()
async def eval_report(visitor: Visitor, suite: Suite) -> Json:
    """As `wolfagents eval SUITE --json` prints it, so that it can be a baseline."""
    if not (report := visitor.site.grading.runs.get(suite, {}).get("report")):
        raise Refusal("not_now")
    return dict(report)


@endpoint()
def kept_cases(visitor: Visitor) -> Json:
    return {"text": "".join(f"{line}\n" for line in cases.lines(visitor.site.store))}


@endpoint()
def drop_case(visitor: Visitor, case: Text) -> Json:
    cases.put(visitor.site.store, case, None)
    visitor.site.changes.touch()
    return {}


def _shown(run: Json) -> Json:
    """Of a thousand cases, the page lists those that failed."""
    if not (report := run.get("report")):
        return run
    return run | {
        "report": report | {"cases": [case for case in report["cases"] if not case["ok"]]}
    }
