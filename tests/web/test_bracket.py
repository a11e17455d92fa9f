"""A knockout's page for the projector, its deciding boards, and its other pages."""

import re
import shutil
from statistics import fmean

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from arena.analysis.deciding_board import deciding_boards
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications
from arena.store.tournaments import Tournaments
from arena.tournament.keeper import computed_standings
from tests.web.copies import decide
from tests.web.homes import BROWSER, MARKUP, LiveSite, crawled, serving

LONG = "the-very-long-name-of-a-team-in-the-class-that-goes-on-and-on-0"
KNOCKOUT = f"""
format = "knockout"
bots = [
    "heuristic", "greedy", "random",
    {{ bot = "random", name = "{LONG}1" }}, {{ bot = "random", name = "{LONG}2" }},
]
games = ["coch", "cego"]
boards = {{ coch = 5, cego = 1 }}
seed = 1
"""
OWNER = f"{MARKUP} {'W' * 200}"[:200]
PROJECTOR, PHONE = {"width": 1920, "height": 1080}, {"width": 390, "height": 844}
in_chromium = pytest.mark.needs("chromium")


def play_knockout(arena):
    arena("run", arena.write("cup.toml", KNOCKOUT), "--workers", 2)
    with LiveSite(arena.home).database() as database, database.writing():
        results = Tournaments(database).named("cup")
        entries = tuple(replace(each, owner=OWNER) for each in results.tournament.entries)
        owned = replace(results.tournament, entries=entries)
        Tournaments(database).save(owned, results.file(), results.schedule())
    arena("report", "--out", "site", "--replays", 0)


@pytest.fixture(scope="session")
def knockout(prebuilt):
    """The command, in a folder with a knockout of five bots and its report. Only for reading."""
    return prebuilt(play_knockout)


@pytest.fixture
def cup(knockout, arena):
    return LiveSite(shutil.copytree(knockout.home, arena.home))


@pytest.fixture
def address(knockout):
    return (knockout.folder / "site/bracket.html").as_uri()


def ties_in(site):
    """Each tie but the byes, in order, with its deciding board."""
    with site.database() as database:
        results = Tournaments(database).named("cup")
        bracket = computed_standings(results).bracket
        boards = deciding_boards(results, bracket)
    ties = (tie for stage in bracket.in_order() for tie in stage.ties if tie.by != "bye")
    return [(tie, boards.get(tie.bots)) for tie in ties]


def reschedule(site, change):
    """Make other matches count, as if fewer or more had been played. Returns the old schedule."""
    with site.database() as database, database.writing():
        results = Tournaments(database).named("cup")
        before = results.schedule()
        results.replace_schedule(change(before))
    return before


def only_the_first_tie(site):
    bots = set(ties_in(site)[0][0].bots)
    return reschedule(site, lambda whole: [each for each in whole if bots <= set(each.bots)])


def disqualify(site, bot):
    with site.database() as database:
        entries = Tournaments(database).named("cup").tournament.entries
        entry = next(each for each in entries if each.name == bot)
        Roster(database).add(entry, bot, lambda: None)  # Only a submitted bot can be disqualified.
    with site.database() as database, database.writing():
        Disqualifications(database).add(entry, "It cheated.")


def expect_step(page, step):
    expect(page.locator(".won:visible")).to_have_count(step)


def test_another_format_has_no_bracket(site, played):
    response = site.get("/bracket.html", **BROWSER)
    assert response.status_code == 404
    assert "not a knockout" in response.text
    assert "bracket.html" not in site.page("/")
    assert not (played.folder / "site/bracket.html").exists()


def test_a_published_knockout_has_its_bracket_and_replays(cup):
    decide(cup, "cup", is_published=True)
    assert 'href="bracket.html"' in cup.page("/t/cup/")
    links = re.findall(r'data-replay="([^"]+)', cup.page("/t/cup/bracket.html"))
    assert 'id="to-bracket" href="../bracket.html"' in cup.page(f"/t/cup/{links[0]}")


def test_the_deciding_board_is_the_winners_best_and_is_in_the_report(cup, knockout):
    def mean(board, bot):
        return fmean(each.scores[each.seats.index(bot)] for each in board.at_every_table())

    ties = ties_in(cup)
    for tie, board in ties:
        assert bool(board) == (tie.by != "seed")
        if tie.by == "boards":
            shares = {game: met.share for game, met in tie.games.items()}
            clearest = max if tie.winner == tie.bots[0] else min
            assert shares[board.match.fixture.game] == clearest(shares.values())
            others = [board._replace(number=n) for n in range(len(board.match.tables[0].scores))]
            gains = [mean(each, tie.winner) - mean(each, tie.loser) for each in others]
            assert gains[board.number] == pytest.approx(max(gains))
            scores = [each.scores[each.seats.index(tie.winner)] for each in board.at_every_table()]
            assert scores[board.table] == max(scores)
    written = {path.stem for path in (knockout.folder / "site/boards").iterdir()}
    assert written == {board.id for _, board in ties if board} != set()


@pytest.mark.parametrize("damage", ["tables SET boards", "matches SET result"])
def test_damaged_matches_leave_the_page_without_their_boards(cup, damage):
    with cup.database() as database, database.writing():
        database.execute(f"UPDATE {damage} = x'00'")
    assert "data-replay" not in cup.page("/bracket.html")


