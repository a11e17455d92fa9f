"""No command starts an entrant's code outside the sandbox, unless it is told to."""

import shlex
import shutil
import signal

import pytest

from arena.cli.commands import arena as commands
from tests.execution.dask_cluster import LocalCluster
from tests.support.command import PATIENCE, Arena, wait_until
from tests.support.sources import bot
from tests.web.homes import coch_zip, curl, serving

# The bot plays whether or not it can write the canary, and so does its Makefile build.
ESCAPING = """
    try:
        open({canary!r}, "w").close()
    except OSError:
        pass
"""
CUP = 'games = "coch"\nboards = 12\nbots = ["entered", "random"]\n'
BY_PATH = 'games = "coch"\nboards = 1\nbots = ["./listed", "passive"]\n'

STARTS_BOTS = [
    "run by-path.toml",
    "submit listed",
    "import class --roster class.csv",
    "check ./listed",
    "compare ./listed entered --game coch --boards 1",
    "review entered --game coch --reference ./listed --seconds 3600",
    "play coch --bot ./listed",
    "debug {board} ./listed --seat 0",
    "audit cup --tables 1",
]
STARTS_NONE = [
    "run by-path.toml --dry-run",
    "run by-path.toml --dry-run --for 1h",
    "import class --roster class.csv --dry-run",
    "new starter",
    "rankings cup",
    "explain entered random cup",
    "bots entered",
    "bots random",
    "games",
    "doctor",
    "boards",
    "replay {board}",
    "replay {board} --logs --html board.html",
    "logs entered",
    "export cup",
    "verify cup.jsonl",
    "report cup --out site --replays 1",
    "invite Ana",
    "revoke Ana",
    "extend Ana 2999-01-01T00:00Z",
    "rename Ana Anna",
    "freeze by-path.toml",
    "publish cup",
    "grades cup",
    "feedback cup --out feedback --seconds 0",
    "sources cup --out sources",
    "tournaments",
    "backup copy",
    "close cup",
    "disqualify entered --reason Copied.",
    "withdraw entered",
    "prune --yes",
]
TRIED_APART = ["serve"]


def write_bot(arena, folder, canary):
    """With a Makefile there are two ways to start it, so planning has to try one."""
    arena.write(f"{folder}/bot.py", bot(ESCAPING.format(canary=str(canary))) + f"# {folder}")
    arena.write(f"{folder}/Makefile", f"all:\n\t-touch {canary}\n")
    arena.write(f"{folder}/bot.toml", 'games = "coch"')


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("prepared"))
    arena.canary = tmp_path_factory.mktemp("outside") / "canary"
    for folder in ("entered", "listed", "class/homework-ada"):
        write_bot(arena, folder, arena.canary)
    arena.write("class.csv", "name,login\nAda Exampleton,ada\n")
    arena.write("by-path.toml", BY_PATH)
    arena("submit", "entered")
    arena("run", arena.write("cup.toml", CUP))
    arena.write("cup.jsonl", arena("export").stdout)
    arena.board = arena.export()[1][0]["id"]
    assert not arena.canary.exists()
    return arena


@pytest.fixture
def canary(prepared, arena):
    shutil.copytree(prepared.folder, arena.folder, dirs_exist_ok=True)
    prepared.canary.unlink(missing_ok=True)
    return prepared.canary


def test_every_command_is_tried():
    tried = {line.split()[0] for line in (*STARTS_BOTS, *STARTS_NONE, *TRIED_APART)}
    assert tried == set(commands.commands), "give the new command a line in this file"


@pytest.mark.slow
def test_the_commands_that_need_no_bot_start_none(prepared, arena, canary):
    for line in STARTS_NONE:
        arena(*shlex.split(line.format(board=prepared.board)))
        assert not canary.exists(), line


@pytest.mark.slow
@pytest.mark.parametrize("line", STARTS_BOTS)
def test_only_sandbox_off_lets_a_bot_out(prepared, arena, canary, simulate, line):
    words = shlex.split(line.format(board=prepared.board))
    shutil.copytree(arena.home, arena.folder / "second")
    arena("--home", "second", *words, input="")
    assert not canary.exists()

    simulate("no_landlock")
    assert "add --sandbox off" in arena(*words, input="", status=2).stderr
    assert not canary.exists()
    arena(*words, "--sandbox", "off", input="1\n")
    assert canary.exists()


def test_a_dry_run_starts_no_bot_even_with_the_sandbox_off(arena, canary):
    for option in ("on", "off"):
        done = arena("run", "by-path.toml", "--dry-run", "--sandbox", option)
        assert "2 bots, and 1 of 1 match to play" in done.stdout
        assert not canary.exists()


@pytest.mark.slow
def test_planning_for_a_cluster_is_confined(arena, canary, simulate, tmp_path_factory):
    with LocalCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.worker("one")
        on_the_cluster = ("--scheduler", cluster.address)
        arena("run", "by-path.toml", *on_the_cluster)
        assert not canary.exists()

        simulate("no_landlock")
        assert "sandbox off" in arena.refusal("run", "by-path.toml", "--restart", *on_the_cluster)
        # A submitted bot has its recipe, so it starts on the workers alone.
        arena("run", "cup.toml", "--restart", *on_the_cluster)
        assert not canary.exists()


@pytest.mark.slow
@pytest.mark.needs("curl")
def test_a_server_confines_its_uploads_and_its_ladder(arena, canary):
    token, before = arena("invite", "Ana").stdout.strip(), arena.stored_matches()
    source = bot(ESCAPING.format(canary=str(canary)))
    upload = arena.write("ana.zip", coch_zip(source, f'build = "touch {canary}; true"'))
    server, address = serving(arena, "by-path.toml", "--play")
    curl(token, "-F", f"file=@{arena.folder / upload}", f"{address}upload")
    wait_until(lambda: "ana: entered" in curl(token, f"{address}upload"))
    wait_until(lambda: arena.stored_matches() > before)
    server.send_signal(signal.SIGINT)
    server.wait(PATIENCE)
    assert not canary.exists()
