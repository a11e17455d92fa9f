"""Which tournaments the site shows, and what it says of their state."""

import re
from datetime import UTC, datetime
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from arena.records.settings import Entry
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications
from tests.web.copies import being_run, copy_of_cup, decide, play_on
from tests.web.fields import ranking_of, show, standings_with
from tests.web.homes import ANA, BROWSER, MARKUP, LiveSite, contents, crawled, serving

BOTS = ["ana", "zed", "zoe"]


@pytest.fixture
def site(home):
    return LiveSite(home, tournament="cup")


def html_pages(pages):
    return {address: text for address, text in pages.items() if text.startswith("<!doctype")}


@pytest.mark.slow
@pytest.mark.needs("chromium")
def test_the_header_switches_between_tournaments_of_any_name(page, site, arena):
    names = ["Finale d'été@1", "50% #1? a\\b", "..", MARKUP]
    for name in names:
        copy_of_cup(site, name, BOTS)
        decide(site, name, is_published=True)
    root = serving(arena, "cup")[1]
    page.goto(root)
    for name in (*names, "cup"):
        page.get_by_text("Tournaments", exact=True).click()
        page.locator(".switch").get_by_role("link", name=name, exact=True).click()
        expect(page.locator(".brand")).to_have_text(name)
        page.get_by_role("link", name="ana", exact=True).first.click()
        page.get_by_role("link", name="Its boards").click()
        page.locator("a.id").first.click()
        expect(page.locator("#seat-0 .card")).to_have_count(10)
        expect(page.locator(".brand")).to_have_text(name)
    page.goto(f"{root}t/{quote(names[0])}")
    page.get_by_role("link", name="Write a bot").click()
    expect(page).to_have_url(f"{root}start.html")


def test_a_tournament_is_shown_only_while_it_is_published(site):
    copy_of_cup(site, "final", BOTS, rounds=1)
    decide(site, "final", is_published=True)
    assert {row["bot"] for row in site.get("/t/final/rankings.json").json["overall"]} == {*BOTS}
    assert site.get("/rankings.json").json["tournament"] == "cup"
    decide(site, "final", is_published=False)
    assert site.get("/t/final/").status_code == 404
    assert "final" not in site.page("/")


def test_no_route_tells_of_a_private_tournament_or_a_comparison(site, arena):
    hidden = copy_of_cup(site, "tryout", BOTS)[0].id
    copy_of_cup(site, "open", ["ana", "ben"])
    output = arena("compare", "passive", "heuristic", "--game", "coch", "--max-boards", 40).stdout
    with site.database() as database:
        [(comparison, compared)] = database.execute(
            "SELECT name, match FROM tournaments JOIN matches ON tournament = tournaments.id "
            "WHERE run_order IS NULL"
        ).fetchall()
    assert compared in output
    for name in ("open", comparison, "never-run"):
        decide(site, name, is_published=True)

    def answer(address, asked):
        response = site.get(address.format(quote(asked)), **BROWSER)
        return response.status_code, response.text.replace(asked, "").replace("../", "")

    for page in ("", "rankings.json", "boards.html", "rules/coch.html", "bots/zed.html"):
        answers = {answer(f"/t/{{}}/{page}", name) for name in ("tryout", comparison, "never-run")}
        assert answers == {(404, answer(f"/t/{{}}/{page}", "absent")[1])}
    for root in ("/", "/t/open/"):
        for page in ("boards/{}-0-0.html", "boards.html?id={}-0-0", "boards.html?from={}-0-0"):
            answers = {answer(root + page, match) for match in (hidden, compared)}
            assert answers == {(404, answer(root + page, "0123456789abcdef")[1])}
        assert "zed" not in site.get(f"{root}boards.html?bot=zad").text
    pages = crawled(site, "/", skip=r"/boards/")
    assert "/t/open/bots/ben.html" in pages
    for text in html_pages(pages).values():
        assert not re.search(rf"tryout|never-run|\bzed\b|{hidden}|{compared}", text)


def test_a_published_page_lists_no_version_that_came_later(site):
    copy_of_cup(site, "spring")
    decide(site, "spring", is_published=True)
    with site.database() as database:
        Roster(database).add(Entry("ana", ANA, "f" * 64, ("coch",)), "ana.py", lambda: None)
    assert "ffffffff" in site.page("/bots/ana.html")
    page = site.page("/t/spring/bots/ana.html")
    assert ("rated here" in page, "ffffffff" in page) == (True, False)


def test_each_tournament_has_its_own_stale_standings_computed(site):
    for name, bots in (("one", BOTS), ("two", [*BOTS, "ben"])):
        copy_of_cup(site, name, bots, played=1)
        decide(site, name, is_published=True)
        play_on(site, name, 9, rates=False)
        site.get(f"/t/{name}/rankings.json")
    played = [site.get(f"/t/{n}/rankings.json").json["matches_played"] for n in ("one", "two")]
    assert played == [3, 6]


