"""Finding things in a finished game, in Chromium. The tests share one game that went badly."""

import json
import re
from itertools import pairwise

import pytest
from dashboard.browsing import press, tab
from dashboard.served import Served
from mock_llm import MockLLM, call, due, first_try, move, reply, seat_of, valid
from playwright.sync_api import expect


def badly(request):
    """P4 never makes a move, and P5 first calls the wrong tool. Beliefs name one seat at a time."""
    seat, (tool, _) = seat_of(request), due(request)
    if seat == "P4":
        return reply(content="I will wait and see.")
    if (seat, tool) == ("P5", "speak") and first_try(request):
        return reply(call("vote", move(target="P6")))
    answer, other = valid(request), {"speak": "P9", "vote": "P8"}.get(tool)
    plan = {"goal": "Stay alive", "steps": ["Listen", f"Then {tool}"]}
    notes = [call("update_belief", {"suspicion": {other: 0.9}}), call("update_plan", plan)]
    if other and seat != other:
        answer.body["choices"][0]["message"]["tool_calls"][:0] = notes
    return answer


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with MockLLM() as llm:
        llm.answer = badly
        site = Served(folder=tmp_path_factory.mktemp("home"), model="mock", base_url=llm.url)
        yield site, site.played(seed=7, options={"board": "nine", "round_limit": 2})
        site.close()


@pytest.fixture
def page(played, visit):
    site, game = played
    return visit(f"{site.url}/#/game/{game}")


def test_fallbacks_and_failures_stand_out_and_lead_to_their_call(played, page):
    site, game = played
    count = site.store.summary(game).fallbacks
    assert count
    tab(page, "Agent behaviour")
    expect(page.locator(".calls-count")).to_contain_text(f"fallbacks: {count}")
    expect(page.locator(".call.fallback")).to_have_count(count)
    expect(page.locator(".call .when").first).to_have_text("Night 1")
    expect(page.locator(".call", has_text="speak").first.locator(".when")).to_have_text("Day 1")

    tab(page, "Traces")
    expect(page.locator(".traces header").first).to_contain_text(f"fallbacks: {count}")
    page.get_by_label("Only failures and fallbacks").check()
    expect(page.locator(".span.invoke_agent.fallback:visible")).to_have_count(count)
    expect(page.locator(".span.depth-1:visible:not(.failed, .fallback)")).to_have_count(0)
    page.get_by_label("Only failures and fallbacks").uncheck()
    page.get_by_role("searchbox", name="Search spans").fill("THE CHECK SHOWS")
    names = page.locator(".span.depth-1:visible .name").all_text_contents()
    assert set(names) == {"execute_tool check_identity"}

    tab(page, "Guardrails")
    expect(page.locator(".tile.fallback b")).to_have_text(str(count))
    expect(page.locator(".accepted.fallback").first).to_be_attached()
    save = page.locator(".save", has_text="(it called vote; due: speak)").first
    save.get_by_role("link", name="Open the call").click()
    expect(page.locator(".span[aria-current]")).to_contain_text("execute_tool vote ✕ illegal move")
    expect(page.locator(".part.chosen")).to_contain_text("rejected")
    expect(page.locator(".part.chosen")).to_be_in_viewport()

    page.locator(".waterfall").focus()
    for key in ("ArrowUp", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator(".span[aria-current]")).to_contain_text("chat mock")
    expect(page.locator(".detail")).to_be_focused()


def test_every_phase_is_labelled_and_one_belief_wipes_no_other(played, page):
    site, game = played
    tab(page, "Beliefs")
    labels = page.locator(".chart .phase")
    expect(labels).to_have_text(["Day 1", "Day 1: the vote", "Day 2", "Day 2: the vote"])
    boxes = [label.bounding_box() for label in labels.all()]
    for a, b in pairwise(sorted(boxes, key=lambda box: (box["y"], box["x"]))):
        assert a["x"] + a["width"] < b["x"] or a["y"] + a["height"] <= b["y"]
    beliefs = [n for n in site.ask("watch", game=game)["lines"] if n["kind"] == "belief"]
    assert {len(line["suspicion"]) for line in beliefs} == {1}
    row = page.locator(".matrix tr", has=page.locator("[scope=row]", has_text="P6"))
    expect(row.get_by_text("90%")).to_have_count(2)


def test_a_replay_keeps_its_place_and_the_story_follows_the_slider(played, page):
    site, game = played
    lines = site.ask("watch", game=game)["lines"]
    number = max(n for n, line in enumerate(lines, 1) if "words" in line and not line["private"])
    speech = page.locator(".speech", has_text=lines[number - 1]["words"])
    page.locator(".story").hover()
    page.mouse.wheel(0, -100_000)
    expect(page.locator(".ending")).not_to_be_in_viewport()
    page.get_by_role("slider").fill(str(number))
    for change in (
        lambda: None,
        lambda: page.get_by_label("View").select_option(label="Spectator"),
        lambda: press(page, "中文"),
        page.reload,
        page.go_back,
    ):
        change()
        expect(speech).to_be_in_viewport()
        expect(page.locator(".status.replay")).to_be_visible()
        expect(page.locator(".ending")).to_be_hidden()


