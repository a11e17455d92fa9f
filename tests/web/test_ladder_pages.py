"""A ladder as its entrants see it in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.ladder.test_live import at_rest
from tests.support.sources import LAST_LEGAL, PLAIN
from tests.web.copies import being_run, copy_of_cup, long_names, play_on
from tests.web.homes import LiveSite, coch_zip, crawled, serving

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]


def test_a_ladder_marks_its_provisional_and_waiting_bots(open_page, site, arena):
    page = open_page(has_touch=True)
    page.clock.install()
    veteran, *others, newcomer = long_names(6)
    copy_of_cup(site, "ladder", [veteran, *others, newcomer], played=4, ladder=True)

    def row_of(bot):
        return page.get_by_role("row").filter(has_text=bot)

    with being_run(site, "ladder"):
        root = serving(arena, "ladder")[1]
        page.goto(root)
        expect(page.locator("#status")).to_contain_text("Playing: 4 matches played.")
        expect(page.get_by_role("progressbar")).to_have_count(0)
        expect(row_of(veteran)).not_to_contain_text("provisional")
        unranked = page.locator(".unranked").filter(has_text=newcomer)
        expect(unranked).to_contain_text("it is waiting for its first boards")
        row_of(others[0]).get_by_role("button", name="provisional").tap()
        expect(page.locator(":popover-open")).to_contain_text("has played too little")

        page.goto(f"{root}bots/{newcomer}.html")
        expect(page.get_by_text("it is waiting for its first boards")).to_be_visible()
        play_on(site, "ladder", 1)
        page.clock.fast_forward(5000)
        expect(page.locator("#coch h2")).to_have_text("Cöch provisional")
        expect(page.get_by_text("waiting for its first boards")).to_have_count(0)


@pytest.mark.parametrize("bots", [[], ["alone"], None])
def test_every_page_copes_with_empty_tables(site, arena, bots):
    copy_of_cup(site, "ladder", bots, played=0, ladder=True)
    pages = crawled(LiveSite(site.home.path, tournament="ladder", plays=True), "/")
    assert "Resting:</strong> 0 matches played" in pages["/"]
    assert "No bot has been rated in Cöch yet" in pages["/head-to-head/coch.html"]
    assert ("waiting for its first boards" in pages["/"]) == (bots != [])
    arena("report", "ladder", "--out", "site")
    assert "Unfinished:" in (arena.folder / "site/index.html").read_text()


def test_an_upload_climbs_onto_a_leaderboard_that_is_left_open(open_page, arena):
    token = arena("invite", "Ana").stdout.strip()
    file = 'games = ["coch"]\nbaselines = ["passive", "greedy"]\nladder_margin = 0.25'
    root = serving(arena, arena.write("cup.toml", file), "--play")[1]
    leaderboard, entrant = open_page(), open_page()
    leaderboard.goto(root)
    entrant.goto(f"{root}upload")
    entrant.get_by_label("Token").fill(token)
    entrant.get_by_role("button", name="Sign in").click()
    zipped = arena.folder / arena.write("mine.zip", coch_zip(LAST_LEGAL))
    entrant.get_by_label("File or archive").set_input_files(zipped)
    entrant.get_by_role("button", name="Upload", exact=True).click()

    row = leaderboard.get_by_role("row").filter(has_text="mine")
    expect(row.locator(".chart circle")).to_be_visible()
    expect(leaderboard.locator("#status")).to_contain_text("Resting")
    expect(row).not_to_contain_text("provisional")
    [rating] = [each["rating"] for each in arena.rankings()["overall"] if each["bot"] == "mine"]
    expect(row).to_contain_text(f"{rating:z.2f}")


def test_a_bots_page_plots_its_rank_and_keeps_each_versions_results(open_page, arena):
    file = 'games = ["coch"]\nbaselines = ["random", "heuristic"]\nladder_margin = 0.25'
    arena("submit", arena.write("ana.zip", coch_zip(PLAIN)), "--owner", "Ana")
    root = serving(arena, arena.write("cup.toml", file), "--play")[1]
    _, rows = at_rest(arena)
    page = open_page(viewport={"width": 390, "height": 800})
    page.goto(f"{root}bots/ana.html")
    expect(page.locator(".history circle")).to_have_count(1)

    arena("submit", arena.write("ana.zip", coch_zip(LAST_LEGAL)), "--owner", "Ana")
    expect(page.locator(".history circle")).to_have_count(2)
    newer, older = page.locator("#versions .past").all()
    expect(page.locator(".history .label").last).to_have_text(newer.locator(".id").inner_text())
    expect(newer).to_contain_text("rated here")
    kept = rows["ana"]
    expect(older).to_contain_text(f"{kept.rank} of 3")
    expect(older).to_contain_text(f"{kept.won}\u2013{kept.drawn}\u2013{kept.lost}")
    assert page.locator(".history path").bounding_box()["width"] > 200
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
