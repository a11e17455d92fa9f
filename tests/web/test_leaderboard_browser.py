"""The leaderboard in Chromium: by finger, by keyboard, and with a large class."""

import shutil
from datetime import UTC, datetime
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from arena.reports.columns import Need, columns_of
from tests.support.command import Arena
from tests.web.copies import decide, long_names
from tests.web.fields import class_names, ranking_of, report_in, show, standings_with
from tests.web.homes import IS_ON_TOP, MARKUP, LiveSite, serving

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
BOTS = [*class_names(4), "heuristic", *long_names(30), "random"]
TABS = ["Overall", "Cöch", "Coinche", "Cego"]


@pytest.fixture(scope="module")
def ladder(played, tmp_path_factory):
    """The command, in a folder with the report of a ladder that has a past and a deadline."""
    arena = Arena(tmp_path_factory.mktemp("ladder"))
    site = LiveSite(shutil.copytree(played.home, arena.home))
    show(site, standings_with(ranking_of(BOTS[:0:-1]), has_newcomers=True), hours_ago=30)
    show(site, standings_with(ranking_of(BOTS, ["late", "later"]), has_newcomers=True))
    decide(site, "league", deadline=datetime(2031, 5, 30, 16, tzinfo=UTC))
    arena("report", "league", "--out", "site", "--replays", 0)
    return arena


@pytest.fixture(scope="module")
def report(ladder):
    return report_in(LiveSite(ladder.home, tournament="league"))


@pytest.fixture
def opened(open_page, ladder):
    def open_at(fragment="", **options):
        page = open_page(**options)
        page.goto((ladder.folder / "site/index.html").as_uri() + fragment)
        return page

    return open_at


def columns_in(report, table):
    return [column for column in columns_of(report, table) if column.key != "owner"]


def expect_table(page, key, title):
    expect(page.get_by_role("tab", selected=True)).to_have_text(title)
    expect(page.get_by_role("tabpanel", name=title)).to_have_id(key)
    expect(page.locator("table:visible")).to_have_count(1)


def test_tabs_show_one_table_and_follow_the_mouse_the_keys_and_the_address(opened):
    page = opened(**DESKTOP)
    expect(page.get_by_role("tab")).to_have_text(TABS)
    expect_table(page, "overall", "Overall")
    page.get_by_role("tab", name="Coinche").click()
    page.reload()
    expect_table(page, "coinche", "Coinche")
    assert page.evaluate("scrollY") == 0

    page.get_by_role("searchbox").press("Tab")
    for key, table, title in (
        ("ArrowRight", "cego", "Cego"),
        ("ArrowRight", "overall", "Overall"),
        ("ArrowLeft", "cego", "Cego"),
        ("Home", "overall", "Overall"),
        ("End", "cego", "Cego"),
    ):
        page.keyboard.press(key)
        expect_table(page, table, title)
        expect(page.get_by_role("tab", name=title)).to_be_focused()
        assert page.url.endswith(f"#{table}")
    for fragment, table, title in (("coch", "coch", "Cöch"), ("'\"]", "overall", "Overall")):
        page.evaluate("fragment => { location.hash = fragment; }", fragment)
        expect_table(page, table, title)


def test_without_scripts_every_table_can_be_reached(opened):
    page = opened(java_script_enabled=False, **DESKTOP)
    expect(page.locator("table:visible")).to_have_count(4)
    expect(page.get_by_role("searchbox")).to_have_count(0)
    page.get_by_role("link", name="Cego").click()
    expect(page.get_by_role("heading", name="Cego")).to_be_in_viewport()


def test_the_box_finds_bots_and_owners_in_each_tab(opened):
    page = opened(**DESKTOP)
    box, names = page.get_by_role("searchbox"), page.get_by_role("tabpanel").get_by_role("link")
    box.fill(" ZOE cs4100_fall ")
    expect(names).to_have_text([BOTS[0], BOTS[3]])
    page.get_by_role("tab", name="Cego").click()
    expect(names).to_have_text([BOTS[0], BOTS[3]])
    expect(page.locator(".place:visible")).to_have_text(["1", "4"])
    box.fill("later")
    expect(names).to_have_text(["later"])
    box.fill(MARKUP)
    expect(page.get_by_role("status")).to_have_text(f"No bot or owner here matches “{MARKUP}”.")
    expect(page.locator(".unranked:visible")).to_have_count(0)
    box.fill("")
    expect(names).to_have_text([*BOTS, "late", "later"])


