"""What the leaderboard says, and that bots' pages agree with it."""

import html
import re

import pytest
from msgspec.structs import replace

from arena.records.standings import Place, Settlement, Unranked
from arena.reports.columns import columns_of
from arena.reports.sentences import caveats, unranked_bots, verdict, who_is_level
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications
from arena.store.tournaments import Tournaments
from tests.web.copies import being_run, copy_of_cup
from tests.web.fields import class_names, ranking_of, report_in, show, standings_with
from tests.web.homes import MARKUP, LiveSite

BOTS = ["ana", "heuristic", "cem", "dee", "eli", "fay", "gus", "hal", "random"]


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def section_of(page, table):
    return re.search(rf'<section[^>]* id="{table}".*?</section>', page, re.S)[0]


def rows_of(page, table="overall"):
    """Return the markup of each row, by bot."""
    return dict(re.findall(r'<tr data-key="([^"]+)"(.*?)</tr>', section_of(page, table), re.S))


def found_in_rows(pattern, page, table="overall"):
    found = {bot: re.search(pattern, row) for bot, row in rows_of(page, table).items()}
    return {bot: match[1] for bot, match in found.items() if match}


def change_standings(site, change):
    with site.database() as database, database.writing():
        results = site.contest.results(database)
        results.store_standings(change(results.stored_standings()[0]))


@pytest.mark.parametrize("table", ["overall", "cego"])
def test_the_columns_are_the_terminals(site, table):
    league = show(site, standings_with(ranking_of(BOTS)))
    page, report = league.page("/"), report_in(league)
    section, columns = section_of(page, table), columns_of(report, table)
    headings = re.findall('<th scope="col".*?</th>', section)
    assert [*map(text_of, headings)] == [each.heading for each in columns if each.key != "owner"]
    for column in columns:
        assert column.meaning in text_of(section)
        for row in report.ranking(table).rows:
            pattern = rf'class="{column.key}[ "][^>]*>(.*?)</(?:td|a|small>(?=</span>))'
            cell = re.search(pattern, rows_of(page, table)[row.bot])
            assert text_of(cell[1] if cell else "") == column.cell(row)


def test_the_sentences_are_the_terminals_and_the_caveats_come_first(site):
    ranking = ranking_of(BOTS, class_names(12))
    ranking.unranked.append(Unranked("a", f"\0{MARKUP}", "it does not play Cego"))
    standings = standings_with(
        ranking,
        matches_played=3,
        matches_scheduled=90,
        matches_unconfined=2,
        settlement=Settlement(False, 0.05, [Place("ana", [], ["cem"])]),
    )
    league = show(site, standings)
    page = league.page("/")
    above = text_of(page.partition("<table")[0])
    first = [*caveats(report_in(league)), *verdict(standings)]
    assert len(first) == 4
    assert [above.count(sentence) for sentence in first] == [1] * 4
    below = section_of(page, "overall").partition("</table>")[2]
    for sentence in (*who_is_level(ranking), *map(str, unranked_bots(ranking.unranked))):
        assert sentence in text_of(below)
    assert re.findall(r'href="bots/(.*?)\.html', below) == [*class_names(12), "a"]
    assert "<img src=x" not in page


def test_a_table_may_have_no_ranked_row(site):
    page = show(site, standings_with(ranking_of([], ["ana", "ben"]))).page("/")
    assert "<table" not in page
    assert "No bot has been rated here yet. Each of these" in text_of(section_of(page, "overall"))


def test_a_rule_sets_the_groups_apart(site):
    page = show(site, standings_with(ranking_of(BOTS))).page("/")
    assert [*found_in_rows("(opens-group)", page)] == ["eli", "random"]


@pytest.mark.parametrize(
    ("changes", "medals"),
    [
        ({}, {"ana": "gold", "cem": "silver", "dee": "bronze"}),
        ({"dee": {"rank": 3}}, {"ana": "gold", "cem": "silver", "dee": "silver"}),
        ({"cem": {"provisional": True}}, {"ana": "gold", "dee": "bronze"}),
        ({"ana": {"boards": 0}}, {"cem": "gold", "dee": "silver", "eli": "bronze"}),
    ],
)
def test_the_first_three_have_medals_and_a_baseline_has_none(site, changes, medals):
    page = show(site, standings_with(ranking_of(BOTS, **changes))).page("/")
    assert found_in_rows(r'class="(gold|silver|bronze)', page) == medals


def test_a_bar_spans_the_interval_and_an_older_table_has_only_dots(site):
    ana = {"rating": 26.0, "rating_interval": (22.0, 30.0)}
    cem = {"rating": 21.0, "rating_interval": (20.0, 22.0)}
    page = show(site, standings_with(ranking_of(["ana", "cem"], ana=ana, cem=cem))).page("/")
    bars = found_in_rows('"reach" (x1=".*?" x2=".*?")', page)
    assert bars == {"ana": 'x1="22.4%" x2="96.0%"', "cem": 'x1="4.0%" x2="22.4%"'}
    assert found_in_rows('circle cx="(.*?)"', page) == {"ana": "59.2%", "cem": "13.2%"}

    page = show(site, standings_with(ranking_of(["ana"], ana={"rating_interval": None}))).page("/")
    assert found_in_rows('circle cx="(.*?)"', page) == {"ana": "50.0%"}
    assert not re.search("reach|±", rows_of(page)["ana"])


