"""The heat map and a bot's opponents as people read them in Chromium, with a large class."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.command import Arena
from tests.web.copies import copy_of_cup, long_names
from tests.web.fields import class_names
from tests.web.homes import IS_ON_TOP, LiveSite

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "has_touch": True}
IS_WHOLE = """label => {
    const text = document.createRange();
    text.selectNodeContents(label);
    const [inner, outer] = [text, label.closest("th")].map((each) => each.getBoundingClientRect());
    return inner.width <= outer.width && inner.height <= outer.height
        && getComputedStyle(label).overflow === "visible";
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


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_heat_maps_labels_differ_and_are_shown_whole(open_page, site, arena, screen):
    copy_of_cup(site, "class", class_names(6))
    arena("report", "class", "--out", "site", "--replays", 0)
    page = open_page(**screen)
    page.goto((arena.folder / "site/head-to-head/coch.html").as_uri())
    for part in ("thead", "tbody"):
        labels = page.locator(f".heat {part} th span:visible")
        numbers = sorted(label[-6:-4] for label in labels.all_inner_texts())
        assert numbers == ["01", "02", "03", "04", "05", "06"]
        assert all(label.evaluate(IS_WHOLE) for label in labels.all())


def test_a_bots_opponents_come_worst_first_and_can_be_sorted(page, classes):
    bot, *others = long_names(25)
    rankings = classes.rankings("25", "--head-to-head")
    met = rankings["head_to_head"]["coch"][bot]
    page.goto((classes.folder / f"25/bots/{bot}.html").as_uri())
    names = page.locator(".opponents tbody th a")

    def points():
        return [met[name]["won"] - met[name]["lost"] for name in names.all_inner_texts()]

    worst_first = points()
    assert worst_first == sorted(worst_first) != worst_first[::-1]
    page.get_by_role("button", name="Share of wins").click()
    assert points() == worst_first[::-1]
    expect(page.locator("[aria-sort=descending]")).to_have_text(re.compile("Share of wins"))
    page.get_by_role("button", name="Bot").press("Enter")
    expect(names).to_have_text(others)
    page.get_by_role("button", name="Rank").click()
    expect(names).to_have_text([row["bot"] for row in rankings["overall"] if row["bot"] != bot])
