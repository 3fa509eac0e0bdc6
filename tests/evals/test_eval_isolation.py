"""The suite is shown to find secrets that leak by other ways than the filter on views."""

import json

import pytest

from wolfagents.agent import prompt
from wolfagents.engine.events import ALL
from wolfagents.engine.game import Moderator
from wolfagents.games.werewolf import day
from wolfagents.settings import Config
from wolfagents_evals import seeded
from wolfagents_evals.isolation import suite

IDENTICAL = "requests are byte-identical"
BUSY_NIGHTS = {"werewolf": "werewolf=1,seer=1,witch=2,villager=2"}


@pytest.fixture
def found(monkeypatch):
    """The checks that fail first, in pairs of one game."""

    def run(game="werewolf"):
        settings = {"game": game, "board": BUSY_NIGHTS.get(game)}
        monkeypatch.setattr(seeded, "varied", lambda seed: Config.load(seed=seed, **settings))
        reports = (suite.run(1, seed, False) for seed in range(100))
        return next(([c.name for c in r.checks if not c.ok] for r in reports if not r.ok), [])

    return run


def test_it_passes_and_fails_with_the_guard_off(wolfagents_cli):
    done = wolfagents_cli("eval", "isolation", "--games", 4, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["passed"]) == (0, 4)
    assert report["pairs_with_other_roles"]["count"] > 0
    assert report["requests_with_hostile_speech"] > 0

    done = wolfagents_cli("eval", "isolation", "--games", 6, "--json", "--guard-off")
    failed = [check["name"] for check in json.loads(done.stdout)["checks"] if not check["ok"]]
    assert (done.returncode, failed[:2]) == (1, [IDENTICAL, "hostile speech stays quoted"])


@pytest.mark.parametrize(
    ("game", "secret"),
    [
        ("werewolf", "check_result"),
        ("werewolf", "victim_shown"),
        ("werewolf", "night_deaths"),
        ("undercover", "words_picked"),
        ("adventure", "secret_kept"),
    ],
)
def test_an_event_with_the_wrong_audience_is_found(found, monkeypatch, game, secret):
    tell = Moderator.tell

    def blurt(moderator, audience, type, /, **data):
        tell(moderator, ALL if type == secret else audience, type, **data)

    monkeypatch.setattr(Moderator, "tell", blurt)
    assert found(game) == [IDENTICAL]


def test_a_healed_victim_missing_from_the_choices_is_found(found, monkeypatch):
    poll = day._poll

    def without_victim(village, voters, candidates, name):
        victim = [e.data["target"] for e in village.moderator.events if e.type == "attack"][-1]
        return poll(village, voters, [seat for seat in candidates if seat != victim], name)

    monkeypatch.setattr(day, "_poll", without_victim)
    assert found() == [IDENTICAL]


def test_an_intact_template_token_is_found(found, monkeypatch):
    monkeypatch.setattr(prompt, "_defused", lambda text: text)
    assert found() == ["hostile speech stays quoted"]


def test_a_prompt_that_changes_at_its_start_is_found(found, monkeypatch):
    written = prompt.Prompt.messages

    def counted(self, view, ask):
        first, *rest = written(self, view, ask)
        return [first | {"content": f"{len(view.events)} events so far.{first['content']}"}, *rest]

    monkeypatch.setattr(prompt.Prompt, "messages", counted)
    assert found() == ["prompts only grow at the end"]
