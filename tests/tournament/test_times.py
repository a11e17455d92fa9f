"""Times in the host's zone: as they are printed, and as they are typed."""

import re
from datetime import datetime, timedelta

import pytest

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.rulings import Extensions
from tests.upkeep.term import enter, sql

BERLIN = "CET-1CEST,M3.5.0,M10.5.0/3"


@pytest.fixture
def host(arena):
    """The command, on a host in Berlin. Only a new Python is sure to read the zone."""
    arena("invite", "Ana")
    arena.may_fork = False
    arena.environment["TZ"] = BERLIN
    return arena


def extensions(arena):
    with open_database(Home(arena.home), create=False) as database:
        return {owner: at.isoformat() for owner, at in Extensions(database).all().items()}


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2031-06-02T18:00", "2031-06-02 16:00:00 UTC (18:00 CEST)"),
        ("2031-12-02T00:30", "2031-12-01 23:30:00 UTC (2031-12-02 00:30 CET)"),
        ("2031-10-26T02:30+01:00", "2031-10-26 01:30:00 UTC (02:30 CET)"),
        ("9999-12-31T23:59Z", "9999-12-31 23:59:00 UTC"),
    ],
)
def test_an_extension_is_shown_in_both_zones(host, typed, shown):
    assert host("extend", "Ana", typed).stdout == f"Ana: may upload until {shown}.\n"


def test_a_time_that_the_clocks_skip_is_refused(host):
    assert "does not exist in this host's" in host.refusal("extend", "Ana", "2031-03-30T02:30")
    host.write("cup.toml", "deadline = 2031-03-30T02:30:00")
    assert "deadline: '2031-03-30 02:30:00' does not exist" in host.refusal("freeze", "cup.toml")
    assert extensions(host) == {}


def test_a_time_that_comes_twice_is_refused_with_both_readings(host):
    refusal = host.refusal("extend", "Ana", "2031-10-26T02:30")
    first, second = re.findall(r"(\S+) for the", refusal)
    assert extensions(host) == {}
    assert datetime.fromisoformat(second) - datetime.fromisoformat(first) == timedelta(hours=1)
    host("extend", "Ana", first)
    assert extensions(host) == {"Ana": "2031-10-26T00:30:00+00:00"}


def test_a_submission_is_shown_in_both_zones(host):
    enter(host, "ana", "Ana", {"bot.py": ""})
    sql(host, "UPDATE submissions SET submitted_at = '2031-06-02T16:00:59+00:00'")
    for words in (["bots"], ["bots", "ana"]):
        assert "submitted 2031-06-02 16:00 UTC (18:00 CEST)" in host(*words).stdout
