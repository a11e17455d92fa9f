"""The site in real Firefox."""

import os
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest

from tests.web.copies import copy_of_cup, decide, long_names, play_on
from tests.web.firefox import END, ENTER, HOME, LEFT, RIGHT, started_firefox
from tests.web.homes import coch_zip, serving

pytestmark = [pytest.mark.slow, pytest.mark.needs("firefox-esr")]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox") / "profile"
    with started_firefox(profile, {**os.environ, "TZ": "Asia/Tokyo"}) as firefox:
        assert "Firefox/" in firefox.value("navigator.userAgent")
        yield firefox


def test_the_leaderboard_explains_itself_and_refreshes_across_a_restart(firefox, site, arena):
    bots = long_names(5)
    copy_of_cup(site, "league", bots, played=4)
    decide(site, "league", deadline=datetime(2031, 5, 30, 9, tzinfo=UTC))
    server, root = serving(arena, "league")
    firefox.go(root)
    firefox.click("#all-columns")
    firefox.click("th.score button")
    firefox.wait_for(":popover-open", "score per board")
    firefox.click("footer")
    assert firefox.texts(":popover-open") == []
    firefox.value(f"document.querySelector('[data-key={bots[-1]}] a').focus()")

    server.kill()
    server.wait()
    firefox.wait_for("[role=alert]", "The server is not answering")
    play_on(site, "league", 5)
    serving(arena, "league", "--port", urlsplit(root).port)
    firefox.wait_for("#status", "9 of 10 matches")
    assert firefox.texts("[role=alert]") == [""]
    assert firefox.texts(".ranking a") == [row["bot"] for row in arena.rankings()["overall"]]
    assert firefox.texts("#deadline time") == ["2031-05-30 09:00:00 UTC (18:00 your time)"]

    firefox.press(ENTER)  # The link has kept the focus.
    firefox.wait_for("h1", bots[-1])
    for _ in ("ascending", "descending"):
        firefox.click("button.sort")
    assert firefox.texts(".opponents tbody th a") == bots[2::-1]


def test_a_replay_opens_at_a_fault_and_follows_the_keys(firefox, played):
    firefox.go((played.folder / "site/bots/ana.html").as_uri())
    firefox.click("#faults a")
    firefox.wait_for("#caption", "Fault (malformed) by ana (0).")
    move, last = (
        int(firefox.value(f"document.querySelector('#scrub').{key}")) for key in ("value", "max")
    )
    for key, wanted in ((LEFT, move - 1), (END, last), (HOME, 0), (RIGHT, 1)):
        firefox.press(key)
        assert firefox.value("document.querySelector('#scrub').value") == str(wanted)
    firefox.press("1")
    hidden = "document.querySelectorAll('#seat-{} [title=\"face down\"]').length"
    assert [firefox.value(hidden.format(seat)) > 0 for seat in (0, 1)] == [True, False]
    firefox.press(" ")
    firefox.wait_for("#play", "Pause")


def test_an_entrant_signs_in_uploads_and_signs_out(firefox, arena):
    token = arena("invite", "Ana").stdout.strip()
    firefox.go(serving(arena, arena.write("cup.toml", 'games = ["coch"]'))[1])
    firefox.click("nav a[href=upload]")
    firefox.type("[name=token]", token)
    firefox.click("[action$=sign-in] button")
    firefox.type("[name=file]", arena.folder / arena.write("mine.zip", coch_zip()))
    firefox.click("[action=upload] button")
    firefox.wait_for(".upload", "mine: entered")
    firefox.click("[action=sign-out] button")
    firefox.wait_for("button", "Sign in")