def test_a_disqualified_bot_is_marked_and_its_tie_has_no_board(cup):
    tie, board = ties_in(cup)[0]
    disqualify(cup, tie.winner)
    assert board.id not in (text := cup.page("/bracket.html"))
    assert " (disqualified)" in text
    crawled(cup, "/", skip="boards|upload|start|rules")


@pytest.mark.parametrize("is_finished", [True, False])
def test_the_other_pages_give_places_and_no_ratings(cup, is_finished):
    tie, _ = ties_in(cup)[0]
    if not is_finished:
        only_the_first_tie(cup)
    pages = crawled(cup, "/", skip="boards|upload|start|rules|static|json")
    for text in pages.values():
        assert not re.search("Overall|Rating|a rating|[Rr]ank over|been rated|no rank", text)
    assert pages["/"].count(" medal") == (3 if is_finished else 0)
    assert "Place 5 of 5" in pages[f"/bots/{tie.loser}.html"]
    assert "</a> beat <a" in pages["/explain/{}/{}.html".format(*sorted(tie.bots))]


@in_chromium
@pytest.mark.parametrize("has_script", [True, False])
def test_at_first_only_the_draw_shows(open_page, address, has_script):
    page = open_page(java_script_enabled=has_script)
    page.goto(address)
    heard = page.locator("main").aria_snapshot()
    assert not re.search(r"%|\bwon\b|\blost\b|beats|Champion", heard)
    assert page.locator(".name:visible").count() == 5 + 3  # Three have a bye.
    assert page.locator(".finale [title]:visible").count() == 0
    assert page.locator("#injected").count() == 0


@in_chromium
def test_the_presenter_steps_tie_by_tie_and_nothing_moves(page, address, cup):
    def places():
        return [each.bounding_box() for each in page.locator(".tie").all()]

    page.set_viewport_size(PROJECTOR)
    page.goto(address)
    at_first, keys = places(), ("ArrowRight", "Space", "PageDown", "ArrowDown", "Space")
    for step, (key, (tie, _)) in enumerate(zip(keys, ties_in(cup), strict=True), start=1):
        expect(page.locator(".tie[aria-current]")).to_have_id(f"tie-{step}")
        expect(page.locator("#podium")).to_be_hidden()
        page.keyboard.press(key)
        expect_step(page, step)
        winner = page.locator(f"#tie-{step} .side:has(.won) .name")
        expect(winner).to_have_attribute("title", tie.winner)
    expect(page.locator(".place-1 .name")).to_have_attribute("title", tie.winner)
    assert places() == at_first
    page.keyboard.press("PageUp")
    page.get_by_role("button", name="Back").click()
    page.keyboard.press("Space")
    page.reload()
    expect_step(page, 4)
    page.keyboard.press("Home")
    expect_step(page, 0)
    page.get_by_role("button", name="Show all").click()
    expect_step(page, 5)


@in_chromium
def test_it_fits_a_projector_and_a_phone(page, address):
    page.set_viewport_size(PROJECTOR)
    page.goto(f"{address}#step=5")
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(size) == [1920, 1080]
    page.set_viewport_size(PHONE)
    assert page.evaluate(size)[0] == 390


@in_chromium
def test_a_deciding_board_plays_by_itself_and_leads_back_to_the_step(page, address, cup):
    step, board = next((n, board) for n, (_, board) in enumerate(ties_in(cup)) if n and board)
    page.goto(f"{address}#step={step}")
    page.keyboard.press("b")
    page.wait_for_url(re.compile(rf"{board.id}\.html#move=[1-9]"))
    page.reload()
    page.keyboard.press("Escape")
    page.wait_for_url(f"{address}#step={step}")
    page.keyboard.press("ArrowRight")
    page.locator(f"#tie-{step + 1} .watch").click()
    page.wait_for_url(re.compile(board.id))
    page.get_by_role("link", name="Back to the bracket").click()
    expect_step(page, step + 1)


@in_chromium
def test_the_next_tie_does_not_show_that_it_has_no_board(page, cup, arena):
    disqualify(cup, ties_in(cup)[0][0].winner)
    arena("report", "--out", "site", "--replays", 0)
    page.goto((arena.folder / "site/bracket.html").as_uri())
    page.get_by_role("button", name="Play the deciding board of tie 1").click()
    expect(page.get_by_text("This tie has no deciding board.")).to_be_visible()
    page.keyboard.press("Space")
    expect_step(page, 1)
    expect(page.locator("#no-board:visible, #tie-1 .watch:visible")).to_have_count(0)


@in_chromium
@pytest.mark.slow
def test_a_live_page_takes_in_new_ties_and_reveals_none(page, cup, arena):
    whole = only_the_first_tie(cup)
    page.clock.install()
    page.goto(f"{serving(arena, 'cup')[1]}bracket.html#step=4")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Tie 2 is not over yet.")).to_be_visible()
    expect_step(page, 1)

    reschedule(cup, lambda _: whole)
    page.clock.fast_forward(10_000)
    expect(page.locator("#bracket")).to_have_attribute("data-last-step", "5")
    expect_step(page, 1)
    page.keyboard.press("ArrowRight")
    expect_step(page, 2)