def test_no_page_shows_mu(site):
    league = show(site, standings_with(ranking_of(BOTS)))
    for address in ("/", "/bots/ana.html"):
        page = league.page(address)
        assert "31.00 ± 0.80" in text_of(page)
        assert not re.search(r"\bmu\b|3 sigma|99\.99|≈", page)


def test_the_hash_is_shown_unless_the_tournament_is_for_practice(played, site):
    shown = report_in(site).secret_hash
    assert shown in site.page("/")
    assert shown not in (played.folder / "site/index.html").read_text()


def test_a_ladder_shows_the_change_of_rank_in_a_day(site):
    def ladder(bots, hours_ago):
        return show(site, standings_with(ranking_of(bots), has_newcomers=True), hours_ago=hours_ago)

    def changes(league):
        return found_in_rows('class="change .*?>(.*?)<', league.page("/"))

    ladder(["dee", "cem", "ben", "ana"], 50)
    ladder(["ana", "ben", "cem", "dee"], 25)
    league = ladder(["cem", "ben", "eli", "ana", "dee"], 23)
    assert changes(league) == {"cem": "▲2", "eli": "new", "ana": "▼3", "dee": "▼1"}
    with site.database() as database, database.writing():
        results = Tournaments(database).named("league")
        results.close(results.stored_standings()[0])
    assert changes(league) == {}


@pytest.mark.parametrize(
    ("is_ladder", "hours_ago", "period"),
    [(True, 2, "hour"), (True, 0.5, "10 minutes"), (False, 30, None)],
)
def test_a_young_ladder_shows_a_shorter_change_and_a_run_none(site, is_ladder, hours_ago, period):
    show(site, standings_with(ranking_of(BOTS[1:]), has_newcomers=is_ladder), hours_ago=hours_ago)
    page = show(site, standings_with(ranking_of(BOTS), has_newcomers=is_ladder)).page("/")
    assert set(re.findall('title="Down 1 in the last (.*?)"', page)) == {period} - {None}
    assert ('class="change' in page) == is_ladder


def test_every_page_has_the_rows_count_of_faults(site):
    def with_faults(standings):
        coch = standings.games["coch"]
        rows = [replace(row, faults=777 * (row.bot == "ana")) for row in coch.rows]
        return replace(standings, games={**standings.games, "coch": replace(coch, rows=rows)})

    change_standings(site, with_faults)
    assert found_in_rows('class="faults.*?>(.*?)<', site.page("/"), "coch")["ana"] == "777"
    page = site.page("/bots/ana.html")
    facts = re.search("<dt>Faults</dt><dd>(.*?)</dd>", section_of(page, "coch"))
    assert text_of(facts[1]) == "777 malformed"
    versions = re.search("Cöch</th>.*?</tr>", section_of(page, "versions"), re.S)
    assert text_of(versions[0]).endswith("777")


def test_no_count_of_matches_includes_the_void_ones(site):
    copy_of_cup(site, "league", ["ana", "ben", "cem", "dee"], played=5)
    league = LiveSite(site.home.path, tournament="league")
    with site.database() as database:
        ben = replace(Roster(database).find("ben").entry, version="0" * 64)
        before = league.contest.results(database).stored_standings()[0]
        Disqualifications(database).add(ben, "Copied.")
        results = league.contest.results(database)
        counts = {"matches_played": 2, "matches_scheduled": 3, "matches_void": 3}
        with database.writing():
            results.store_standings(replace(before, disqualified=results.disqualified(), **counts))

    def counts_shown():
        pages = map(league.page, ("/", "/bots/ana.html", "/head-to-head/coch.html"))
        return [re.findall(r"(?:\d+ of )?\d+ match(?!es shared)", text_of(each)) for each in pages]

    assert counts_shown() == [["2 of 3 match"]] * 3
    with being_run(site, "league"):
        assert counts_shown() == [["2 of 3 match"]] * 3


def test_a_bots_page_ends_the_line_of_a_version_that_was_replaced(site):
    show(site, standings_with(ranking_of(["ana", "cem"]), has_newcomers=True), hours_ago=9)
    waiting = standings_with(ranking_of(["cem"], ["ana"]), has_newcomers=True)
    page = show(site, waiting, version="1" * 64).page("/bots/ana.html")
    plot = section_of(page, "history-overall")
    assert (plot.count('class="version"'), plot.count("<circle"), "H98" in plot) == (2, 1, False)
    assert "The line ends where the bot stopped being ranked overall." in plot