def test_a_refresh_keeps_the_tab_the_search_and_the_columns(page, site, arena):
    page.clock.install()
    show(site, standings_with(ranking_of(["ana", "ben", "anton"])))
    page.goto(serving(arena, "league")[1])
    page.get_by_role("tab", name="Cego").click()
    page.get_by_label("All columns").check()
    page.get_by_role("searchbox").fill("ant")
    show(site, standings_with(ranking_of(["dante", "anton", "ana", "ben"])))
    page.clock.fast_forward(5000)
    expect(page.get_by_role("tabpanel").get_by_role("link")).to_have_text(["dante", "anton"])
    expect_table(page, "cego", "Cego")
    expect(page.get_by_role("searchbox")).to_be_focused()
    expect(page.get_by_role("searchbox")).to_have_value("ant")
    expect(page.get_by_role("button", name="sigma")).to_be_visible()


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_headings_stay_in_view(opened, screen):
    page = opened(**screen)
    page.locator("#overall tbody tr").nth(25).scroll_into_view_if_needed()
    expect(page.locator("#overall tbody tr").first).not_to_be_in_viewport()
    assert page.get_by_role("button", name="rating").evaluate(IS_ON_TOP)


@pytest.mark.parametrize("size", [(360, 640), (390, 844)])
def test_a_phones_first_screen_has_five_rows(open_page, ladder, arena, size):
    shutil.copytree(ladder.home, arena.home)
    viewport = dict(zip(("width", "height"), size, strict=True))
    page = open_page(viewport=viewport, timezone_id="Asia/Tokyo")
    page.goto(f"{serving(arena, 'league')[1]}#cego")
    for part in ("#status", "#deadline", "#cego tbody tr:nth-child(5)"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_narrower_screens_drop_the_least_needed_columns_and_keep_room_for_names(opened, report):
    page, columns, seen = opened("#coch"), columns_in(report, "coch"), set()
    for width in (320, 360, 710, 810, 970, 1100, 1210, 1920):
        page.set_viewport_size({"width": width, "height": 700})
        shown = page.locator("thead button:visible").all_text_contents()
        least = max(column.need for column in columns if column.heading in shown)
        assert shown == [column.heading for column in columns if column.need <= least]
        seen.add(least)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        name = page.get_by_role("link", name=BOTS[0])
        assert name.evaluate("name => name.getClientRects().length") <= (1 if width > 700 else 3)
        ticks = [tick.bounding_box() for tick in page.locator("th.chart text:visible").all()]
        assert bool(ticks) == (width > 960)
        assert all(left["x"] + left["width"] < right["x"] for left, right in pairwise(ticks))
    assert seen == set(Need) - {Need.WIDE_ONLY}


def test_each_column_explains_itself_to_a_finger_and_to_the_keyboard(opened, report):
    page, columns = opened("#coch", **PHONE), columns_in(report, "coch")
    page.get_by_label("All columns").check()
    headings, shown = page.locator("#coch thead button"), page.locator(":popover-open")
    for heading, column in zip(headings.all(), columns, strict=True):
        heading.evaluate("heading => heading.scrollIntoView({block: 'center', inline: 'end'})")
        heading.tap()
        expect(shown).to_contain_text(column.meaning)
        expect(shown).to_be_in_viewport(ratio=1)
        page.touchscreen.tap(2, 2)
        expect(shown).to_have_count(0)
    page.get_by_label("All columns").focus()
    for column in columns:
        page.keyboard.press("Tab")
        assert page.locator(":focus").evaluate(IS_ON_TOP), column.key
        page.keyboard.press("Enter")
        expect(shown).to_contain_text(column.meaning)
        page.keyboard.press("Escape")


def test_on_a_phone_every_figure_can_be_brought_beside_its_bots_name(opened, report):
    page = opened("#coch", **PHONE)
    page.get_by_label("All columns").check()
    row, wanted = page.locator("#coch tbody tr").nth(20), report.games["coch"].rows[20]
    for column in columns_in(report, "coch"):
        cell = row.locator(f"> .{column.key}")
        cell.evaluate("cell => cell.scrollIntoView({block: 'center', inline: 'end'})")
        assert cell.evaluate(IS_ON_TOP), column.key
        assert cell.evaluate("cell => cell.scrollWidth <= cell.clientWidth")
        assert row.locator("th").evaluate(IS_ON_TOP)
        expect(cell).to_contain_text(column.cell(wanted))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
