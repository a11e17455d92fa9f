"""An entrant who has only the site and a token, from the start page to a ranked bot."""

import html
import io
import re
import subprocess
import sys
import time
import zipfile
from functools import partial
from pathlib import Path
from urllib.parse import urldefrag
from urllib.request import urlopen

import pytest

from arena.bots.starters import STARTERS
from arena.execution.pool import call_in_process
from arena.store.roster import Roster
from arena.web.server.upload_check import check_upload
from tests.support.plug_ins import ROOT, install_classics, install_schnapsen, packages_of
from tests.support.sources import PLAIN
from tests.web.homes import LiveSite, serving

LANGUAGES = [
    pytest.param(name, marks=pytest.mark.needs(*(tool.name for tool in language.essential_tools)))
    for name, language in STARTERS.items()
]
COCH = 'games = ["coch"]\nboards = 4\n[limits]\nmove_seconds = 2.5\n'
SCHNAPSEN = 'games = ["schnapsen"]\n[rules.schnapsen]\ntarget = 2\n'


def downloaded(arena, tournament):
    """Serves a file that has not been run, saves what its start page offers, and gives the page."""
    _, address = serving(arena, arena.write("organiser/cup.toml", tournament))
    with urlopen(f"{address}start.html") as response:
        page = response.read().decode()
    for name in re.findall(r'href="starters/([^"]+)"', page):
        with urlopen(f"{address}starters/{name}") as response:
            arena.write(name, response.read())
    return page


def typed(arena, page, *blocks):
    """Runs the page's commands in one shell, and gives what they printed."""
    lines = (re.search(f'<pre id="{block}">(.*?)</pre>', page, re.S)[1] for block in blocks)
    path = f"{Path(sys.executable).parent}:{arena.environment['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", html.unescape("\n".join(lines))],
        cwd=arena.folder,
        env={**arena.environment, "PATH": path, "ARENA_HOME": "at-home"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_is_ranked_whether_it_is_uploaded_as_a_zip_or_alone(arena, language):
    site = LiveSite(arena.home, tournament="cup", file=str(arena.folder / "cup.toml"))
    arena.write("cup.toml", COCH)
    tokens = {owner: site.invite(owner) for owner in ("ana", "ben", "cyd")}
    packed = site.get(f"/starters/{language}.zip").data
    archive = zipfile.ZipFile(io.BytesIO(packed))
    (source,) = archive.namelist()
    uploads = [(packed, f"{language}.zip")] * 2 + [(archive.read(source), source)]
    for number, (token, upload) in enumerate(zip(tokens.values(), uploads, strict=True), 1):
        assert site.upload(token, *upload).status_code == 202
        assert call_in_process(partial(check_upload, site.contest, number)) is None
        report = site.get("/upload", token).text
        assert ": entered, version" in report
        assert "and is repeatable" in report

    with site.database() as database:
        assert all(Roster(database).bots_of(owner) == [owner] for owner in tokens)
    arena("run", "cup.toml", "--workers", 1)
    rows = arena.rankings()["games"]["coch"]
    assert {row["bot"]: row["faults"] for row in rows} == dict.fromkeys(tokens, 0)


@pytest.mark.slow
@pytest.mark.needs("curl")
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starters_one_file_enters_the_games_of_plug_ins(arena, language):
    install_classics(packages_of(arena))
    _, address = serving(arena, arena.write("cup.toml", 'games = ["bridge", "coch", "oh-hell"]'))
    with urlopen(f"{address}starters/{language}.zip") as response:
        archive = zipfile.ZipFile(io.BytesIO(response.read()))
    (source,) = archive.namelist()
    token = LiveSite(arena.home, tournament="cup").invite("ana")
    curl = ["curl", "-sSf", "-H", f"Authorization: Bearer {token}", f"{address}upload"]
    arena.write(source, archive.read(source))
    subprocess.run([*curl, "-F", f"file=@{source}"], cwd=arena.folder, check=True)
    while "entered" not in (report := subprocess.check_output(curl, text=True)):
        assert "refused" not in report
        time.sleep(0.2)
    assert "checked in coch, bridge, oh-hell (" in report


@pytest.mark.slow
def test_the_page_of_a_plug_ins_game_says_what_else_it_takes(arena):
    install_schnapsen(packages_of(arena))
    page = downloaded(arena, SCHNAPSEN)
    assert "<code>Trick Arena games: schnapsen</code>" in page
    assert re.search(
        r"pip install ./trick_arena-\S+.whl ./trick_arena_schnapsen-1.0-\S+.whl<", page
    )
    (wheel,) = arena.folder.glob("*schnapsen*.whl")
    assert {"arena_schnapsen/__init__.py", "arena_schnapsen/rules.md"} < {
        *zipfile.ZipFile(wheel).namelist()
    }
    assert '"game":"schnapsen"' in html.unescape(page)
    assert str(arena.folder) not in page
    printed = typed(arena, page, "commands")
    assert "mybot: passed, checked in schnapsen (" in printed
    assert "random" in printed

    unnamed = arena("check", arena.write("own.py", PLAIN), "--tournament", "contest.toml")
    assert "# Trick Arena games: schnapsen" in unnamed.stderr


@pytest.mark.slow
def test_the_commands_for_home_install_and_test_a_starter(arena):
    page = downloaded(arena, COCH + "start_seconds = 12.5\n")
    arena.environment["PIP_CONSTRAINT"] = str(ROOT / "constraints.txt")
    printed = typed(arena, page, "install", "commands")
    assert "mybot: passed, checked in coch (" in printed
    assert "of 12.5 s." in printed
    assert "greedy" in printed

    # What was installed has the page's parts of the docs, and the starters, and makes the same kit.
    arena.write("pair.toml", 'bots = ["./mybot", "passive"]\n' + COCH)
    for command in (["run", "pair.toml"], ["report", "--out", "site", "--replays", "0"]):
        subprocess.run(["venv/bin/arena", *command], cwd=arena.folder, check=True)
    installed = (arena.folder / "site/start.html").read_text()
    (wheel,) = arena.folder.glob("*.whl")
    assert (arena.folder / "site/starters" / wheel.name).read_bytes() == wheel.read_bytes()
    assert 'id="faults"' in installed
    assert "beats(card, best)" in installed
    for language in STARTERS:
        assert zipfile.is_zipfile(arena.folder / f"site/starters/{language}.zip")


@pytest.mark.slow
@pytest.mark.needs("chromium")
def test_on_a_phone_the_page_fits_and_every_link_leads_somewhere(arena, open_page):
    _, address = serving(arena, arena.write("cup.toml", 'deadline = "2999-01-01T00:00Z"'))
    page = open_page(viewport={"width": 320, "height": 640})
    page.goto(f"{address}start.html")
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    links = set(page.locator("a").evaluate_all("links => links.map(link => link.href)"))
    assert {f"{address}rules/cego.html", f"{address}starters/contest.toml"} < links
    for target, fragment in map(urldefrag, links):
        assert target.startswith(address)
        if fragment:
            assert (target, page.locator(f"#{fragment}").count()) == (page.url, 1)
        else:  # The page for signing in is one that asks for a token.
            status = page.request.get(target, headers={"Accept": "text/html"}).status
            assert status in ((200, 401) if target == f"{address}upload" else (200,)), target

    with page.expect_download() as download:
        page.get_by_role("link", name="Python", exact=True).click()
    assert download.value.suggested_filename == "python.zip"
    assert zipfile.ZipFile(download.value.path()).namelist() == ["bot.py"]
