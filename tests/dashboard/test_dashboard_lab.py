"""From a bad decision to a failing eval, and finding games again, in Chromium."""

import csv
import gzip
import json
import re

from dashboard.browsing import press, tab
from mock_llm import call, due, move, reply, valid
from playwright.sync_api import expect

from wolfagents.store import export_text
from wolfagents_ui.dashboard import recordings

ADVICE = "Vote for the last seat."
KEY = "sk-pasted-0123456789"


def advisable(request):
    """Votes for the first seat, unless its strategy says otherwise."""
    tool, seats = due(request)
    if tool == "vote" and ADVICE in request["messages"][0]["content"]:
        return reply(call("vote", move(target=seats[-1], reasoning="As <b>advised</b>.")))
    return valid(request)


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_text("utf-8-sig")


def test_a_vote_is_reviewed_tried_again_kept_and_fails_its_eval(serve, visit, llm):
    llm.answer = advisable
    site = serve()
    server = {"url": llm.url}
    site.ask("connect", server=server, key=KEY)
    game = site.played(model=site.ask("add_model", server=server, model="mock")["name"])
    stored = export_text(site.store, game)
    page = visit(f"{site.url}/#/game/{game}/review")
    page.locator(".review li").first.get_by_text("Try again").click()
    expect(page.get_by_label("Decision").locator("option:checked")).to_contain_text("Vote")
    expect(page.get_by_label("Strategy")).to_have_value(re.compile(r"\w+ \w+"))
    page.get_by_label("Strategy").fill(ADVICE)
    page.get_by_label("Temperature").fill("3")
    press(page, "Ask again")
    expect(page.get_by_text("Temperature: use 2")).to_be_visible()
    page.get_by_label("Temperature").fill("0.25")
    page.get_by_label("Times").fill("2")
    page.reload()
    expect(page.get_by_label("Strategy")).to_have_value(ADVICE)
    press(page, "Ask again")
    expect(page.get_by_text("2 of 2 tries chose differently")).to_be_visible()
    expect(page.locator(".try.differs .reasoning")).to_have_text(["As <b>advised</b>."] * 2)
    assert llm.requests[-1]["temperature"] == 0.25
    assert export_text(site.store, game) == stored

    page.locator(".try.differs").first.get_by_text("Keep: expect this").click()
    page.get_by_text("Run them").click()
    page.get_by_role("combobox", name="Model").select_option("mock")
    asked = len(llm.requests)
    press(page, "Run")
    expect(page.locator("progress")).to_be_visible()
    assert site.refusal("run_suite", suite="rules") == "grading"
    expect(page.get_by_text("Thresholds missed.")).to_be_visible(timeout=120_000)
    assert {sent["Authorization"] for sent in llm.headers[asked:]} == {f"Bearer {KEY}"}
    page.locator(".failing summary").click()
    expect(page.locator(".failing")).to_contain_text(re.compile("0/5 · it chose.*expect"))
    report = json.loads(saved(page, "Save the report"))
    assert (report["suite"], report["failed"]) == ("decisions", 1)
    expect(page.locator(".report").first).to_contain_text("0/1 0.0% [0.0%, 79.3%]")
    (case,) = map(json.loads, saved(page, "Save cases.jsonl").splitlines())
    assert case["id"] == report["cases"][0]["id"]
    press(page, f"Remove {case['id']}")
    expect(page.get_by_text("None yet.")).to_be_visible()

    page.go_back()
    expect(page.get_by_label("Strategy")).to_have_value(ADVICE)
    press(page, "Fork with these changes")
    expect(page.locator(".notice")).to_contain_text("was given another strategy")
    expect(page.locator(".compare .votes.differs")).not_to_have_count(0)


def test_the_leak_guard_marks_the_words_that_it_blocked(site, visit):
    page = visit(f"{site.url}/#/evals", width=390)
    page.get_by_label("The speech").fill("Good morning, all. I am a werewolf. Let us hear P2.")
    press(page, "Check")
    expect(page.locator(".rejected")).to_contain_text("Blocked: a wolf spoke as a wolf.")
    expect(page.locator("mark")).to_contain_text("werewolf")
    expect(page.locator("mark")).not_to_contain_text(re.compile("morning|P2"))
    page.get_by_role("combobox", name="Game", exact=True).select_option("undercover")
    page.get_by_label("Secret word").fill("coffee")
    press(page, "Check")
    expect(page.get_by_text("It passes.")).to_be_visible()
    page.get_by_label("Speaker's seat").fill("nobody")
    press(page, "中文")
    press(page, "检查")
    expect(page.get_by_role("alert").first).to_have_text(re.compile("^发言者的座位：[^a-z]*$"))
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_history_is_searched_and_an_intervention_is_kept_in_one_action(site, visit):
    calm, faulty = site.played(model="random"), site.played(faults=0.4)
    page = visit(f"{site.url}/#/history")
    found = page.locator(".games code")
    page.get_by_label("Model or agent").fill("RAND")
    expect(found).to_have_text([calm])
    page.get_by_label("Search what was said").fill("no such words")
    expect(page.get_by_text("No game fits.")).to_be_visible()
    for box in page.get_by_role("searchbox").all():
        box.fill("")
    page.get_by_label("Any result").select_option(site.store.game(faulty).winner)
    page.get_by_label("Any guardrail").select_option(label="illegal move")
    expect(found).to_have_text([faulty])

    found.click()
    rows = list(csv.DictReader(saved(page, "CSV").splitlines()))
    assert [row["seat"] for row in rows] == [r.decision.seat for r in site.store.decisions(faulty)]
    tab(page, "Guardrails")
    page.locator(".save", has_text="illegal move").first.get_by_text("Keep as a case").click()
    expect(page.get_by_text("Cases kept: 1.")).to_be_visible()
    assert "illegal" in json.loads(site.ask("kept_cases")["text"])["never"]


def test_a_recording_opens_from_the_start_page(site, serve, visit, tmp_path, monkeypatch):
    game = site.played(game="undercover")
    export = export_text(site.store, game)
    (tmp_path / "en.jsonl.gz").write_bytes(gzip.compress(export.encode()))
    monkeypatch.setattr(recordings, "FOLDER", tmp_path)
    newcomer = serve()
    page = visit(newcomer.url)
    for _ in range(2):
        press(page, "Watch the recording")
        expect(page.locator(".sky")).to_contain_text("An unedited recording")
        expect(page.locator(".status")).to_have_text("Replay")
        expect(page.locator(".ending")).to_be_hidden()
        page.go_back()

    def whole(text):
        return [json.loads(line) | {"revision": 0} for line in text.splitlines()]

    assert whole(export_text(newcomer.store, game)) == whole(export)
    assert newcomer.refusal("open_recording", game="../games") == "no_game"
