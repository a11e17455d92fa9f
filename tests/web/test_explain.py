"""The page that says why one bot is above another."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

from arena.web import static_site
from tests.web.copies import copy_of_cup, decide
from tests.web.fields import class_names, ranking_of, standings_with


def test_the_page_has_the_commands_sentences_for_every_table(played, site):
    static = html.unescape((played.folder / "site/explain/ana/ben.html").read_text())
    live = html.unescape(site.page("/explain/ben/ana.html"))
    for options in ((), ("--game", "cego")):
        found = json.loads(played("explain", "ana", "ben", *options, "--format", "json").stdout)
        for sentence in found["sentences"].values():
            assert sentence in static
            assert sentence in live


def test_bots_pages_and_heat_maps_lead_to_it_and_it_leads_to_their_boards(site):
    for address in ("/bots/ben.html", "/head-to-head/coch.html"):
        assert 'href="../explain/ana/ben.html#coch"' in site.page(address)
    link = re.findall(
        r'href="\.\./\.\.(/boards\.html\?[^"]+)"', site.page("/explain/ana/ben.html")
    )[1]
    rows = site.page(html.unescape(link)).split("<tbody>")[1].split("</tr>")[:-1]
    assert {frozenset(re.findall(r"<td>(\w+) <strong>", row)) for row in rows} == {
        frozenset(("ana", "ben"))
    }


def test_it_needs_two_bots_of_a_tournament_that_the_site_shows(site):
    copy_of_cup(site, "final")
    wrong = ("/explain/ana/ana.html", "/explain/ana/nobody.html", "/t/final/explain/ana/ben.html")
    assert [site.get(address).status_code for address in wrong] == [404] * 3
    decide(site, "final", is_published=True)
    assert "Share of wins against each common opponent" in site.page(wrong[-1])


def test_a_disqualified_bot_gets_the_reason_and_no_figures(site, arena):
    arena("disqualify", "ben", "--reason", "Copied.")
    page = site.page("/explain/ana/ben.html")
    assert "ben has no rank, since it is disqualified." in page
    assert "Share of wins" not in page


def test_a_large_static_site_explains_the_pairs_that_are_nearest_in_rank():
    for count, distance in ((62, 61), (200, 10)):
        bots = class_names(count)
        pairs = static_site.explained_pairs(standings_with(ranking_of(bots)))
        assert len(pairs) <= static_site.MAX_PAIRS
        assert all(
            tuple(sorted(pair)) in pairs for pair in zip(bots, bots[distance:], strict=False)
        )


@pytest.mark.slow
@pytest.mark.needs("chromium")
def test_on_a_phone_a_tap_on_the_heat_map_offers_it(open_page, played):
    page = open_page(viewport={"width": 360, "height": 640}, has_touch=True)
    page.goto((played.folder / "site/head-to-head/coinche.html").as_uri())
    page.locator('.heat td[title^="ana against ben"]').tap()
    page.get_by_role("link", name="Why is one above the other?").tap()
    expect(page.get_by_role("heading", name="Coinche")).to_be_in_viewport()
    expect(page.locator("#coinche")).to_contain_text("in Coinche: rank")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
