import html
import json
import re
from collections import Counter
from urllib.request import ProxyHandler, build_opener

import pytest

from arena.engine.cards import Layout
from arena.engine.deal import begin_deal
from arena.games import GAMES
from arena.store.tournaments import Tournaments
from arena.tournament import keeper
from arena.web.pages.bot_page import profile_of
from arena.web.server.public_routes import PAGE_SIZE
from tests.support.command import wait_until
from tests.web.homes import ANA, BROWSER, MARKUP, SEED, LiveSite, contents, serving


def listed_boards(site, query):
    address, found = f"boards.html?{query}", []
    while address:
        page = site.page(f"/{html.unescape(address)}")
        ids = re.findall(r'href="boards/([\w-]+)\.html"', page)
        assert len(ids) <= PAGE_SIZE
        found += ids
        address = next(iter(re.findall(r'rel="next" href="([^"]+)"', page)), None)
    return found


def faulted(board, bot=None):
    return [f for f in board["faults"] if bot in (None, board["seats"][f["seat"]])]


def test_every_page_of_the_report_is_served_and_keeps_secrets(played, seeded_home):
    site = LiveSite(seeded_home)
    with site.database() as database:
        secret = Tournaments(database).named(None).tournament.secret.hex()
    for address in [name for name in contents(played.folder / "site") if name[0] != "."]:
        response = site.get(f"/{address}")
        assert response.status_code == 200, address
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        for private in ("private-code", "private-log", secret, str(SEED), str(site.home.path)):
            assert private.encode() not in response.data
    assert site.get("/rankings.json").json == played.rankings()


@pytest.mark.parametrize(
    ("query", "is_wanted"),
    [
        ("", lambda board: True),
        ("game=Cöch&bot=BEN", lambda board: board["game"] == "coch" and "ben" in board["seats"]),
        ("fault=any", faulted),
        ("fault=malformed&bot=ana", lambda board: faulted(board, "ana")),
    ],
)
def test_a_search_lists_each_matching_board_once(site, records, query, is_wanted):
    wanted = [each for each, board in records.items() if is_wanted(board)]
    assert wanted
    assert sorted(listed_boards(site, query)) == sorted(wanted)


def test_a_search_leaves_out_other_faults_and_opens_an_id(site, records):
    assert len(records) > PAGE_SIZE
    assert listed_boards(site, "fault=any&bot=ben") == listed_boards(site, "fault=crash") == []
    board = next(iter(records))
    assert site.get(f"/boards.html?id={board.upper()}").location == f"boards/{board}.html"


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("/boards.html?bot=anna", 400, "Did you mean 'ana'?"),
        ("/boards.html?from=%ff", 404, "no board"),
        ("/boards/0123456789abcdef-0-0.html", 404, "no board"),
        ("/bots/nobody.html", 404, "Nothing matches"),
        ("/rules/chess.html", 404, "Nothing matches"),
        ("/head-to-head/chess.html", 404, "Nothing matches"),
        ("/static/../app.py", 404, "Nothing matches"),
        ("/sign-in", 405, "method is invalid"),
    ],
)
def test_a_bad_address_gets_a_clear_error(site, address, status, words):
    response = site.get(address)
    assert (response.status_code, words in response.text) == (status, True), response.text


def test_markup_stays_text(site):
    token = site.invite(ANA)
    for address in ("/", "/bots/ana.html", "/upload", "/logs/ana"):
        page = site.page(address, token)
        assert "id=injected" in page, address
        assert "<img src=x" not in page, address
    assert f"ana-private-log {html.escape(MARKUP)} \\x1b[31m" in site.page("/logs/ana", token)
    echoed = site.get("/boards.html?bot=<img src=x>", **BROWSER).text
    assert "&lt;img src=x&gt;" in echoed


def test_the_heat_map_shows_the_rankings_head_to_head(played, site):
    rankings = played.rankings("--head-to-head")
    met = rankings["head_to_head"]["coch"]["heuristic"]["ben"]
    percent = round(100 * (met["won"] + met["drawn"] / 2) / 10)
    page = site.page("/head-to-head/coch.html")
    assert re.search(
        rf'title="heuristic against ben: won {met["won"]},[^>]*><a [^>]*>{percent}<', page
    )
    assert re.search(rf'title="ben against heuristic:[^>]*><a [^>]*>{100 - percent}<', page)


def test_a_bots_contracts_and_faults_are_those_in_the_records(site, records):
    bid, made = Counter(), Counter()
    for board in (each for each in records.values() if each["game"] != "coch"):
        for played in board["deals"]:
            layout = Layout(played["hands"], tuple(played.get("cego", ())))
            deal = begin_deal(GAMES[board["game"]], played["dealer"], layout)
            for _, action in played["moves"]:
                deal.apply(action)
            if contract := deal.public_state()["contract"]:
                seat = contract["seat"]
                key = board["seats"][seat], str(contract.get("bid") or contract["name"])
                in_teams = board["game"] == "coinche"
                bid[key] += 1
                made[key] += deal.winning_team == seat % 2 if in_teams else deal.points[seat] > 0
    with site.database() as database:
        results = Tournaments(database).named(None)
        profiles = {bot: profile_of(results, bot) for bot in ("ana", "ben", "heuristic", "house")}
    assert 0 < made.total() < bid.total()
    assert {key: (bid[key], made[key]) for key in bid} == {
        (bot, kind): (tally.bid, tally.made)
        for bot, profile in profiles.items()
        for total in profile.by_game.values()
        for kind, tally in total.contracts.items()
    }
    faults = {each for each, board in records.items() if faulted(board, "ana")}
    assert profiles["ana"].by_game["coch"].faults == {"malformed": len(faults)}
    assert {board for _, board, _ in profiles["ana"].faults} == faults
    page = site.page("/bots/ana.html")
    assert all(words in page for words in ("Time per move", "rated here", *faults))


def stored_standings(site):
    with site.database() as database:
        columns = "standings, standings_checksum, standings_are_current"
        return database.execute(f"SELECT {columns} FROM tournaments").fetchall()


def leave_stale(site, game):
    with site.database() as database, database.writing():
        results = Tournaments(database).named("cup")
        results.replace_schedule([each for each in results.schedule() if each.game != game])


def test_standings_left_stale_by_a_run_are_computed_once_for_all_pages(site, monkeypatch):
    computed, compute = [], keeper.computed_standings
    monkeypatch.setattr(
        keeper, "computed_standings", lambda results: computed.append(1) or compute(results)
    )
    for times, (game, played) in enumerate([("cego", 6), ("coinche", 3)], start=1):
        leave_stale(site, game)
        assert site.get("/rankings.json").json["matches_played"] == played
        site.page("/")
        assert len(computed) == times


def test_a_server_catches_up_without_storing_standings(site, arena):
    leave_stale(site, "cego")
    before = stored_standings(site)
    _, address = serving(arena)

    def has_caught_up():
        with build_opener(ProxyHandler({})).open(f"{address}rankings.json") as response:
            return json.load(response)["matches_played"] == 6

    wait_until(has_caught_up)
    assert stored_standings(site) == before


def test_only_the_named_tournament_is_shown(home, records):
    site = LiveSite(home, tournament="final")
    assert "No match has been played yet" in site.page("/")
    assert "<table>" in site.page("/rules/cego.html")
    for address in ("/rankings.json", "/bots/ana.html", f"/boards/{next(iter(records))}.html"):
        assert site.get(address).status_code == 404
