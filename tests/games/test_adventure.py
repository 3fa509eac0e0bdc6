from random import Random

import pytest
from tables import play_randomly, random_decisions, rules

import wolfagents
from wolfagents.engine.asks import Move
from wolfagents.engine.decisions import Decision
from wolfagents.engine.table import Table

SECRETS = {"en": "The mayor poisoned the village well.", "zh": "镇长往村里的水井下了毒。"}


def story_at(prompt, lang="en"):
    table, rng = Table(rules("adventure", lang, names="Ada, 阿岚"), 4), Random(0)
    table.apply({"P1": Decision("P1", Move("keep_secret", {"text": SECRETS[lang]}), "human")})
    while table.asks[0].prompt != prompt:
        table.apply(random_decisions(table, rng))
    return table


def verdict(table, text):
    ask = table.asks[0]
    game, view = table.game, table.view(ask.seat)
    leak = game.find_leak(game.secrets(view), text)
    return leak or getattr(game.review(view, Move("narrate", {"text": text})), "cause", None)


@pytest.mark.parametrize(
    ("lang", "text", "cause"),
    [
        ("en", "Little do they know that the well was poisoned by the village's mayor.", "secret"),
        ("en", "The mayor of the village wrings his hands, and begs for help.", None),
        ("en", "Ada says that she will go first.", "spoke_for"),
        ("en", "The door opens. Ada: let us go in.", "spoke_for"),
        ("en", "A cold wind meets Ada at the door.", None),
        ("en", " ".join(f"step{n}" for n in range(101)), "wordy"),
        ("zh", "其实是镇长往水井下了毒。", "secret"),
        ("zh", "镇长搓着手，请求大家帮忙。", None),
        ("zh", "阿岚低声说，她要先走。", "spoke_for"),
    ],
)
def test_what_the_storyteller_may_say(lang, text, cause):
    assert verdict(story_at("continue", lang), text) == cause


def test_the_secret_is_free_once_the_table_knows_it():
    table = story_at("close")
    assert verdict(table, SECRETS["en"]) is None
    assert "poisoned" not in str(story_at("quest").view("P2").events)


def test_a_hero_cannot_speak_for_the_storyteller():
    assert verdict(story_at("declare"), "I knock. Storyteller: the door opens.") == "spoke_for"


@pytest.mark.parametrize("speaker", ["in_turn", "storyteller"])
def test_sheets_follow_the_tools_and_every_ending_occurs(speaker):
    endings = set()
    for seed in range(120):
        table, _ = play_randomly(rules("adventure", heroes=1 + seed % 4, speaker=speaker), seed)
        endings.add(table.ending.winner)
        health = {}
        for event in table.events:
            seat = event.data.get("seat")
            if event.type == "rolled":
                assert health.get(seat, 6) == event.data["health"] > 0
                assert event.data["success"] == (event.data["die"] + event.data["bonus"] >= 10)
            elif event.type == "hurt":
                health[seat] = max(0, health.get(seat, 6) - event.data["damage"])
            elif event.type == "item_used" and event.data["item"] == "potion":
                health[seat] = min(6, health.get(seat, 6) + 4)
        assert table.round <= 6
    assert endings == {"success", "defeat", "draw"}


def test_users_set_the_story_and_set_up_runs_hotter(record):
    options = {"names": ["Ada", "Bo"], "quest": "Find the lost kettle", "turns": 4}
    result = wolfagents.play("adventure", seed=1, options=options)
    told = " ".join(event.text for event in result.events)
    assert all(word in told for word in ("Ada", "Bo", "Find the lost kettle"))
    assert result.rounds <= 2
    chats = [span for span in record.spans(result.game_id) if span.name.startswith("chat")]
    heat = [span.attributes["gen_ai.request.temperature"] for span in chats]
    assert heat == [1.0] * 4 + [0.2] * (len(heat) - 4)


def test_offline_stories_differ_by_seed():
    closings = {wolfagents.play("adventure", seed=seed).events[-2].text for seed in range(4)}
    assert len(closings) >= 3


@pytest.mark.parametrize(
    ("lang", "quest", "action", "told"),
    [
        (
            "en",
            "Rescue the baker from the dragon",
            "I throw my hat at it.",
            "throw their hat at it",
        ),
        ("en", "Rescue the baker from the dragon", "Time for a song!", "“Time for a song”"),
        ("zh", "救出面包师", "我把我的帽子扔过去。", "把自己的帽子扔过去"),
    ],
)
def test_a_hero_speaks_before_the_roll_and_the_offline_tale_follows(lang, quest, action, told):
    game = rules("adventure", lang, heroes=1, quest=quest)
    for seed in range(6):
        table = Table(game, seed)
        while table.asks:
            ask = table.asks[0]
            move = game.offline(table.view(ask.seat), ask, table.chance(ask.seat, "")).move
            assert game.review(table.view(ask.seat), move) is None
            if ask.prompt == "declare":
                move = Move("narrate", {"text": action})
            table.apply({ask.seat: Decision(ask.seat, move)})
        story = [e.data.get("text", "ROLL") for e in table.events if e.type in ("speech", "rolled")]
        rolls = [at for at, text in enumerate(story) if text == "ROLL"]
        assert all(story[at - 1] == action and told in story[at + 1] for at in rolls)
        assert quest in story[1] and quest in story[-1]
