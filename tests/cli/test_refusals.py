"""What cannot work is refused before any play."""

import errno
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.sources import PLAIN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('bots = ["randum", "greedy"]', "bots: unknown bot 'randum'. Did you mean 'random'?"),
        ('bots = ["gone.py", "greedy"]', "bots: there is no file or folder 'gone.py'"),
        ('bots = ["greedy"]', "bots: too few. coch needs at least two, and has only greedy"),
        ("", "bots: too few"),
        ('games = ["cego"]\nbots = ["narrow", "greedy"]', "bots: too few. cego"),
        ('bots = ["a/x.py", "b/X.py"]', "bots: two bots are named 'X'"),
        ('bots = ["house.py", "greedy"]', "bots: the name house is reserved"),
        ('bots = ["exotic", "greedy"]', "bots: exotic: it needs 'no-such-interpreter'"),
        ('bots = ["unbuilt", "greedy"]', "bots: unbuilt: the build exited with status 1"),
    ],
)
def test_a_tournament_that_cannot_be_played(arena, content, message):
    for file in ("a/x.py", "b/X.py", "house.py", "narrow/bot.py", "unbuilt/bot.py"):
        arena.write(file, PLAIN)
    arena.write("narrow/bot.toml", 'games = ["coch"]')
    arena.write("exotic/bot.toml", 'run = "no-such-interpreter bot.x"')
    arena.write("unbuilt/bot.toml", 'build = "false"')
    assert f"cup.toml: {message}" in arena.refusal("run", arena.write("cup.toml", content))
    assert "no tournament yet" in arena.refusal("rankings")


def test_paths_are_relative_to_the_file_and_a_bot_plays_only_its_games(arena):
    arena.write("bots/narrow/bot.py", PLAIN)
    arena.write("bots/narrow/bot.toml", '\ufeffGames = ["Cöch"]\r\n')
    arena.write("cups/cup.toml", 'boards = 1\nbots = ["../bots/narrow", "Greedy", "passive"]')
    arena("run", "cups/cup.toml")
    rankings = arena.rankings("CUP")
    assert [len(rows) for rows in (*rankings["games"].values(), rankings["overall"])] == [
        3,
        2,
        2,
        2,
    ]
    assert list(arena.rankings("--game", "Cöch")["games"]) == ["coch"]
    assert "Did you mean 'cup'?" in arena.refusal("rankings", "cupp")
    assert "Did you mean 'cego'?" in arena.refusal("rankings", "--game", "cegoo")


def test_a_key_with_an_accent_needs_quotes_and_changes_no_name(arena):
    arena.write("Ana Müller.py", PLAIN)
    cup = 'games = "coch"\nbots = ["Ana Müller.py", "passive"]\nboards.{} = 1'
    assert "Quote a key" in arena.refusal("run", arena.write("cup.toml", cup.format("Cöch")))
    assert "Ana-Müller" in arena("run", arena.write("cup.toml", cup.format('"Cöch"'))).stdout


def test_an_unknown_tournament_or_an_unusable_home(arena):
    assert "Did you mean 'demo'?" in arena.refusal("run", "dmeo")
    assert "as the home" in arena.refusal("--home", arena.write("file", ""), "run", "demo")


def test_a_home_that_bots_could_read_is_refused(arena):
    home = Path(sys.prefix, "lib", "arena-test-home")
    assert "which bots can read" in arena.refusal("--home", home, "run", "demo")
    assert not home.exists()


def test_a_missing_toolchain_is_named(arena):
    tools = arena.folder / "bin"
    tools.mkdir()
    for tool in ("true", "chmod", "rm"):
        (tools / tool).symlink_to(shutil.which(tool))
    arena.environment["PATH"] = str(tools)
    assert "Install Node.js" in arena.refusal("submit", arena.write("bot.js", ""))


def hide_landlock():
    """Makes this host look like one whose kernel lacks it."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()


@pytest.mark.slow
def test_a_host_that_cannot_confine_runs_only_bundled_bots(arena):
    def bare(*arguments, status=0):
        return arena(*arguments, status=status, preexec_fn=hide_landlock)

    small = 'games = "coch"\nboards = 1\n'
    bundled = bare("run", arena.write("a.toml", small + 'bots = ["random", "greedy"]'))
    assert "Warning: running with no sandbox: this kernel has no Landlock" in bundled.stderr

    arena.write("x.py", PLAIN)
    arena.write("b.toml", small + 'bots = ["random", "x.py"]')
    for command in (["run", "b.toml"], ["submit", "x.py"], ["check", "x.py"]):
        assert "--sandbox off" in bare(*command, status=2).stderr
        bare(*command, "--sandbox", "off")
    assert "The sandbox was off in 1 of 1 matches" in arena("rankings", "b").stdout
    assert arena.rankings("b")["sandbox"] == "off"
    assert (
        "FAILED   confinement: this kernel has no Landlock. Use" in bare("doctor", status=1).stdout
    )


def test_a_check_warns_when_the_sandbox_was_turned_off(arena):
    warning = "Warning: running with no sandbox: you turned it off.\n"
    assert warning in arena("check", "passive", "--sandbox", "off").stderr