@pytest.mark.parametrize("state", ["frozen", "closed"])
def test_every_page_says_that_it_is_frozen_or_closed(site, arena, state):
    assert 'id="state"' not in site.page("/")
    arena("freeze", "cup")
    if state == "closed":
        arena("close", "cup")
    arena("report", "--out", "site", "--replays", 1)
    live = crawled(site, "/", skip=r"/boards/\w+-\d-[1-9]")
    pages = html_pages({**live, **contents(arena.folder / "site")})
    assert {"/upload", "/start.html", "start.html", "/bots/ana.html"} < pages.keys()
    for address, text in pages.items():
        assert f"This tournament is {state}." in text, address
        assert re.search(r'href="(\.\./)*start\.html"', text), address


def test_before_any_match_the_site_has_its_terms_and_starters(home):
    site = LiveSite(home, tournament="final")
    deadline, frozen = datetime(2031, 5, 30, 16, tzinfo=UTC), datetime.now(UTC)
    decide(site, "final", deadline=deadline, frozen_at=frozen)
    pages = crawled(site, "/")
    assert pages["/starters/python.zip"].startswith("PK")
    assert all("This tournament is frozen." in text for text in html_pages(pages).values())
    assert "2031-05-30 16:00:00 UTC" in site.get("/").text
    assert site.get("/starters/cobol.zip").status_code == 404


def test_the_leaderboard_gives_curl_the_deadline_of_the_file(home, arena):
    file = arena.folder / arena.write("cup.toml", "deadline = 2001-05-30T18:00:00+02:00")
    page = LiveSite(home, tournament="cup", file=str(file)).get("/").text
    assert "The deadline for uploads was 2001-05-30 16:00:00 UTC." in re.sub("<[^>]*>", "", page)


@pytest.mark.slow
@pytest.mark.needs("chromium")
def test_every_page_of_results_says_that_they_are_unfinished(page, site, arena):
    copy_of_cup(site, "league", BOTS, played=2)
    arena("report", "league", "--out", "site", "--replays", 0)
    live, static = serving(arena, "league")[1], f"{(arena.folder / 'site').as_uri()}/"

    def statuses(root):
        for address in ("index.html", "head-to-head/coch.html", "bots/ana.html"):
            page.goto(root + address)
            yield "".join(page.locator("#status").all_inner_texts()).partition(" matches")[0]

    assert {*statuses(live), *statuses(static)} == {"Unfinished: 2 of 3"}
    with being_run(site, "league"):
        assert {*statuses(live)} == {"Running: 2 of 3"}
        expect(page.locator("#status")).to_contain_text("unfinished")
    play_on(site, "league", 1)
    assert {*statuses(live)} == {""}


@pytest.mark.needs("chromium")
@pytest.mark.parametrize("is_left_out", [False, True])
def test_a_disqualified_bot_is_in_no_table_and_its_page_says_why(page, site, arena, is_left_out):
    if is_left_out:
        copy_of_cup(site, "final", ["zed", "zoe"], pins={"left_out": ("ben",)})
    with site.database() as database:
        ben = Roster(database).find("ben").entry
        Disqualifications(database).add(ben, MARKUP)
    root = serving(arena, "final" if is_left_out else "cup")[1]
    for address in ("index.html", "head-to-head/coch.html"):
        page.goto(root + address)
        assert page.locator("table a").count() > 1
        expect(page.locator("table").get_by_role("link", name="ben")).to_have_count(0)
    page.goto(f"{root}bots/ben.html")
    expect(page.locator("#disqualified")).to_contain_text(f"Reason: {MARKUP}")
    expect(page.get_by_text("Rank", exact=True)).to_have_count(0)


def test_an_owner_is_told_that_a_published_tournament_has_no_bot_of_theirs(site):
    copy_of_cup(site, "final", ["zed", "zoe"])
    decide(site, "final", is_published=True)
    token = site.invite("Ben")
    for text in (site.reports(token), site.page("/upload", token)):
        assert "In final, no bot of yours is entered." in text


def test_a_withdrawn_bots_page_gives_the_reason_only_where_it_was_ranked(site):
    with site.database() as database:
        version = Roster(database).find("ben").entry.version
    site.enter("unseen")
    both = standings_with(ranking_of(["ana", "ben"]))
    show(site, both, "tryout", version, hours_ago=2)
    show(site, both, "namesake", hours_ago=2)  # Its ben is another bot, given by path.
    show(site, both, "league", version, hours_ago=2)
    for name in ("tryout", "namesake", "final", "league"):
        league = show(site, standings_with(ranking_of(["ana", "zoe"])), name)
        decide(site, name, is_published=name != "tryout")
    with site.database() as database:
        for name in ("ben", "unseen"):
            Roster(database).withdraw(name)

    def answer(address):
        response = league.get(address, **BROWSER)
        return response.status_code, response.text

    status, text = answer("/bots/ben.html")
    assert (status, "The organiser withdrew ben, so it has no rank" in text) == (404, True)
    assert answer("/bots/unseen.html") == answer("/bots/nobody.html")
    for name in ("final", "namesake"):
        assert answer(f"/t/{name}/bots/ben.html") == answer(f"/t/{name}/bots/nobody.html")
    assert answer("/t/tryout/bots/ben.html") == answer("/t/absent/bots/nobody.html")
