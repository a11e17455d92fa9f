"""A made-up language, added with one module and a starter, works wherever a bundled one does."""

import os

import pytest

from arena.bundled import starters_folder

# Shout is the shell's language in capitals. Its compiler lowers them, and its runtime is the shell.
COMPILER = """#!/bin/sh
grep -q WHISPER "$1" && { echo "too quiet"; exit 1; }
tr A-Z a-z < "$1" > "$2"
"""
MODULE = """
from arena.languages import starting_in
from arena.languages.bot_files import as_argument
from arena.languages.language import Language, containing
from arena.languages.toolchains import Tool
from arena.records.settings import Recipe


def _proposals(files, entry):
    return starting_in(entry, Recipe(("shoutc", as_argument(entry), "out"), ("sh", "out")))


SHOUT = Language(
    name="shout",
    title="Shout",
    suffixes=(".shout",),
    proposals=_proposals,
    starter="bot.shout",
    sample="ECHO OK",
    compiler=Tool("shoutc", "Install Shout"),
    starts_a_program=containing("^WHILE "),
    variables=lambda heap_mb: {"greeting": "ready"},
    build_hints=(("too quiet", "Speak up."),),
    crash_hints=(("hoarse", "it has lost its voice."),),
)
LANGUAGES = (SHOUT,)
"""
STARTER = r"""
READ -R LINE
ECHO "{\"TYPE\":\"$GREETING\"}"
WHILE READ -R LINE; DO
  CASE $LINE IN *'"LEGAL":'*)
    ID=${LINE#*'"ID":'} LEGAL=${LINE#*'"LEGAL":["'}
    ECHO "{\"ID\":${ID%%,*},\"ACTION\":\"${LEGAL%%\"*}\"}"
  ESAC
DONE
"""


@pytest.fixture
def with_shout(arena):
    """Runs a command of a release that has the language, on a host that has its compiler."""
    arena.write("languages/shout.py", MODULE)
    arena.write("starters/shout/bot.shout", STARTER)
    for starter in starters_folder().iterdir():
        (arena.folder / "starters" / starter.name).symlink_to(starter)
    # It lies outside the system's folders, so a build can run it only if the sandbox is told.
    arena.write("toolchain/bin/shoutc", COMPILER)
    (arena.folder / "toolchain/bin/shoutc").chmod(0o755)
    arena.environment["PATH"] += f"{os.pathsep}{arena.folder}/toolchain/bin"
    added = f"""
        from pathlib import Path
        from arena import bundled, languages
        languages.__path__.append("{arena.folder}/languages")
        languages.MODULES += ("shout",)
        bundled.starters_folder = lambda: Path("{arena.folder}/starters")
    """
    return lambda *arguments, **options: arena.patched(added, *arguments, **options)


def test_its_starter_is_recognised_built_and_checked(arena, with_shout):
    assert with_shout("new", "loud", "--language", "shout", "--game", "coch").stderr == ""
    (arena.folder / "loud/bot.shout").rename(arena.folder / "loud/ace.shout")
    arena.write("loud/cards.shout", "SUITS=4")
    report = with_shout("check", "./loud").stdout
    assert "loud: passed, checked in coch" in report
    assert "Recognised: Shout, starting in ace.shout." in report
    assert "Built with: shoutc ./ace.shout out" in report


@pytest.mark.parametrize(
    ("source", "hint"),
    [("WHISPER", "Speak up."), ("ECHO HOARSE >&2", "Likely cause: it has lost its voice.")],
)
def test_its_hints_are_given(arena, with_shout, source, hint):
    assert hint in with_shout("check", arena.write("ace.shout", source), status=1).stderr


def test_its_missing_compiler_is_named_with_the_cure(arena, with_shout):
    (arena.folder / "toolchain/bin/shoutc").unlink()
    refusal = with_shout("check", arena.write("ace.shout", STARTER), status=2).stderr
    assert "it needs 'shoutc', which this host does not have. Install Shout." in refusal


@pytest.mark.slow
def test_the_doctor_tries_it(with_shout):
    assert "  ok       Shout\n" in with_shout("doctor").stdout
