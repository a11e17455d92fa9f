"""The tables as people read them in Chromium: by finger, by keyboard, and with a large class."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.command import Arena
from tests.web.copies import copy_of_cup, long_names
from tests.web.homes import LiveSite

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "has_touch": True}
MEANINGS = {
    "Rank": "place in this table",
    "Bot": "its owner",
    "Rating": "how often the bot outscores others",
    "Skill": "3 sigma to each side",
    "Could be": "ranks that its results allow",
    "Group": "No bot clearly beats another",
    "Won–drawn–lost": "did best with the same cards",  # noqa: RUF001
    "Mean score": "score per board on average",
    "Faults": "forfeits a board",
    "Per move": "time that it took",
}
# This says whether an element's middle shows on the screen, with nothing drawn over it.
IS_ON_TOP = """element => {
    const {x, y, width, height} = element.getBoundingClientRect();
    return width > 0 && element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


@pytest.fixture(scope="module")
def classes(played, tmp_path_factory):
    """The command, in a folder with the reports `25` and `60`, of that many long names."""
    arena = Arena(tmp_path_factory.mktemp("classes"))
    site = LiveSite(shutil.copytree(played.home, arena.home))
    for count in (25, 60):
        copy_of_cup(site, str(count), long_names(count))
        arena("report", count, "--out", count, "--replays", 0)
    return arena


def test_each_column_explains_itself_to_a_finger_and_to_the_keyboard(open_page, played):
    page = open_page(**PHONE)
    page.goto((played.folder / "site/index.html").as_uri())
    expect(page.locator("#overall")).to_contain_text("Overall ranks the bots that play every game")
    headings, shown = page.locator("#coch thead th button"), page.locator(":popover-open")
    assert page.locator("#coch thead th").count() == len(MEANINGS)
    expect(headings).to_have_text(list(MEANINGS))
    for heading, meaning in zip(headings.all(), MEANINGS.values(), strict=True):
        heading.evaluate("heading => heading.scrollIntoView({block: 'center', inline: 'end'})")
        heading.tap()
        expect(shown).to_contain_text(meaning)
        expect(shown).to_be_in_viewport(ratio=1)
        page.touchscreen.tap(2, 2)
        expect(shown).to_have_count(0)
    page.get_by_role("region", name="Cöch").focus()
    for meaning in MEANINGS.values():
        page.keyboard.press("Tab")
        assert page.locator(":focus").evaluate(IS_ON_TOP), meaning
        page.keyboard.press("Enter")
        expect(shown).to_contain_text(meaning)
        page.keyboard.press("Escape")


def test_on_a_phone_every_figure_can_be_brought_beside_its_bots_name(open_page, classes):
    page = open_page(**PHONE)
    page.goto((classes.folder / "25/index.html").as_uri())
    row, wanted = page.locator(".ranking tbody tr").nth(20), classes.rankings("25")["games"]["coch"]
    figures = []
    for cell in row.locator("td").all():
        cell.evaluate("cell => cell.scrollIntoView({block: 'center', inline: 'end'})")
        assert cell.evaluate(IS_ON_TOP)
        assert cell.evaluate("cell => cell.scrollWidth <= cell.clientWidth")
        assert row.locator("th").evaluate(IS_ON_TOP)
        figures.append(cell.inner_text())
    for form in ("{rating:z.2f}", "{group}", "{mean_score:+z.2f}", "{faults}"):
        assert form.format(**wanted[20]) in figures
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("count", [25, 60])
@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_long_names_leave_the_heat_map_its_room(open_page, classes, count, screen):
    page = open_page(**screen)
    page.goto((classes.folder / f"{count}/head-to-head/coch.html").as_uri())
    whole = page.get_by_role("region", name="Heat map").bounding_box()
    corner = page.locator(".heat thead td").bounding_box()
    assert corner["width"] < whole["width"] / 3
    assert corner["height"] < whole["height"] / 4
    assert page.evaluate("document.documentElement.scrollWidth") == screen["viewport"]["width"]

    row, column = page.locator(".heat tbody tr").last, page.locator(".heat thead th").nth(-2)
    cell = row.locator("td").nth(-2)
    assert min(cell.bounding_box()[side] for side in ("width", "height")) >= 24
    cell.tap()
    assert row.locator("th").evaluate(IS_ON_TOP)
    assert column.evaluate(IS_ON_TOP)
    *_, above, last = (each["bot"] for each in classes.rankings(str(count))["overall"])
    expect(page.locator("#meeting")).to_contain_text(f"{last} against {above}: won")
    expect(page.locator("#meeting")).to_be_in_viewport()


def test_a_bots_opponents_come_worst_first_and_can_be_sorted(page, classes):
    bot, *others = long_names(25)
    rankings = classes.rankings("25", "--head-to-head")
    met = rankings["head_to_head"]["coch"][bot]
    page.goto((classes.folder / f"25/bots/{bot}.html").as_uri())
    names = page.locator(".opponents tbody a")

    def points():
        return [met[name]["won"] - met[name]["lost"] for name in names.all_inner_texts()]

    worst_first = points()
    assert worst_first == sorted(worst_first) != worst_first[::-1]
    page.get_by_role("button", name="Outscored").click()
    assert points() == worst_first[::-1]
    expect(page.locator("[aria-sort=descending]")).to_have_text(re.compile("Outscored"))
    page.get_by_role("button", name="Bot").press("Enter")
    expect(names).to_have_text(others)
    page.get_by_role("button", name="Rank").click()
    expect(names).to_have_text([row["bot"] for row in rankings["overall"] if row["bot"] != bot])
