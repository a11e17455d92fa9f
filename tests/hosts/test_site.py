"""The live site on a host that cannot confine bots."""

import os

import pytest

from tests.support.command import children
from tests.support.sources import bot
from tests.web.homes import curl, serving

pytestmark = [pytest.mark.slow, pytest.mark.needs("curl")]


def test_the_pages_work_and_no_entrants_code_is_taken_or_run(arena, simulate):
    canary = arena.folder / "canary"
    start = f"say('its log')\ntry: open({str(canary)!r}, 'w')\nexcept OSError: pass"
    file = arena.folder / arena.write("cy.py", bot(start=start))
    arena.write("cup.toml", 'games = ["coch"]\nboards = 2\nbaselines = ["random"]')
    token = arena("invite", "Cy").stdout.strip()
    arena("submit", file, "--owner", "Cy", "--tournament", "cup.toml")
    arena("run", "cup.toml", "--workers", 1)

    simulate("macos")
    server, address = serving(arena, "cup.toml", "--play")
    warning = server.stderr.readline()
    assert "taking no uploads and playing no match: the sandbox does not work" in warning
    for path in ("", "start.html", "bots/cy.html", "head-to-head/coch.html", "boards.html"):
        assert curl(token, "-o", os.devnull, "-w", "%{http_code}", address + path) == "200", path
    assert "its log" in curl(token, f"{address}logs/cy")
    why = "takes no uploads: its host cannot run bots safely"
    assert why in curl(token, "-H", "Accept: text/html", f"{address}upload")
    refused = curl(token, "-F", f"file=@{file}", "-w", "%{http_code}", f"{address}upload")
    assert (why in refused, refused[-3:]) == (True, "503")
    assert (children(server.pid), arena.stored_matches(), canary.exists()) == ([], 1, False)
