"""People play whole games in Chromium."""

import json
import re
from itertools import count
from random import Random

import pytest
from dashboard.browsing import press, sit_down
from dashboard.served import until
from mock_llm import MockLLM
from playwright.sync_api import expect

from wolfagents.match import seating
from wolfagents.settings import Config

SAID = "I <b>doubt</b> them, turn"
_turns = count()


def take_turn(page):
    """Make a move if one is due, picking the first of whatever is offered."""
    form = page.locator(".turn form")
    if not form.count():
        return
    shown = form.element_handle()
    for place in range(3):  # picking a move may add a row of choices
        if (keys := form.locator(".keys").nth(place)).count():
            keys.get_by_role("radio").first.check()
    for words in form.locator("textarea").all():
        words.fill(f"{SAID} {next(_turns)}")
    expect(confirm := form.locator("button.primary")).to_be_in_viewport(ratio=1)
    confirm.click()
    # What is understood of the words is shown first, if that is news.
    until(lambda: not shown.is_visible() or form.get_by_text("press again").count())
    if shown.is_visible():
        confirm.click()
    shown.wait_for_element_state("hidden")


def play_out(*pages):
    def over():
        for page in pages:
            take_turn(page)
        return all(page.get_by_text("See what they really thought").count() for page in pages)

    until(over, seconds=120)


@pytest.fixture(autouse=True)
def deal(monkeypatch):
    """The page takes no seed for people, so the draw itself is fixed."""

    def deal(seed):
        monkeypatch.setattr(seating.secrets, "randbelow", lambda _: seed)

    deal(1)
    return deal


def moves_made(site):
    made = [row.decision for row in site.store.decisions(site.store.games()[0].id)]
    return {decision.move.tool for decision in made if decision.source == "human"}


@pytest.mark.parametrize(("role", "power"), [("werewolf", "negotiate"), ("witch", "use_potion")])
def test_alone_on_a_phone(site, visit, role, power):
    page = visit(site.url, width=390)
    sit_down(page, role)
    play_out(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator(".ending")).to_be_in_viewport()
    if role == "witch":
        notes = page.locator(".mine li").all_text_contents()
        assert notes[-1].startswith("Night 1 ") and "tonight" not in "".join(notes).lower()
    assert power in moves_made(site)
    page.get_by_text("See what they really thought").click()
    expect(page.locator(".thought").first).to_be_attached()


def test_a_hunter_shoots_and_then_only_watches(serve, visit, deal):
    rules = Config(board="nine").rules()
    deal(next(seed for seed in count() if rules.deal(Random(seed))["P1"] == "hunter"))
    with MockLLM() as llm:  # its wolves attack the first seat
        site = serve(model="mock", base_url=llm.url)
        page = visit(site.url)
        sit_down(page, "hunter", "nine")
        play_out(page)
    assert moves_made(site) == {"shoot", "speak"}
    expect(page.locator(".mine .fate")).to_have_text("died at night")


def test_two_friends_and_an_onlooker(serve, visit):
    site = serve()
    host = visit(site.url)
    host.get_by_label("With friends").check()
    host.get_by_label("Your role").select_option("werewolf")
    host.get_by_label("Friend 1").select_option("seer")
    host.get_by_role("button", name="Start").click()
    expect(host.get_by_text("not here yet")).to_be_visible()
    friend = visit(host.get_by_role("textbox", name="Friend 1").input_value(), width=390)
    expect(friend.locator(".turn")).to_contain_text("The host will start")
    expect(host.get_by_text("joined")).to_be_visible()
    host.get_by_role("button", name="Start the game").click()
    host.get_by_label("Speed").select_option(label="No waiting")

    game = site.store.games()[0]
    onlooker = visit(f"{site.url}/#/history")
    onlooker.get_by_text(game.id).click()
    expect(onlooker.locator(".notice")).to_contain_text("public view")
    expect(friend.locator(".countdown")).to_contain_text("4:")
    take_turn(host)
    take_turn(friend)
    expect(friend.locator(".mine")).to_contain_text("The check shows")
    expect(host.locator(".speech.private", has_text=SAID).first).to_be_visible()
    expect(onlooker.locator(".card .role")).to_have_text(["hidden"] * 6)
    received = json.dumps([page.evaluate("pushed") for page in (onlooker, friend)])
    assert "The check shows" in received
    for secret in (
        SAID,
        "The werewolves are",
        "The deal",
        '"thought"',
        "sure):",
        '"seed"',
        '"span"',
        '"drafts"',
    ):
        assert secret not in received

    site.close()
    expect(friend.get_by_text("Connection lost")).to_be_visible()
    site = serve(port=site.port)
    expect(friend.get_by_text("Connection lost")).to_be_hidden()
    until(lambda: site.ask("watch", game=game.id)["state"]["speed"] == 0)  # the host's page set it
    expect(host.get_by_label("Speed")).to_have_value("0")
    play_out(host, friend)
    expect(onlooker.locator(".thought").first).to_be_attached()  # now the god view
    expect(onlooker.locator(".speech.public", has_text=SAID).first).to_be_attached()


