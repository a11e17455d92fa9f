"""The live site and its ladder, after a team is renamed."""

import json
import signal

import pytest

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.submission import submitter
from tests.support.command import PATIENCE, wait_until
from tests.support.sources import bot
from tests.upkeep.term import sql
from tests.web.homes import LiveSite, coch_zip, crawled, curl, serving

CUP = 'games = "coch"\nboards = 2\nbaselines = ["random", "passive"]\nbots_per_owner = 2\n'


@pytest.fixture
def site(arena):
    """A site on which the team Aple has uploaded a bot, which is called after it."""
    site = LiveSite(
        arena.home, tournament="cup", file=str(arena.folder / arena.write("cup.toml", CUP))
    )
    site.token = site.invite("Aple")
    site.upload(site.token, coch_zip(bot(start="say('own-log')")), "bot.zip")
    assert "Aple: entered" in site.reports(site.token)
    return site


def bots_in(arena):
    with open_database(Home(arena.home), create=False) as database:
        return [(bot.entry.name, bot.entry.owner, bot.versions) for bot in Roster(database).all()]


def test_every_page_has_the_new_name(arena, site):
    arena("run", "cup.toml", "--workers", 1)
    site.page("/")
    arena("rename", "Aple", "Zest")
    pages = crawled(site, "/", "/rankings.json", skip="start|upload|rules")
    assert "/bots/Zest.html" in pages
    assert [address for address, text in pages.items() if "Aple" in text] == []
    own = site.reports(site.token)
    assert "Zest (playing)" in own
    assert "Zest: entered" in own
    assert "<h1>Zest</h1>" in site.page("/bots/Aple.html")
    for name in ("Zest", "Aple"):
        assert "own-log" in site.get(f"/logs/{name}", site.token).text


def test_an_owner_reaches_the_pages_of_a_closed_tournament(arena, site):
    arena("run", "cup.toml", "--workers", 1)
    arena("close", "cup")
    table = site.page("/")
    arena("rename", "Aple", "Zest")
    assert site.page("/") == table
    assert "Zest (finished)" in site.reports(site.token)
    assert "<h1>Aple</h1>" in site.page("/bots/Zest.html")
    assert "own-log" in site.get("/logs/Zest", site.token).text


@pytest.mark.parametrize("how", [{"name": "Aple"}, {"file_name": "Aple.zip"}])
@pytest.mark.parametrize("is_queued", [False, True])
def test_an_upload_under_the_old_name_is_a_new_version(arena, site, how, is_queued):
    steps = [
        lambda: arena("rename", "Aple", "Zest"),
        lambda: site.upload(site.token, coch_zip(), **how),
    ]
    for step in steps[:: -1 if is_queued else 1]:
        step()
    site.reports(site.token)
    assert bots_in(arena) == [("Zest", "Zest", 2)]


def test_an_upload_that_is_being_checked_enters_under_the_new_name(arena, site, monkeypatch):
    def rename_and_check(*arguments):
        monkeypatch.undo()
        arena("rename", "Aple", "Zest")
        return submitter.check_entry(*arguments)

    monkeypatch.setattr(submitter, "check_entry", rename_and_check)
    site.upload(site.token, coch_zip(), "bot.zip")
    assert "refused" not in site.reports(site.token)
    assert bots_in(arena) == [("Zest", "Zest", 2)]


def test_nobody_else_uploads_under_an_old_name_that_the_file_lists(arena, site):
    arena.write("cup.toml", f'bots = ["Aple"]\n{CUP}')
    arena("rename", "Aple", "Zest")
    assert site.upload(site.invite("Eve"), coch_zip(), name="Aple").status_code == 403


@pytest.mark.slow
@pytest.mark.needs("curl")
def test_a_running_ladder_keeps_the_matches_and_plays_on(arena, site):
    def boards():
        page = curl(site.token, f"{address}rankings.json")
        rows = json.loads(page)["overall"] if page.startswith("{") else []
        return {row["bot"]: row["boards"] for row in rows if row["owner"]}

    server, address = serving(arena, "cup.toml", "--play", "--workers", "1")
    wait_until(lambda: boards().get("Aple"))
    counted = set(sql(arena, "SELECT match FROM schedule"))
    arena("rename", "Aple", "Zest")
    assert boards().keys() == {"Zest"}
    site.upload(site.invite("Late"), coch_zip(), "bot.zip")
    site.reports(site.token)
    wait_until(lambda: boards().get("Late"))
    assert boards().keys() == {"Zest", "Late"}
    assert counted <= set(sql(arena, "SELECT match FROM schedule"))
    server.send_signal(signal.SIGINT)
    server.wait(PATIENCE)
    assert "the ladder" not in server.stderr.read()
    arena("verify", arena.write("cup.jsonl", arena("export").stdout))
