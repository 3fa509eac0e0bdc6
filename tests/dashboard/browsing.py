"""What a visitor does in the page."""

from playwright.sync_api import expect


def tab(page, name):
    page.locator("nav").get_by_role("link", name=name, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sit_down(page, role, board="six"):
    page.get_by_label("Board").select_option(board)
    page.get_by_label("Take a seat").check()
    page.get_by_label("Your role").select_option(role)
    page.get_by_text("More settings").click()
    page.get_by_label("Speed").select_option(label="No waiting")
    press(page, "Start")
    expect(page.locator(".mine h2")).to_contain_text(role)
