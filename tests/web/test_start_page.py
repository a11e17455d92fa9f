"""What the start page says of a contest, and the files that it offers."""

import html
import io
import json
import re
import sys
import time
import zipfile
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from arena.bots import starters
from arena.contest.terms import MAX_UPLOAD_MB, MAX_UPLOADS_PER_HOUR
from arena.records.settings import Conditions
from arena.store.rulings import Terms
from arena.tournament.file import read_tournament
from arena.web.pages.rendering import Masthead
from arena.web.pages.start import start_page, starter_files
from tests.support.plug_ins import ROOT
from tests.web.homes import MARKUP, SEED

EVERY_SETTING = f"""
games = ["coinche", "coch"]
bots = ["./private-bot.py", "random"]
boards = {{ coch = 37, coinche = 11 }}
seed = {SEED}
rate_by = "points"
[limits]
move_seconds = 0.75
average_seconds = 0.025
start_seconds = 3.5
memory_mb = 384
[rules.coinche]
target = 1000
[packages]
allow = ["numpy", "@scope/left-pad"]
max_mb = 321
"""


@pytest.fixture
def contest(tmp_path):
    """Gives the masthead and the settings of a file that has not been run."""

    def read(text=""):
        (tmp_path / "cup.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        settings = read_tournament(tmp_path / "cup.toml").settings
        return Masthead.before_play("cup", settings), settings

    return read


def words_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def test_it_shows_each_setting(contest):
    masthead, settings = contest(EVERY_SETTING)
    terms = Terms(datetime.fromisoformat("2999-05-30T18:00+02:00"), bots_per_owner=3)
    settings = replace(settings, baselines=("random", "greedy"))
    page = start_page(masthead._replace(terms=terms), settings)
    for expected in (
        "Coinche (coinche): 4 seats in 2 sides. A match has 11 boards. House rules: target = 1000:",
        "Cöch (coch): 4 seats in 2 sides. A match has 37 boards. No house rules.",
        "rated by the points of each deal",
        "The baselines are: random, greedy.",
        *("Time per move 0.75 s", "Average per move 0.025 s", "Time to start 3.5 s"),
        *("Memory 384 MB", "Bots per owner 3"),
        *(
            f"An upload {MAX_UPLOAD_MB} MB",
            f"Uploads per hour {MAX_UPLOADS_PER_HOUR}",
        ),
        "The deadline is 2999-05-30 16:00:00 UTC",
        "packages are @scope/left-pad, numpy, with what they depend on, up to 321 MB",
    ):
        assert expected in words_of(page)
    assert '<time datetime="2999-05-30T16:00:00+00:00">' in page
    assert set(re.findall(r'href="rules/(\w+).html"', page)) == {"coinche", "coch"}


def test_it_shows_the_defaults(contest):
    words = words_of(start_page(*contest()))
    for expected in ("Average per move no limit", "Deadline none", "Any package is allowed"):
        assert expected in words


def test_nothing_private_is_on_it_or_in_a_download(contest, tmp_path):
    masthead, settings = contest(EVERY_SETTING)
    page = start_page(masthead, settings).encode()
    for content in (page, *starter_files(masthead, settings).values()):
        for private in (SEED, "private-bot", tmp_path, ROOT, sys.prefix):
            assert str(private).encode() not in content


@pytest.mark.parametrize(
    ("terms", "is_live", "notice"),
    [
        (Terms(datetime(2001, 2, 3, tzinfo=UTC)), True, "The deadline was 2001-02-03"),
        (Terms(datetime(2999, 2, 3, tzinfo=UTC), frozen_at=datetime.now(UTC)), True, "is frozen"),
        (Terms(), False, "takes no uploads"),
    ],
)
def test_it_says_if_an_upload_would_not_count(contest, terms, is_live, notice):
    masthead, settings = contest()
    page = start_page(masthead._replace(is_live=is_live, terms=terms), settings)
    assert notice in words_of(page)
    assert "The deadline is" not in page
    assert ('href="upload"' in page) == is_live


@pytest.mark.parametrize("text", ["", EVERY_SETTING, 'rate_by = "points"\npackages.allow = "none"'])
def test_the_file_for_home_has_the_contests_conditions(contest, text):
    masthead, settings = contest(text)
    _, at_home = contest(starter_files(masthead, settings)["starters/contest.toml"])
    assert Conditions.of(at_home) == Conditions.of(settings)
    assert at_home.seed is None


def test_each_zip_is_one_file_and_the_same_at_any_time(contest, monkeypatch):
    files = starter_files(*contest('games = ["coch"]'))
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert starter_files(*contest('games = ["coch"]')) == files
    for name, language in starters.STARTERS.items():
        archive = zipfile.ZipFile(io.BytesIO(files[f"starters/{name}.zip"]))
        assert archive.namelist() == [language.starter]
        source = ROOT / "agents/starters" / name / language.starter
        assert archive.read(language.starter) == source.read_bytes()


def test_a_language_that_the_host_lacks_is_not_offered(contest, monkeypatch):
    for module in ("arena.languages", "arena.languages.javascript"):
        monkeypatch.setattr(f"{module}.find_tool", lambda name: name in ("python", "cc") or None)
    page = start_page(*contest())
    assert re.findall(r'href="starters/(\w+).zip"', page) == ["python", "c"]
    expected = "work here: Python, C. This host does not have JavaScript, C++, Java, Rust, Go."
    assert expected in words_of(page)


@pytest.mark.needs("node", "npm")
@pytest.mark.parametrize(
    ("allow", "works"),
    [('"any"', True), ('"none"', False), ('["numpy"]', False), ('["esbuild"]', True)],
)
def test_typescript_works_only_if_its_compiler_is_allowed(contest, allow, works):
    assert ("TypeScript" in start_page(*contest(f"packages.allow = {allow}"))) == works


def test_it_holds_the_whole_protocol_and_no_link_into_the_docs(contest):
    page = start_page(*contest())
    manual = (ROOT / "docs/protocol.md").read_text()
    for heading in re.findall(r"^##+ (.*)", manual, re.M):
        assert f" {heading.replace('`', '')} " in words_of(page)
    for line in re.findall(r"^[<>] .*", manual, re.M):
        assert line in html.unescape(page)
    assert "beats(card, best)" in page
    assert ".md" not in page
    ids = re.findall(r' id="([^"]*)"', page)
    assert len(set(ids)) == len(ids)
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(ids)


def test_each_games_first_lines_are_under_this_contests_settings(contest):
    page = start_page(*contest(EVERY_SETTING))
    coch, coinche = (
        [json.loads(line[2:]) for line in html.unescape(talk).splitlines()]
        for talk in re.findall(r'"first-lines">(.*?)</pre>', page, re.S)
    )
    hello, ready, act, reply = coinche
    assert (hello["options"], hello["average_seconds"]) == ({"target": 1000}, 0.025)
    assert (act["allowed_seconds"], len(act["hand"])) == (0.75, 8)
    assert (ready, reply) == ({"type": "ready"}, {"id": 1, "action": "pass"})
    assert coch[0]["game"] == "coch"


def test_a_game_that_is_no_longer_installed_is_listed_as_text(contest):
    masthead, settings = contest('games = ["coch"]')
    gone = replace(masthead.games["coch"], name="gone", title=MARKUP, house_rules={"to": MARKUP})
    page = start_page(masthead._replace(games={"gone": gone}), settings)
    assert f'{MARKUP} (gone): 4 seats in 2 sides. House rules: to = "{MARKUP}"' in words_of(page)
    assert MARKUP not in page
