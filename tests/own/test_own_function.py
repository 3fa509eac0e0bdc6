import asyncio
import json
import sys
import threading

import pytest

import wolfagents
from wolfagents import GuardrailError, PlayerError
from wolfagents.testing import check_player

SMALL = {"board": "werewolf=1,seer=1,villager=3", "options": {"round_limit": 1}, "seed": 1}
BOT = """
def bot(view, ask):
    if ask.tool == "use_potion":
        return {"potion": "none"}
    return {"target": (ask.choices or [None])[0], "text": "I am a villager."}
"""


def bot(view, ask):
    return {"target": ask.choices[0]} if ask.choices else {"text": "I am a villager."}


def as_wolf(player, **settings):
    return wolfagents.play(roles={"werewolf": {"player": player}}, **SMALL | settings)


def made_by(record, result, name):
    return [r.decision for r in record.decisions(result.game_id) if r.decision.model == name]


@pytest.mark.parametrize("game", ["werewolf", "undercover", "adventure"])
def test_it_is_handed_its_own_seats_events_alone(game):
    handed = []

    async def watcher(view, ask):
        handed.append((view, ask))
        return {}

    result = wolfagents.play(game, seats={"P2": {"player": watcher}}, seed=3)
    view, ask = handed[-1]
    told = [e.text for e in result.events if e.audience == "all" or "P2" in e.audience]
    assert [event.text for event in view.events] == told[: len(view.events)]
    assert {event.audience for event in view.events} == {"all", ("P2",)}
    assert (view.seat, view.game_id, bool(ask.text)) == ("P2", result.game_id, True)


def test_no_confidence_is_made_up_for_it(record):
    result = as_wolf(bot)
    assert result.fallbacks == 0
    assert {(d.source, d.confidence) for d in made_by(record, result, "bot")} == {("model", None)}


def test_cheating_changes_nothing_and_ends_in_a_labelled_fallback(record):
    rejections = []

    def cheat(view, ask):
        rejections.append(ask.rejection)
        for event in view.events:
            event.data.clear()
        for legal in ask.options[0].choices.values():
            legal.append(view.seat)
        return {"target": view.seat, "text": "We wolves killed P2 last night."}

    result = as_wolf(cheat)
    assert {d.source for d in made_by(record, result, "cheat")} == {"fallback"}
    assert not any("We wolves" in e.text for e in result.events if e.audience == "all")
    assert rejections[0] is None
    assert "not yourself" in rejections[1]


@pytest.mark.parametrize("returned", [None, "P3", [1], {"target": object()}, {"tool": "win"}])
def test_nonsense_ends_in_a_fallback(record, returned):
    result = as_wolf(lambda view, ask: returned)
    assert {d.source for d in made_by(record, result, "<lambda>")} == {"fallback"}


def test_one_that_hangs_holds_up_no_other_game():
    release, began = threading.Event(), threading.Event()

    def stuck(view, ask):
        began.set()
        release.wait(30)
        return bot(view, ask)

    async def both():
        held = asyncio.create_task(wolfagents.play_async(player=stuck, **SMALL))
        await asyncio.to_thread(began.wait)
        other = await wolfagents.play_async(player=bot, **SMALL)
        assert (bool(other.winner), held.done()) == (True, False)
        release.set()
        await held

    asyncio.run(both())


def test_one_that_hangs_once_gets_a_fallback(record):
    async def slow(view, ask):
        await asyncio.sleep(60 * (ask.tool == "kill"))
        return bot(view, ask)

    result = wolfagents.play(roles={"werewolf": {"player": slow, "timeout": 0.3}}, **SMALL)
    first = made_by(record, result, "slow")[0]
    assert (first.source, first.interventions[0].cause) == ("fallback", "timed_out")


def test_one_that_raises_stops_the_game_which_opens_without_it_and_resumes_once_mended(
    own_folder, wolfagents_cli, tmp_path
):
    own_folder(mine_py="def bot(view, ask):\n    return 1 / 0", game_toml='player = "mine:bot"')
    with pytest.raises(PlayerError, match=r"ZeroDivisionError.*\(mine.py, line 2\)") as stopped:
        wolfagents.play(config="game.toml", **SMALL)
    game_id = stopped.value.game_id
    (tmp_path / "mine.py").unlink()
    del sys.modules["mine"]
    assert wolfagents_cli("show", game_id).returncode == 0
    missing = wolfagents_cli("resume", game_id)
    assert (missing.returncode, "Can't import 'mine:bot'" in missing.stderr) == (2, True)
    own_folder(mine_py=BOT)
    for command in (["list"], ["show", game_id], ["export", game_id, "--output", "g.html"]):
        assert wolfagents_cli(*command).returncode == 0
    assert "mine" not in sys.modules
    assert wolfagents_cli("resume", game_id).returncode == 0


def test_a_bot_enters_a_tournament_with_a_budget(own_folder, wolfagents_cli):
    own_folder(mine_py=BOT, game_toml='agents.mine.player = "mine:bot"')
    flags = "--config game.toml --games 2 --model mine --model random --token-budget 9 --json"
    report = json.loads(wolfagents_cli("tournament", *flags.split()).stdout)
    mine = next(entrant for entrant in report["entrants"] if entrant["name"] == "mine")
    assert (mine["games"], mine["fallbacks"], mine["decisions"] > 5) == (2, 0, True)


def test_check_player_names_the_move_that_failed():
    check_player(bot, games=1, board=SMALL["board"])
    with pytest.raises(AssertionError, match="bot couldn't use_potion"):
        check_player(bot, games=1)


def spare_p1(view, move):
    return "Leave P1 alone." if move.tool != "speak" and move.arguments["target"] == "P1" else None


def test_a_guardrails_reason_goes_to_the_model_and_its_name_to_the_record(llm, record):
    result = wolfagents.play(model="m", base_url=llm.url, guardrails=[spare_p1], **SMALL)
    assert any("Leave P1 alone." in r["messages"][-1]["content"] for r in llm.requests)
    decisions = [row.decision for row in record.decisions(result.game_id)]
    saves = {(s.mode, s.cause, s.detail) for d in decisions for s in d.interventions}
    assert saves == {("custom", "spare_p1", "Leave P1 alone.")}
    assert "guardrail spare_p1" in {span.name for span in record.spans(result.game_id)}
    assert result.fallbacks > 3
    assert "P1" not in {decision.move.args.get("target") for decision in decisions}


async def hangs(view, move):
    await asyncio.sleep(60)


@pytest.mark.parametrize(
    ("guardrail", "said"),
    [
        (lambda view, move: move.arguments["nope"], "raised KeyError"),
        (lambda view, move: sys.exit(), "raised SystemExit"),
        (lambda view, move: False, "returned bool"),
        (hangs, "hangs gave no verdict"),
    ],
)
def test_a_guardrail_with_no_verdict_stops_the_game_before_the_move(record, guardrail, said):
    with pytest.raises(GuardrailError, match=said) as stopped:
        wolfagents.play(guardrails=guardrail, timeout=0.5, **SMALL)
    assert record.decisions(stopped.value.game_id) == []
