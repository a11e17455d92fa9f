import shutil

import pytest
from msgspec.structs import replace

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from tests.support.browser import browser, open_page, page  # noqa: F401
from tests.web.homes import ANA, ANAS_BOT, BENS_BOT, TOURNAMENT, LiveSite
from tests.web.replays import cup, live, static, told  # noqa: F401


def play_sites_cup(arena):
    arena("submit", arena.write("ana.py", ANAS_BOT), "--owner", ANA)
    arena("submit", arena.write("ben.py", BENS_BOT), "--owner", "Ben")
    arena("run", arena.write("cup.toml", TOURNAMENT), "--workers", 2)
    arena("report", "--out", "site", "--replays", 3)


@pytest.fixture(scope="session")
def played(prebuilt):
    """The command, in a folder with a played tournament and its report. Only for reading."""
    return prebuilt(play_sites_cup)


@pytest.fixture(scope="session")
def records(played):
    """The exported boards, by id."""
    return {board["id"]: board for board in played.export()[1]}


@pytest.fixture
def home(played, arena):
    """A copy of the played home, as the `arena` fixture's. With no seed, it takes uploads."""
    shutil.copytree(played.home, arena.home)
    with open_database(Home(arena.home), create=False) as database, database.writing():
        results = Tournaments(database).named("cup")
        tournament, (standings, _) = results.tournament, results.stored_standings()
        unseeded = replace(tournament, settings=replace(tournament.settings, seed=None))
        Tournaments(database).save(unseeded, results.file(), results.schedule())
        results.store_standings(standings)
    return arena.home


@pytest.fixture
def seeded_home(played, arena):
    return shutil.copytree(played.home, arena.home)


@pytest.fixture
def site(home):
    return LiveSite(home)
