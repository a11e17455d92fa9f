"""`arena submit NAME@VERSION`: an earlier version counts again."""

import re
import shlex

import pytest

from tests.support.sources import bot
from tests.upkeep.term import ZOE, enter, entry_of, sheet_of, write_bot


@pytest.fixture
def first(term):
    """The name of zoe's first version, which its second has replaced."""
    return re.findall(r"zoe@\w+", term("bots", "zoe").stdout)[-1]


def graded_version(arena):
    (row,) = (row for row in sheet_of(arena("grades")) if row["owner"] == ZOE)
    return f"zoe@{row['version'].lstrip(chr(39))[:8]}"


def test_it_becomes_the_latest_and_keeps_its_owner(term, first):
    done = term("submit", first)
    assert done.stdout.startswith(f"zoe: submitted, version {first[4:]}")
    assert "To play this version: arena run" in done.stderr
    assert (entry_of(term, "zoe").owner, entry_of(term, "zoe").version[:8]) == (ZOE, first[4:])
    assert "no match is missing" in term("run", "cup.toml", "--workers", 1).stderr
    assert graded_version(term) == first
    assert "zoe: unchanged" in term("submit", first).stdout


def test_after_a_freeze_the_steps_that_it_prints_make_it_count(term, first):
    term("run", "cup.toml", "--workers", 1)
    term("freeze", "cup")
    term("submit", write_bot(term, "late", bot()), "--owner", "Late")
    said = term("submit", first).stderr
    assert "cup is frozen with zoe@" in said
    assert "that also enters the latest version of late," in said
    assert graded_version(term) != first
    steps = re.findall(r"^  arena (.*)", said, re.MULTILINE)
    assert [step.split()[0] for step in steps] == ["freeze", "freeze", "run"]
    for step in steps:
        term(*shlex.split(step))
    assert graded_version(term) == first


def test_a_closed_tournament_keeps_its_version(term, first):
    term("close", "cup", "--seconds", 0)
    kept = graded_version(term)
    assert f"cup is closed, and keeps {kept}." in term("submit", first).stderr
    assert graded_version(term) == kept


def test_it_brings_a_withdrawn_bot_back(term, first):
    term("withdraw", "zoe")
    term("submit", first)
    assert "withdrawn" not in term("bots").stdout


def test_a_version_that_fails_its_check_does_not_count(term):
    broken = enter(term, "zoe", ZOE, {"bot.py": "1 / 0"})
    latest = enter(term, "zoe", ZOE, {"bot.py": bot()})
    given = f"zoe@{broken.version[:8]}"
    assert f"To reproduce: arena check {given}" in term("submit", given, status=1).stderr
    assert entry_of(term, "zoe") == latest


def test_mistakes_are_refused(term, first):
    before = entry_of(term, "zoe")
    assert first in term.refusal("submit", "zoe@zz")
    assert "Did you mean 'zoe'?" in term.refusal("submit", "zoee@1")
    assert "belongs to another owner" in term.refusal("submit", first, "--owner", "Eve")
    assert "leave out --name" in term.refusal("submit", first, "--name", "other")
    assert entry_of(term, "zoe") == before


def test_a_folder_of_that_name_is_still_a_path(term):
    assert term("submit", write_bot(term, "zoe@1", bot())).stdout.startswith("zoe-1: submitted")


def test_importing_the_same_download_again_does_not_undo_it(arena):
    words = ("import", "class", "--roster", arena.write("class.csv", "login,team\nada,red\n"))
    versions = []
    for mark in ("first", "second"):
        write_bot(arena, "class/homework-ada", f"{bot()}# {mark}")
        arena(*words)
        versions.append(entry_of(arena, "red").version)
    arena("submit", f"red@{versions[0][:8]}")
    assert "superseded" in arena(*words).stdout
    assert entry_of(arena, "red").version == versions[0]
