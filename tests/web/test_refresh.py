"""Pages that are left open in Chromium while play goes on, or while the server is away."""

import re
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.copies import being_run, copy_of_cup, decide, long_names, play_on
from tests.web.homes import coch_zip, serving

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]
GONE = "The server is not answering"


@pytest.fixture
def page(open_page):
    """A page whose timers `hurry` can bring forward."""
    page = open_page(may_fail_to_load=True, viewport={"width": 390, "height": 700})
    page.clock.install()
    return page


def hurry(page, seconds=10):
    page.clock.fast_forward(1000 * seconds)


def counts_of_matches(page):
    return re.findall(r"(?:\d+ of )?\d+ match", page.locator("body").inner_text())


def test_the_header_follows_from_waiting_to_the_first_results(page, site, arena):
    arena.write("league.toml", 'games = ["coch"]')
    page.goto(serving(arena, "league.toml")[1])
    header = page.get_by_role("banner")
    expect(header.get_by_role("link", name="Boards")).to_have_count(0)
    header.get_by_role("link", name="Rules").focus()

    copy_of_cup(site, "league", long_names(3))
    decide(site, "league", frozen_at=datetime.now(UTC))
    hurry(page)
    expect(page.locator(".ranking tbody tr")).to_have_count(3)
    expect(page.get_by_role("tab", selected=True)).to_have_text("Cöch")
    expect(page.get_by_role("searchbox")).to_be_visible()
    expect(header.get_by_role("link", name="Boards")).to_be_visible()
    expect(page.get_by_text("This tournament is frozen")).to_be_visible()
    expect(header.get_by_role("link", name="Rules")).to_be_focused()


def test_a_run_shows_one_count_though_its_standings_lag(page, site, arena):
    copy_of_cup(site, "league", long_names(4), played=1)
    with being_run(site, "league"):
        page.goto(serving(arena, "league")[1])
        assert counts_of_matches(page) == ["1 of 6 match"]
        play_on(site, "league", 2, rates=False)
        hurry(page)
        expect(page.get_by_role("progressbar")).to_have_attribute("value", "3")
        assert counts_of_matches(page) == ["3 of 6 match"]
        play_on(site, "league", 3)
    hurry(page)
    expect(page.locator("#status")).to_have_count(0)
    assert counts_of_matches(page) == ["6 match"]


def test_the_focus_scrolling_and_open_parts_stay_as_rows_move(page, site, arena):
    bots = long_names(12)
    copy_of_cup(site, "league", bots, played=11)
    decide(site, "cup", is_published=True)
    page.goto(serving(arena, "league")[1])
    names, table = page.locator(".ranking tbody a"), page.locator(".frame")
    before = names.all_inner_texts()
    page.get_by_label("All columns").check()
    page.get_by_text("Tournaments").click()
    page.locator("#about-coch-faults").evaluate("about => about.showPopover()")

    play_on(site, "league", 54)
    after = [row["bot"] for row in arena.rankings("league")["overall"]]
    climber = max(bots, key=lambda bot: before.index(bot) - after.index(bot))
    assert after.index(climber) < before.index(climber)
    page.get_by_role("link", name=climber).focus()
    table.evaluate("table => { table.scrollLeft = 200; scrollTo(0, 120); }")
    hurry(page)
    expect(names).to_have_text(after)
    expect(page.get_by_role("link", name=climber)).to_be_focused()
    assert table.evaluate("table => [table.scrollLeft, scrollY]") == [200, 120]
    expect(page.locator(".switch")).to_have_attribute("open", "")
    expect(page.locator("#about-coch-faults:popover-open")).to_be_visible()


def test_a_bots_page_refreshes_in_the_order_that_its_reader_chose(page, site, arena):
    first, *others = long_names(6)
    copy_of_cup(site, "league", [first, *others], played=2)
    page.goto(f"{serving(arena, 'league')[1]}bots/{first}.html")
    for _ in ("ascending", "descending"):
        page.get_by_role("button", name="Bot").click()
    play_on(site, "league", 13)
    hurry(page)
    expect(page.locator(".opponents tbody th a")).to_have_text(others[::-1])
    expect(page.get_by_role("button", name="Bot")).to_be_focused()


def test_a_deadline_is_in_local_time_also_after_a_refresh(open_page, site, arena):
    page = open_page(timezone_id="Asia/Tokyo")
    page.clock.install()
    decide(site, "cup", deadline=datetime(2031, 5, 30, 9, 30, tzinfo=UTC))
    page.goto(serving(arena)[1])
    deadline = page.locator("#deadline time")
    expect(deadline).to_have_text("2031-05-30 09:30:00 UTC (18:30 your time)")
    decide(site, "cup", deadline=datetime(2031, 5, 30, 18, tzinfo=UTC))
    hurry(page)
    expect(deadline).to_have_text("2031-05-30 18:00:00 UTC (2031-05-31 03:00 your time)")


@pytest.mark.parametrize("address", ["", "head-to-head/coch.html", "bots/ana.html"])
def test_a_page_of_a_run_says_that_the_server_is_gone_and_recovers(page, site, arena, address):
    copy_of_cup(site, "league", ["ana", "ben", "cem"], played=1)
    with being_run(site, "league"):
        server, root = serving(arena, "league")
        page.goto(root + address)
        server.kill()
        server.wait()
        hurry(page)
        expect(page.get_by_role("alert")).to_contain_text(GONE)
        expect(page.get_by_role("alert")).to_be_in_viewport()
        expect(page.locator("#status")).to_contain_text("1 of 3")

        play_on(site, "league", 1)
        serving(arena, "league", "--port", urlsplit(root).port)
        hurry(page)
        expect(page.locator("#status")).to_contain_text("2 of 3")
        expect(page.get_by_text(GONE)).to_have_count(0)


@pytest.mark.parametrize("status", [502, 404, 200, None])
def test_a_proxy_that_answers_for_the_server_or_hangs_is_no_server(page, home, arena, status):
    root = serving(arena)[1]
    page.goto(root)
    held = []

    def as_a_proxy(route):
        if status:
            route.fulfill(status=status, content_type="text/html", body="<h1>Bad Gateway</h1>")
        else:
            held.append(route)

    page.route(root, as_a_proxy)
    with page.expect_request(root):
        hurry(page)
    if not status:
        hurry(page)
    expect(page.get_by_role("alert")).to_contain_text(GONE)
    expect(page.get_by_role("heading", level=1)).to_have_text("Leaderboard")
    for route in held:
        route.abort()
    page.unroute(root)
    hurry(page)
    expect(page.get_by_text(GONE)).to_have_count(0)


def test_a_page_that_waits_for_a_report_gets_it_from_the_next_server(page, arena):
    token = arena("invite", "Ana").stdout.strip()
    server, root = serving(arena, arena.write("cup.toml", 'games = ["coch"]'))
    page.goto(f"{root}upload")
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("File or archive").set_input_files(
        arena.folder / arena.write("mine.zip", coch_zip())
    )
    page.clock.pause_at(datetime(2100, 1, 1))  # So the report cannot arrive before the kill.
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.get_by_text("in the queue")).to_be_visible()
    server.kill()
    server.wait()
    page.clock.resume()
    expect(page.get_by_role("alert")).to_contain_text(GONE)

    serving(arena, "cup.toml", "--port", urlsplit(root).port)
    expect(page.locator(".upload")).to_contain_text("mine: entered")
    expect(page.get_by_text(GONE)).to_have_count(0)
