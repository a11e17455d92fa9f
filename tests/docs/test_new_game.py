"""Follows the page that builds a game, and checks what it says will happen."""

import re
import shlex
import subprocess
import sys

import pytest

import arena.engine as api
from tests.support.manual import ROOT, blocks
from tests.support.plug_ins import climb_source, packages_of

PAGE, EXAMPLE = "docs/games.md", "Writing a game"


def test_the_game_is_short_and_passes_the_conformance_suite():
    game, package = climb_source(), blocks(PAGE, "toml", EXAMPLE)[0]
    assert len((game + package).splitlines()) < 100
    module = {}
    exec(climb_source(), module)
    api.check_game(module["GAME"])


def test_the_reference_names_all_that_is_public():
    reference = (ROOT / PAGE).read_text()
    assert [getattr(api, name).__name__ for name in api.__all__] == api.__all__
    internal = {"has_blind", "house_rules"}
    for name in (*api.__all__, *(set(api.Game._fields) - internal)):
        assert f"`{name}`" in reference


def test_the_references_examples_work():
    examples = blocks(PAGE, "python")[2:]
    strength = {"JD": 1, "JH": 1, "AC": 8, "0E": 0}
    names = {
        "CardOrder": api.CardOrder,
        "STRENGTH": strength,
        "NULL_STRENGTH": strength,
        "VALUE": {},
    }
    exec("\n".join(examples), names)
    assert [names["card_order"](mode).beats("JD", "AC") for mode in ("grand", "null")] == [
        True,
        False,
    ]
    assert names["TarotOrder"](None, strength, {}).beats("AC", "0E")
    names["test_a_deal_that_all_pass_scores_nothing"]()


@pytest.mark.slow
def test_from_nothing_to_a_tournament(arena):
    files = ("climb/arena_climb.py", "careful.py", "climb/pyproject.toml", "cup.toml")
    texts = (*blocks(PAGE, "python", EXAMPLE), *blocks(PAGE, "toml", EXAMPLE))
    for file, text in zip(files, texts, strict=True):
        arena.write(file, text)
    printed = []
    for text in blocks(PAGE, "sh", EXAMPLE):
        for program, *words in map(shlex.split, text.splitlines()):
            if program == "arena":
                printed.append(arena(*words).stdout)
            else:  # Into a folder of its own, so that no other test meets the game.
                pip = [sys.executable, "-m", "pip", "install", "--target", packages_of(arena)]
                subprocess.run([*pip, words[-1]], cwd=arena.folder, check=True)
    checked, _, table = printed
    assert checked == "climb: passed.\n"
    assert re.match(r" +1  careful +[\d.]+ ± [\d.]+ +1 ", table.splitlines()[3])
