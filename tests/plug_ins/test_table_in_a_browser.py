"""The replay's table has as many seats as the game."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import browser, open_page, page  # noqa: F401
from tests.web.test_browser import STEP_TO_THE_END

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]


def opened(page, played_cup, game, fragment=""):  # noqa: F811
    files = {file.stem: file for file in (played_cup.folder / "site/boards").iterdir()}
    board = next(b for b in played_cup.export()[1] if b["game"] == game and b["id"] in files)
    page.goto(files[board["id"]].as_uri() + fragment)
    return board


@pytest.mark.parametrize(("game", "seats"), [("schnapsen", 2), ("ladder", 3)])
def test_stepping_through_a_board_gives_its_points(page, played_cup, game, seats):  # noqa: F811
    board = opened(page, played_cup, game)
    expect(page.locator(".seat")).to_have_count(seats)
    expect(page.locator("#contract")).to_contain_text("Trump")
    steps = page.evaluate(STEP_TO_THE_END)
    assert [step["points"] for step in steps if step["points"]] == [
        deal["points"] for deal in board["deals"]
    ]
    expect(page.locator("#moves tr").first.locator("td")).to_have_count(seats)
    expect(page.locator("#breakdown p").first).to_contain_text(" to ")


def test_a_seat_sees_only_the_stocks_face_up_card(page, played_cup):  # noqa: F811
    opened(page, played_cup, "schnapsen", "#seat=1")
    expect(page.locator("#aside .card")).to_have_count(10)
    expect(page.locator('#aside .card[title="face down"]')).to_have_count(9)
    expect(page.locator('#seat-0 .card[title="face down"]')).to_have_count(5)
