"""A frozen tournament plays what its file says, or refuses, and a ruling reaches its variants."""

import json
import shlex
import shutil

import pytest

from tests.support.command import Arena
from tests.support.sources import LAST_LEGAL, PLAIN

pytestmark = pytest.mark.slow

DEEP = '{ bot = "mine", name = "deep", args = ["--depth", "3"] }'


def final(arena, *bots):
    listed = ", ".join(bot if bot.startswith("{") else f'"{bot}"' for bot in bots)
    cup = f'games = "coch"\nboards = 1\nbaselines = ["random", "passive"]\nbots = [{listed}]'
    return arena.write("final.toml", cup)


def versions(arena):
    return {bot["name"]: bot["version"][:8] for bot in arena.export()[0]["bots"] if bot["owner"]}


def ranked(arena):
    return {row["bot"] for row in arena.rankings()["overall"]} - {"random", "passive"}


@pytest.fixture(scope="module")
def submitted(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("submitted"))

    def submit(name, source):
        arena.write(f"{name}/bot.py", source)
        arena.write(f"{name}/bot.toml", 'games = "coch"')
        return arena("submit", name, "--owner", "Ana").stdout.split("version ")[1][:8]

    first, second = submit("mine", PLAIN), submit("mine", LAST_LEGAL)
    submit("other", PLAIN + "# other")
    return arena.home, first, second


@pytest.fixture
def mine(submitted, arena):
    """The two versions of `mine`, whose owner also has `other`."""
    shutil.copytree(submitted[0], arena.home)
    return submitted[1:]


def test_another_version_is_refused_with_the_commands_that_get_it(arena, mine):
    first, second = mine
    arena("freeze", final(arena, "mine"))
    assert "no version that starts with 'deadbeef'" in arena.refusal(
        "run", final(arena, "mine@deadbeef")
    )
    arena("run", final(arena, f"mine@{second[:4]}"))

    home = ("--home", arena.home.rename(arena.folder / "other home"))
    refusal = arena.refusal(*home, "run", final(arena, f"mine@{first[:4]}"))
    assert f"it names 'mine@{first[:4]}', but was frozen with mine@{second}" in refusal
    for line in refusal.splitlines()[1:]:
        arena(*shlex.split(line)[1:])
    home[1].rename(arena.home)
    arena("run", "final.toml")
    assert versions(arena) == {"mine": first}


def test_a_changed_variant_is_refused_and_a_dropped_bot_is_named(arena, mine):
    first, second = mine
    arena("freeze", final(arena, DEEP, "other"))
    for changed in ('"3"', '"4"'), ("mine", "other"), ("mine", f"mine@{first}"):
        refusal = arena.refusal("run", final(arena, DEEP.replace(*changed), "other"))
        assert "the variant deep was frozen with another bot or other arguments" in refusal
    told = arena("run", final(arena, DEEP.replace("mine", f"mine@{second}"))).stderr
    assert "keeps what its file no longer lists: other" in told


def test_a_disqualified_bots_variants_and_versions_are_out_at_once(arena, mine):
    everyone = {"deep", "other", *(f"mine@{version}" for version in mine)}
    arena("freeze", final(arena, DEEP, *sorted(everyone - {"deep"})))
    arena("run", "final.toml")
    assert ranked(arena) == everyone

    told = arena("disqualify", "mine", "--reason", "Copied.").stdout
    assert ranked(arena) == {"other"}
    assert "Out with it: deep, mine@" in told
    verified = arena("verify", "-", "--format", "json", input=arena("export").stdout).stdout
    assert json.loads(verified)["overall"] == arena.rankings()["overall"]
    arena("run", "final.toml")
    assert ranked(arena) == {"other"}

    arena("disqualify", "mine", "--undo")
    arena("run", "final.toml")
    assert ranked(arena) == everyone


def test_a_variant_that_is_frozen_after_the_ruling_is_out_until_that_is_undone(arena, mine):
    arena("disqualify", "mine", "--reason", "Copied.")
    arena("freeze", final(arena, DEEP))
    arena("run", "final.toml")
    assert ranked(arena) == set()
    arena("disqualify", "mine", "--undo")
    arena("run", "final.toml")
    assert ranked(arena) == {"deep"}
