"""Watching and inspecting games in Chromium."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

from dashboard.browsing import press, tab
from mock_llm import MockLLM, valid
from playwright.sync_api import expect
from typer.testing import CliRunner

from wolfagents_ui.cli import app

MARKUP = "</script><img src=x onerror=window.hacked=1>${1+1}{{ 7*7 }}"
NIGHT = re.compile("night")


def unsure(line):
    return line.get("shaken") and line["confidence"] < 0.5


def test_start_watch_and_inspect_in_two_browsers(serve, visit):
    site = serve(seed=3, faults=0.3)
    page = visit(site.url)
    page.get_by_role("button", name="Start").press("Enter")
    expect(page.locator(".site")).to_have_class(NIGHT)
    expect(page.locator(".card")).to_have_count(6)
    press(page, "Pause")
    expect(page.locator(".status")).to_have_text("Paused")
    for _ in range(4):
        with page.expect_response("**/control"):
            press(page, "Step")
    expect(page.locator(".speech.private").first).to_be_visible()

    second = visit(page.url)
    second.get_by_label("View").select_option(label="Spectator")
    expect(second.locator(".card .role")).to_have_text(["hidden"] * 6)
    expect(second.locator(".speech.private, .thought")).to_have_count(0)
    second.reload()

    tab(page, "Agent behaviour")
    row = page.locator(".call", has_text="check_identity").first
    row.locator("summary").click()
    expect(row).to_contain_text("The check shows")
    page.get_by_label("Speed", exact=True).select_option(label="No waiting")
    press(page, "Continue")
    expect(second.locator(".ending")).to_be_visible()
    expect(page.locator(".status")).to_have_text("Finished")
    expect(row.locator(".call-body")).to_be_visible()
    assert page.locator(".calls").evaluate("list => list.scrollTop") == 0

    spans = site.store.spans(site.store.games()[0].id)
    calls = [span.attributes for span in spans if span.name.startswith("execute_tool")]
    rejected = [call for call in calls if call["wolfagents.outcome"] == "rejected"]
    assert rejected
    page.get_by_label("Outcome").select_option("rejected")
    expect(page.locator(".call:visible")).to_have_count(len(rejected))
    page.get_by_label("Outcome").select_option(label="All outcomes")
    page.get_by_role("searchbox").fill("THE CHECK SHOWS")
    assert set(page.locator(".call:visible code").all_text_contents()) == {"check_identity"}

    row.get_by_role("link").click()
    expect(page.locator(".span[aria-current]")).to_contain_text("check_identity")
    second.goto(page.url)
    expect(second.locator(".message").first).to_contain_text("You are playing Werewolf")

    tab(page, "Guardrails")
    expect(page.locator(".tile")).to_have_count(8)
    page.locator(".tile", has_text="illegal move").click()
    expect(page.locator(".save:visible h3").first).to_have_text("illegal move")
    expect(page.locator(".save:visible .rejected").first).to_be_visible()
    expect(page.locator(".save:visible .accepted").first).to_be_visible()


def test_a_replay_and_its_beliefs(site, visit):
    for seed in range(20):  # until a player is unsure
        game = site.played(seed=seed, faults=0.3)
        lines = site.ask("watch", game=game)["lines"]
        if any(map(unsure, lines)):
            break
    page = visit(f"{site.url}/#/history")
    page.get_by_text(game).click()
    expect(page.locator(".ending")).to_be_visible()

    def place(fits):
        return next((n, line) for n, line in enumerate(lines, start=1) if fits(line))

    count, thought = place(unsure)
    page.get_by_role("slider").fill(str(count))
    card = page.locator(f".card.unsure[data-seat={thought['seat']}]")
    expect(card).to_contain_text("⚠")
    expect(card).to_have_css("border-top-color", "rgb(224, 39, 45)")
    expect(page.locator(".ending")).to_be_hidden()
    count, honest = place(lambda line: (line.get("confidence") or 1) < 0.5 and not unsure(line))
    page.get_by_role("slider").fill(str(count))
    card = page.locator(f".card[data-seat={honest['seat']}]")
    expect(card.locator(".confidence.fine")).to_have_text(f"{honest['confidence']:.0%}")
    expect(card).not_to_have_class(re.compile("unsure"))
    page.get_by_role("slider").fill(str(place(unsure)[0]))
    page.get_by_label("Whose thoughts").select_option(thought["seat"])
    assert set(page.locator(".thought:visible .chip").all_inner_texts()) == {thought["seat"]}

    page.get_by_role("slider").fill(str(place(lambda line: line.get("night"))[0]))
    expect(page.locator(".site")).to_have_class(NIGHT)
    expect(page.locator(".speech:visible")).to_have_count(0)
    press(page, "Play on")
    expect(page.locator(".speech").first).to_be_visible()
    press(page, "To the end")
    tab(page, "Beliefs")
    expect(page.locator(".matrix .truth[scope=col]")).to_have_count(2)
    expect(page.locator(".series.truth")).to_have_count(2)


def test_a_models_words_stay_text_in_the_page_and_the_export(serve, visit, tmp_path):
    def with_markup(request):
        answer = valid(request)
        answer.body["usage"]["prompt_tokens_details"] = {"cached_tokens": 64}
        message = answer.body["choices"][0]["message"]
        message["reasoning_content"] = f"Privately {MARKUP}"
        called = message["tool_calls"][0]["function"]
        args = json.loads(called["arguments"]) | {"reasoning": MARKUP}
        words = {"text": f"{args['text']} {MARKUP}"} if "text" in args else {}
        called["arguments"] = json.dumps(args | words)
        return answer

    with MockLLM() as llm:
        llm.answer = with_markup
        site = serve(model="mock", base_url=llm.url, leak_guard=False, speech_guard=False)
        game = site.played()
    live = visit(f"{site.url}/#/game/{game}")
    with live.expect_download() as saved:
        press(live, "Save replay")
    saved.value.save_as(tmp_path / "replay.html")

    for page in (live, visit((tmp_path / "replay.html").as_uri())):
        expect(page.locator(".speech.public .words").first).to_contain_text(MARKUP)
        thought = page.locator(".thought").first
        thought.get_by_text("The provider's own reasoning").click()
        expect(thought.locator(".words")).to_have_text([MARKUP, f"Privately {MARKUP}"])
        thought.get_by_role("link", name="Prompt").click()
        expect(page.locator(".stats div", has_text="Cached tokens")).to_contain_text("64")
        assert json.loads(page.locator(".raw pre").first.text_content()) in llm.requests
        tab(page, "Agent behaviour")
        expect(page.locator(".gist").first).to_be_visible()
        assert page.locator(".site img").count() == 0
        assert page.evaluate("window.hacked") is None


def test_other_games_in_chinese_on_a_phone(site, visit):
    page = visit(site.url, width=360)
    press(page, "中文")
    for title, fact in [("谁是卧底", ".card .facts"), ("地下城冒险", ".card h3 span + span")]:
        tab(page, "开局")
        page.get_by_label(title).check()
        if not page.get_by_label("速度").is_visible():  # the form is as it was left
            page.get_by_text("更多设置").click()
        page.get_by_label("速度").select_option(label="不等待")
        press(page, "开始")
        expect(page.locator(".ending")).to_contain_text(re.compile("[一-鿿]"))
        expect(page.locator(".ending")).to_be_in_viewport()
        expect(page.locator(fact).first).to_be_attached()
        for link in page.locator(".tabs a").all():
            link.click()
            expect(page.locator(".tab-body > :visible .chip, .tile, form").first).to_be_attached()
            expect(page.locator(".site")).not_to_have_class(NIGHT)
            assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_leaderboard_leads_to_its_games_behind_a_token(serve, visit):
    site = serve(token="t0ken")
    words = ["tournament", "--games", "2", "--model", "offline", "--model", "random", "--json"]
    with ThreadPoolExecutor() as apart:  # from Playwright's event loop
        report = json.loads(apart.submit(CliRunner().invoke, app, words).result().stdout)
    page = visit(f"{site.url}/#/leaderboard")
    page.get_by_label("Token").fill("t0ken")
    press(page, "Enter")
    expect(page.locator(".notice")).to_contain_text("can't be told apart")
    page.locator(".plot", has_text="Wins as the werewolves").get_by_text("random").click()
    page.locator(".squares a").click()
    (game,) = (row["game_id"] for row in report["results"] if row["hidden"] == "random")
    expect(page).to_have_url(re.compile(game))
    expect(page.locator(".ending")).to_be_visible()

    printed = visit(f"{site.url}/#/token/t0ken")
    expect(printed.get_by_role("button", name="Start")).to_be_visible()
    assert "t0ken" not in printed.url


def test_history_deletes_a_game_once_that_is_confirmed(serve, visit):
    site = serve()
    kept, doomed = site.played(), site.played(game="undercover")
    page = visit(f"{site.url}/#/history")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name=f"Delete {kept}").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name=f"Delete {doomed}").click()
    expect(page.locator(".games a")).to_have_count(1)
    assert [game.id for game in site.store.games()] == [kept]
