"""What the public sees of a fault: its kind and its move, and never its text."""

import re
import shutil
from collections import Counter

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from arena.web import static_site
from arena.web.pages.bot_page import LISTED_FAULTS
from arena.web.static_site import write_report
from tests.support.command import Arena
from tests.support.sources import at_request
from tests.web.copies import copy_of_cup
from tests.web.homes import LiveSite, contents, crawled, serving

pytestmark = pytest.mark.slow

CANARY = "own-words"
TOURNAMENT = """
bots = ["printer.py", "cheat.py"]
boards = { coch = 4, coinche = 1, cego = 1 }
seed = 1
"""
TITLES = {"coch": "Cöch", "coinche": "Coinche", "cego": "Cego"}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory, sandbox):
    """The command, in a folder where two bots gave away a private word in every game."""
    arena = Arena(tmp_path_factory.mktemp("faulty"))
    arena.write("printer.py", at_request(15, f"print('{CANARY}', flush=True)"))
    arena.write("cheat.py", at_request(3, f"reply(message, '{CANARY}'); continue"))
    arena("run", arena.write("cup.toml", TOURNAMENT), "--workers", 2)
    arena("report", "--out", "site", "--replays", 1)
    return arena


@pytest.fixture(scope="module")
def boards(faulty):
    return {board["id"]: board for board in faulty.export()[1]}


@pytest.fixture
def site(faulty, arena):
    return LiveSite(shutil.copytree(faulty.home, arena.home), tournament="cup")


@pytest.fixture(params=["live", "static"])
def root(request, faulty, arena):
    if request.param == "static":
        return f"{(faulty.folder / 'site').as_uri()}/"
    request.getfixturevalue("site")
    return serving(arena)[1]


def test_no_public_page_has_a_faults_text(faulty, boards, site):
    quoting = {f["kind"] for b in boards.values() for f in b["faults"] if CANARY in f["detail"]}
    assert quoting == {"malformed", "illegal"}
    pages = {**crawled(site, "/", "/boards.html?fault=any"), **contents(faulty.folder / "site")}
    assert {f"/boards/{board}.html" for board in boards} < pages.keys()
    assert [address for address, text in pages.items() if CANARY in text] == []


def test_nor_has_a_board_that_is_shown_as_stored(site):
    with site.database() as database:
        game = Tournaments(database).named("cup").tournament.game("coch")
    copy_of_cup(site, "old", games=("coch",), pins={"games": {"coch": replace(game, rules=99)}})
    pages = crawled(LiveSite(site.home.path, tournament="old"), "/boards.html")
    stored = [text for text in pages.values() if "shown as it is stored" in text]
    assert any(re.search(r"Fault \(illegal\) by cheat \(\d\) at deal 0", text) for text in stored)
    assert not any(CANARY in text for text in pages.values())


@pytest.mark.needs("chromium")
@pytest.mark.parametrize(
    ("address", "links"), [("bots/printer.html", "#faults a"), ("boards.html", "a.refused")]
)
def test_a_link_to_a_fault_opens_the_replay_at_that_move(page, root, boards, address, links):
    page.goto(root + address)
    count = page.locator(links).count()
    assert count >= len(TITLES)
    for number in (0, 1, count - 1):
        page.goto(root + address)
        link = page.locator(links).nth(number)
        board, seat = re.search(r"([\w-]+)\.html#fault=(\d)", link.get_attribute("href")).groups()
        link.click()
        record = boards[board]
        [fault] = [each for each in record["faults"] if each["seat"] == int(seat)]
        earlier = sum(len(deal["moves"]) + 1 for deal in record["deals"][: fault["deal"]])
        expect(page).to_have_url(re.compile(f"#move={earlier + fault['move'] + 1}$"))
        player = f"{record['seats'][int(seat)]} ({seat})"
        caption = page.locator("#caption").inner_text()
        assert caption.startswith(player)
        assert f"Fault ({fault['kind']}) by {player}." in caption
        assert CANARY not in page.content()


@pytest.mark.needs("chromium")
def test_a_bot_that_faults_often_has_faults_of_every_game_listed(page, site, arena):
    copy_of_cup(site, "long", rounds=LISTED_FAULTS + 1)
    page.goto(f"{serving(arena, 'long')[1]}bots/cheat.html")
    lines = page.locator("#faults li").all_inner_texts()
    games = Counter(re.match(r"illegal in (\w+), board", line)[1] for line in lines)
    assert games == {"Cöch": 7, "Coinche": 7, "Cego": 6}


@pytest.mark.parametrize(("replays", "linked"), [(1, True), (0, False)])
def test_a_report_shares_its_boards_with_faults_out(site, tmp_path, monkeypatch, replays, linked):
    monkeypatch.setattr(static_site, "MAX_FAULT_BOARDS", 6)
    copy_of_cup(site, "long", rounds=8)
    with site.database() as database:
        results = Tournaments(database).named("long")
        standings, _ = results.stored_standings()
        write_report(results, Roster(database), standings, tmp_path / "site", replays)
    files = contents(tmp_path / "site")
    sampled = (2 + 2 + 4) * replays
    assert sampled <= sum(name.startswith("boards/") for name in files) <= sampled + 6 * replays
    for bot in ("printer", "cheat"):
        page = files[f"bots/{bot}.html"]
        links = re.findall(r'in (\w+), board\s+<a class="id" href="../([^"#]+)#fault', page)
        assert {game for game, _ in links} == (set(TITLES.values()) if linked else set())
        assert all(address in files for _, address in links)
        assert '<span class="id">' in page
