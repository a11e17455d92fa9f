"""NAME@VERSION, and how a path is told from the submitted bot of its name."""

import json
import re
import shutil

import pytest

from arena.errors import InputError
from arena.submission.lookup import version_meant
from tests.support.command import Arena
from tests.support.sources import bot

pytestmark = pytest.mark.slow

CUP = 'games = ["coch"]\nboards = 2\nseed = 1\nbots = {}\n'
TWO_BOARDS = ("--game", "coch", "--boards", 2, "--seed", 1)


def saying(words):
    return bot(start=f"say({words!r})")


@pytest.fixture(scope="module")
def submitted(tmp_path_factory, sandbox):
    """Two versions of `mine` have played in cup, and its file now holds a third."""
    arena, versions = Arena(tmp_path_factory.mktemp("versions")), []
    arena.write("cup.toml", CUP.format(["mine", "passive"]))
    arena.write("mine/bot.toml", 'games = ["coch"]')
    for words in ("first", "second"):
        arena.write("mine/bot.py", saying(words))
        versions.append(re.search(r"version (\w+)", arena("submit", "./mine").stdout)[1])
        arena("run", "cup.toml")
    arena.write("mine/bot.py", saying("third"))
    return arena, *versions


@pytest.fixture
def mine(submitted, arena):
    shutil.copytree(submitted[0].folder, arena.folder, dirs_exist_ok=True)
    return submitted[1:]


def test_bots_lists_the_versions_of_a_name(arena, mine):
    _, _, latest, earlier = arena("bots", "MINE").stdout.splitlines()
    assert (latest.split()[0], earlier.split()[0]) == (f"mine@{mine[1]}", f"mine@{mine[0]}")
    assert latest.endswith("the latest")
    assert re.search(r"passive@\w{8} .* bundled", arena("bots", "passive").stdout)
    assert "Did you mean 'mine'?" in arena.refusal("bots", "mien")


def test_an_earlier_version_is_named_in_each_command(arena, mine):
    old = f"Mine@{mine[0][:5].upper()}"
    assert "| first" in arena("logs", old).stdout
    assert "| first" not in arena("logs", "mine").stdout
    ids = [
        arena("boards", "--bot", name).stdout.splitlines()[2].split()[0] for name in (old, "mine")
    ]
    assert ids[0] != ids[1]
    assert arena("check", old).stdout.startswith(f"mine@{mine[0]}: passed")
    answer = json.loads(arena("compare", old, "mine", *TWO_BOARDS, "--format", "json").stdout)
    assert (answer["a"], answer["b"]) == (f"mine@{mine[0]}", "mine")
    assert "| first" in arena("logs", answer["a"]).stdout
    assert f"Choose from: mine@{mine[1]}." in arena.refusal("audit", "--bot", old)
    assert "that names one version" in arena.refusal("withdraw", old)


@pytest.mark.parametrize(
    "command", [("check",), ("logs",), ("withdraw",), ("review", "--game", "coch")]
)
def test_an_unknown_version_lists_the_known_ones(submitted, command):
    arena, first, second = submitted
    assert f"Choose from: mine@{second}, mine@{first}." in arena.refusal(*command, "mine@zz")


def test_an_ambiguous_version_lists_those_that_fit():
    versions = ["ab12" * 16, "ab34" * 16, "cd56" * 16]
    with pytest.raises(InputError, match=r"starts 2 versions .* x@ab12ab12, x@ab34ab34\.$"):
        version_meant("x", "ab", versions)
    assert version_meant("x", "ab3", versions) == versions[1]


def test_a_tournament_tells_versions_and_a_path_apart(arena, mine):
    arena("run", arena.write("all.toml", CUP.format([f"mine@{mine[0]}", "mine", "./mine"])))
    for name, words in {
        f"mine@{mine[0]}": "first",
        "mine": "second",
        "mine@local": "third",
    }.items():
        assert set(re.findall(r"\| (\w+)", arena("logs", name).stdout)) == {words}
    assert "| third" in arena("logs", "./mine").stdout
    assert re.search(r"mine@local +repeats", arena("audit", "--bot", "./mine").stdout)
    arena("verify", arena.write("all.jsonl", arena("export").stdout))
    arena("report", "--out", "site")
    assert (arena.folder / "site/bots/mine@local.html").exists()
    assert "left out" not in arena("freeze", "all.toml").stderr + arena("run", "all.toml").stderr


def test_a_lone_version_keeps_the_name_and_its_matches(arena, mine):
    before = arena.stored_matches()
    arena("run", arena.write("cup.toml", CUP.format([f"mine@{mine[0]}", "passive"])))
    assert arena.stored_matches() == before
    assert "| first" in arena("logs", "mine").stdout


def test_a_path_is_not_labelled_as_the_submitted_bot(arena, mine):
    assert arena("check", "./mine").stdout.startswith("./mine: passed")
    assert "./mine took" in arena("compare", "./mine", "passive", *TWO_BOARDS).stdout
    assert "| third" in arena("logs", "mine/").stdout
    assert "| second" in arena("logs", "mine").stdout
    arena("run", arena.write("cup.toml", CUP.format(["./mine", "passive"])))
    assert [entry["name"] for entry in arena.export()[0]["bots"]] == ["mine@local", "passive"]


def test_a_name_means_the_latest_version_wherever_that_last_played(arena, mine):
    arena("compare", "./mine", "mine", *TWO_BOARDS)
    arena("submit", "./mine")
    assert set(re.findall(r"\| (\w+)", arena("logs", "mine").stdout)) == {"third"}
    arena("run", "cup.toml")
    arena("run", arena.write("other.toml", CUP.format(["greedy", "passive"])))
    for command in (("logs", "mine"), ("boards", "--bot", "mine")):
        assert "from the tournament cup" in arena(*command).stderr


def test_a_finished_tournament_keeps_its_name_for_a_path(arena):
    arena.write("solo.py", saying("by path"))
    arena("run", arena.write("cup.toml", CUP.format(["solo.py", "passive"])))
    arena("submit", arena.write("other/solo.py", saying("submitted")))
    arena("run", "cup.toml")
    assert arena.stored_matches() == 1