def test_a_move_chosen_by_hand_has_its_row_and_its_marks(played, page):
    page.locator(".thought", has_text="Speak").first.get_by_text("Fork here").click()
    page.get_by_label("I choose the move").check()
    page.get_by_label("Your words").fill("What if I had said this?")
    page.reload()
    expect(page.get_by_label("Your words")).to_have_value("What if I had said this?")
    press(page, "Play the fork")
    expect(page.locator(".outcome")).to_contain_text(["The game", "The game"])
    expect(page.locator(".notice")).to_contain_text(re.compile("You changed .* had said this"))
    original, fork = page.locator(".compare .story").all()
    expect(fork.locator(".differs").first).to_contain_text("What if I had said this?")
    expect(original.locator(".differs").first).to_contain_text("I think")
    expect(original).not_to_contain_text("What if I had said this?")
    expect(fork.locator(".chapter:visible:not(.differs)").first).to_be_attached()
    tab(page, "Agent behaviour")
    expect(page.locator(".call").first).to_contain_text(re.compile("said this.*chosen in a fork"))


def test_the_launch_form_starts_what_it_shows_and_keeps_what_was_typed(played, visit):
    site, _ = played
    page = visit(site.url)
    board, own = page.get_by_label("Board"), page.get_by_role("textbox", name="Your own…")
    board.select_option(label="Your own…")
    own.fill("villager=6")
    own.press("Tab")
    expect(page.get_by_role("alert")).to_contain_text("no wolves")
    own.fill("werewolf=2,guard=1,villager=5")
    assert own.bounding_box()["width"] > 600
    board.select_option("twelve")
    expect(page.locator(".token", has_text="hunter")).to_be_visible()
    board.select_option(label="Your own…")
    expect(page.locator(".token")).to_have_count(3)

    page.get_by_text("More settings").click()
    page.get_by_label("Rules preset").select_option("tournament")
    expect(page.get_by_label("Wolves may self-destruct")).to_be_checked()
    page.get_by_label("🛡️ guard").select_option("random")
    page.get_by_label("Seed").fill("-5")
    page.get_by_text("More settings").click()
    press(page, "Start")
    expect(page.get_by_role("alert")).to_have_text("Seed: use 0 or more.")
    expect(page.get_by_label("Seed")).to_be_focused()
    press(page, "中文")
    page.reload()
    press(page, "开始")
    expect(page.get_by_role("alert")).to_have_text("种子：不能小于 0。")
    page.get_by_label("种子").fill("5")
    press(page, "开始")
    expect(page.locator(".card")).to_have_count(8)
    expect(page.locator(".card", has_text="守卫")).to_contain_text("random")
    game = site.store.games()[0]
    assert (game.setup.seed, game.setup.config.options["self_destruct"]) == (5, True)
    assert "guard=1" in json.dumps(game.setup.config.options)

    page.go_back()
    expect(page.get_by_role("textbox", name="自定义…")).to_have_value(re.compile("guard=1"))
    page.get_by_label("地下城冒险").check()
    assert page.locator("[name=quest]").bounding_box()["width"] > 600


def test_a_plan_leads_from_its_card_to_how_it_changed(page):
    card = page.locator(".card:has(.plan)").first
    expect(card.locator(".plan")).to_contain_text("Stay alive")
    card.locator(".plan").click()
    expect(page.get_by_label("Whose thoughts")).to_have_value(card.get_attribute("data-seat"))
    revised = page.locator(".planned:visible", has_text="Plan revised").first
    expect(revised.locator("ins")).to_have_text("Then vote")
    expect(revised.locator("del")).to_have_text("Then speak")


def test_names_reported_checks_and_the_sheriffs_weight_show(played, visit):
    site, _ = played
    options = {"sheriff": True, "names": "Ada,Bo,Cy,Di,Ed,Flo"}
    for seed in range(20):
        game = site.played(model="offline", seed=seed, options=options)
        lines = site.ask("watch", game=game)["lines"]
        kinds = {line.get("of") for line in lines} | {m for n in lines for m in n.get("marks", ())}
        if {"sheriff_votes", "checked_wolf"} <= kinds and any(n.get("weights") for n in lines):
            break
    page = visit(f"{site.url}/#/game/{game}")
    expect(page.locator(".card h3").first).to_contain_text("Ada")
    expect(page.locator(".speech header", has_text="checked as a wolf").first).to_be_attached()
    expect(page.locator(".votes caption").first).to_have_text("Votes for sheriff")
    weighted = page.locator(".votes tr", has_text="×1.5").first
    expect(weighted.locator(".tally")).to_have_text(f"{weighted.locator('td .chip').count() + 0.5}")
    tab(page, "Agent behaviour")
    page.get_by_label("Outcome").select_option("answered")
    expect(page.locator(".call:visible code").first).to_contain_text("review_")