def test_a_missed_turn_falls_back_and_says_so(serve, visit):
    site = serve(human_timeout=2, night_seconds=60)
    page = visit(site.url)
    sit_down(page, "seer")
    expect(page.locator(".turn")).to_contain_text("Time ran out")
    expect(page.locator(".mine")).to_contain_text("The check shows")


def test_what_a_person_has_typed_outlasts_all_but_sending_it(serve, visit):
    site = serve()
    page = visit(site.url)
    sit_down(page, "werewolf")
    page.get_by_label("Your words").fill("Half a thought")
    target = page.locator(".turn .keys label").last
    target.get_by_role("radio").check()
    old_form = page.locator(".turn form").element_handle()

    def is_still_there():
        expect(page.locator(".turn textarea")).to_have_value("Half a thought")
        expect(target.get_by_role("radio")).to_be_checked()

    site.close()
    page.locator(".turn button.primary").click()
    expect(page.get_by_text("The server can't be reached.")).to_be_visible()
    serve(port=site.port)
    old_form.wait_for_element_state("hidden")
    expect(page.get_by_text("The server can't be reached.")).to_have_count(0)
    is_still_there()
    page.reload()
    is_still_there()
    press(page, "中文")
    is_still_there()
    page.get_by_role("link", name="历史").click()
    page.go_back()
    is_still_there()
    page.locator(".turn button.primary").click()
    expect(page.locator(".speech", has_text="Half a thought")).to_be_visible()
    expect(page.locator(".turn form")).to_be_visible()
    assert "Half a thought" not in page.locator(".turn").evaluate(
        "turn => [...turn.querySelectorAll('textarea')].map((words) => words.value)"
    )


def test_a_persons_words_keep_the_forms_rule_and_public_roles_show(site, visit):
    made = site.ask("start", game="undercover", lang="zh", humans=["civilian"], speed=0)
    page = visit(f"{site.url}/#/seat/{made['seat']}")
    press(page, "中文")
    expect(page.locator(".card[data-seat=host] .role")).to_have_text("出题人")
    word, refusals = page.locator(".mine dd").first.inner_text(), set()
    for clue in ("", f"我拿到的词就是{word}，大家听好了。"):
        page.locator(".turn textarea").fill(clue)
        with page.expect_response("**/move"):
            page.locator(".turn button.primary").click()
        expect(refusal := page.locator(".turn footer .alert")).to_have_text(
            re.compile("^[^a-z`]+$")
        )
        refusals.add(refusal.inner_text())
        expect(page.locator(".turn textarea")).to_have_value(clue)
    assert len(refusals) == 2

    made = site.ask("start", game="undercover", humans=["host"], speed=0)
    page.goto(f"{site.url}/#/seat/{made['seat']}")
    expect(page.locator(".turn textarea")).to_have_count(2)
    for box in page.locator(".turn textarea").all():
        box.fill("same")
    page.locator(".turn button.primary").click()
    expect(page.locator(".turn footer .alert")).to_contain_text("different")

    page.goto(f"{site.url}/#/game/{site.played(game='adventure')}/watch?view=@public")
    page.get_by_role("slider").fill("1")
    expect(page.locator(".card .role")).to_have_text(["storyteller", *["hero"] * 3])

    page.goto(site.url)
    page.locator("[name=board]").first.select_option(label="自定义…")
    page.get_by_role("textbox", name="自定义…").fill("狼人=1，女巫=1，村民=3")
    page.get_by_label("我来入座").check()
    page.get_by_label("你的身份").select_option("witch")
    press(page, "开始")
    expect(page.locator(".turn .keys span").last).to_have_text(re.compile("^(不用药|用.药.*)$"))
    expect(page.locator(".turn .keys")).not_to_contain_text("使用")


def test_a_person_sees_what_was_understood_and_can_correct_it(site, visit):
    made = site.ask(
        "start", humans=["seer"], speed=0, options={"board": "werewolf=1,seer=1,villager=6"}
    )
    site.answer(made["seat"], site.turn(made["seat"]))
    page = visit(f"{site.url}/#/seat/{made['seat']}", width=390)
    words, wolf = page.get_by_label("Your words"), page.get_by_label("Report a check: wolf")
    other = page.get_by_label("Accuse").locator("option").last.get_attribute("value")
    expect(wolf).to_have_count(0)
    words.fill(f"Seer here. Last night I looked at {other} and saw a werewolf.")
    expect(page.get_by_label("Claim a role")).to_have_value("seer")
    expect(wolf).to_have_value(other)
    wolf.select_option(label="No")
    page.locator(".turn button.primary").click()
    said = page.locator(".speech", has_text="Seer here. Last night").locator("header")
    expect(said).to_contain_text("claims seer")
    expect(said).not_to_contain_text("checked")
