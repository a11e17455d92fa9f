"""A registry that fails costs a bot none of its packages, through the `arena` command."""

import re

import pytest

from tests.support.sources import PLAIN, bot

pytestmark = pytest.mark.slow

CUP = 'games = "coch"\nboards = 1\nbots = ["ace", "passive"]\n'
OPTIONAL_IMPORT = """
    try:
        import extra
        say("with its package")
    except ImportError:
        say("without it")
"""
AS_EARLIER_RELEASES = """
    from arena.bots.packages import pip
    from arena.errors import CheckError
    pip.unreachable = lambda *_: CheckError("the host's pip cannot reach its registry.")
"""


@pytest.fixture
def ace(registry, arena):
    registry.wheel("extra", "1.0")
    arena.write("ace/bot.py", bot(OPTIONAL_IMPORT))
    arena.write("ace/bot.toml", 'games = "coch"')
    arena.write("ace/requirements.txt", "extra")
    arena.write("cup.toml", CUP)
    return arena


@pytest.fixture
def stored_without_it(ace, registry):
    registry.failures["/"] = 503
    assert "plays without its packages" in ace.patched(AS_EARLIER_RELEASES, "submit", "ace").stderr
    registry.failures.clear()
    return ace


def how_it_plays(arena, name="cup"):
    arena("run", arena.write(f"{name}.toml", CUP))
    logs = arena("logs", "ace", "--tournament", name).stdout
    return set(re.findall("with its package|without it", logs))


@pytest.mark.parametrize(("place", "failure"), [("/simple", 503), ("/files", "drop")])
def test_nothing_is_stored_until_the_registry_is_back(ace, registry, place, failure):
    registry.failures[place] = failure
    done = ace("submit", "ace", ace.write("plain.py", PLAIN), status=1)
    assert "ace: the host's pip cannot reach its registry" in done.stderr
    assert ("pip said" in done.stderr, "no wheel" in done.stderr) == (True, False)
    assert re.findall(r"^(ace|plain) ", ace("bots").stdout, re.MULTILINE) == ["plain"]

    registry.failures.clear()
    assert "Package: extra 1.0" in ace("submit", "ace").stdout
    assert how_it_plays(ace) == {"with its package"}


def test_submitting_it_again_repairs_a_version(stored_without_it, registry):
    arena = stored_without_it
    assert "Package: extra 1.0" in arena("submit", "ace").stdout
    registry.close()
    assert "(no. 1)" in arena("bots").stdout
    assert "Package: extra 1.0" in arena("submit", "ace").stdout
    assert how_it_plays(arena) == {"with its package"}


def test_one_that_has_played_starts_afresh_and_one_that_is_frozen_stays(
    stored_without_it, registry
):
    arena = stored_without_it
    assert how_it_plays(arena) == {"without it"}
    arena("freeze", arena.write("final.toml", CUP))
    done = arena("submit", "ace")
    assert "Package: extra 1.0" in done.stdout
    assert "no new bot or version can enter a frozen tournament: final" in done.stderr
    registry.close()
    assert "ace: unchanged" in arena("submit", "ace").stdout
    assert how_it_plays(arena) == {"with its package"}
    assert how_it_plays(arena, "final") == {"without it"}


def test_an_import_calls_the_hand_in_unchecked_and_not_refused(ace, registry):
    (ace.folder / "class").mkdir()
    (ace.folder / "ace").rename(ace.folder / "class/homework-ada")
    ace.write("class.csv", "name,login,team\nAda Exampleton,ada,ace\n")
    registry.failures["/"] = 503
    ace("import", "class", "--roster", "class.csv", status=1)
    ace("run", ace.write("other.toml", CUP.replace("ace", "random")))
    assert "ace,,upload not yet checked" in ace("grades").stdout

    ace.patched(AS_EARLIER_RELEASES, "submit", "class/homework-ada", "--name=ace", "--owner=ace")
    registry.failures.clear()
    ace("import", "class", "--roster", "class.csv")
    assert how_it_plays(ace) == {"with its package"}
