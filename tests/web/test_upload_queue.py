"""What a repeat, a kill or a slip of the organiser's does to a queued upload."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.store.roster import Roster
from arena.store.uploads import Uploads
from arena.web.server.background import QueueChecker
from tests.support.command import PATIENCE, wait_until, workers_of
from tests.web.copies import decide
from tests.web.homes import LiveSite, coch_zip

KILLED_AFTER = """
import os, sys
from arena.web.server.upload_check import check_upload
from arena.contest.terms import Contest

home, step = sys.argv[1:]

def kill_after_the_step(frame, event, argument):
    if event == "return" and frame.f_code.co_qualname == step:
        os.kill(os.getpid(), 9)

sys.setprofile(kill_after_the_step)
check_upload(Contest(home), 1)
"""


def test_the_same_upload_again_is_the_one_in_the_queue(site):
    token, content = site.invite("Cy"), coch_zip()
    # Flask parses code to build an app, and on Python 3.11 threads that do so at once can fail.
    others = [LiveSite(site.home.path) for _ in range(4)]
    together = threading.Barrier(4, timeout=PATIENCE)

    def upload(other):
        together.wait()
        return other.upload(token, content).status_code

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(upload, others)) == [202] * 4
    assert site.queue() == [1]
    changes = ({"content": b"other"}, {"file_name": "other.zip"}, {"name": "other"})
    for number, different in enumerate(changes, start=2):
        assert site.upload(token, **{"content": content, **different}).status_code == 202
        assert site.queue() == [number]
    assert site.get("/upload", token).text.count(": replaced\nA later upload took its place.") == 3


def test_an_upload_replaces_none_that_is_being_checked_or_is_for_another_bot(site):
    decide(site, "cup", bots_per_owner=3)
    token = site.invite("Cy")
    site.upload(token, b"1", name="first")
    with site.database() as database:
        Uploads(database).begin(1)
    for content, name in [(b"2", "first"), (b"3", "second"), (b"4", "FIRST")]:
        assert site.upload(token, content, name=name).status_code == 202
    assert site.queue() == [1, 3, 4]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "is_entered"),
    [("Uploads.begin", False), ("Uploads.accept", False), ("Roster.add", True)],
)
def test_a_kill_neither_loses_an_upload_nor_enters_it_twice(site, step, is_entered):
    token = site.invite("Cy")
    site.upload(token, coch_zip())
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER, site.home.path, step])
    assert killed.returncode == -signal.SIGKILL
    with site.database() as database:
        roster = Roster(database)
        assert (roster.find("mine") is not None, site.queue() == []) == (is_entered, is_entered)
        assert "mine: entered" in site.reports(token)
        assert roster.find("mine").versions == 1


def test_a_check_that_is_killed_is_made_again(site):
    token = site.invite("Cy")
    site.upload(token, coch_zip())
    earlier = set(workers_of(os.getpid()))
    with ThreadPoolExecutor(1) as pool:
        checking = pool.submit(QueueChecker(site.contest).check_all)
        wait_until(lambda: ": checking" in site.get("/upload", token).text)
        [checker] = set(workers_of(os.getpid())) - earlier
        os.kill(checker, signal.SIGTERM)
        checking.result()
    assert "mine: entered" in site.get("/upload", token).text


def test_a_slip_in_the_tournaments_file_costs_no_upload(home, arena):
    file = arena.folder / arena.write("cup.toml", "games = [")
    site = LiveSite(home, tournament="cup", file=str(file))
    token = site.invite("Cy")
    assert site.upload(token, coch_zip()).status_code == 202
    assert "mine: entered" in site.reports(token)
