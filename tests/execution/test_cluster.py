"""Play on a real Dask cluster, and what happens when a part of it is lost."""

import os
import signal
from urllib.parse import urlsplit

import psutil
import pytest

from tests.cli.test_refusals import hide_landlock
from tests.cli.test_settle import FILE as SETTLING
from tests.execution.dask_cluster import LocalCluster
from tests.referee.waiting_bots import busy_when_told, suspend_while_busy, waiting_bot
from tests.support.command import PATIENCE, Arena, children, faults_in, matching, wait_until
from tests.support.sources import LAST_LEGAL, bot

pytestmark = pytest.mark.slow

TOURNAMENT = (
    'seed = 2\ngames = "coch"\nboards = 20\nrounds = 4\nbots = ["random", "passive", "made"]'
)


@pytest.fixture
def cluster(tmp_path_factory):
    with LocalCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


def prepared(arena):
    arena.write("made/source.txt", LAST_LEGAL)
    arena.write("made/bot.toml", 'build = "cp source.txt bot.py"\nrun = "python bot.py"')
    return arena.write("t.toml", TOURNAMENT)


def test_with_a_worker_killed_midway_it_exports_the_same_bytes_as_the_pool(arena, cluster):
    doomed, _ = cluster.worker("one"), cluster.worker("two")
    pool = Arena(arena.folder / "pool")
    pool("run", prepared(pool))

    def workers_in_log():
        lines = (arena.home / "arena.log").read_text().splitlines()
        return len({line.rpartition("(on ")[2] for line in lines})

    cluster.joined("one"), cluster.joined("two")
    run = arena.start("run", prepared(arena), "--scheduler", cluster.address)
    wait_until(lambda: arena.stored_matches() >= 2 and workers_in_log() == 2)
    wait_until(lambda: children(doomed.pid))
    doomed.kill()
    assert arena.stored_matches() < 12
    stderr = run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == 0, stderr
    assert arena("export").stdout == pool("export").stdout
    assert arena.stored_matches() == 12

    assert list((arena.home / "builds").iterdir()) == []
    assert len(matching(cluster.folder, "two/**/builds/*/bot.py")) == 1
    assert workers_in_log() == 2

    arena.write("made/bot.toml", 'build = "false"\nrun = "python bot.py"')
    assert "made: the build exited" in arena.refusal(
        "run", "t.toml", "--scheduler", cluster.address
    )


def test_a_worker_that_cannot_confine_refuses(arena, cluster):
    cluster.worker("bare", preexec_fn=hide_landlock)
    stderr = arena("run", prepared(arena), "--scheduler", cluster.address, status=1).stderr
    assert "refuses to play: this kernel has no Landlock" in stderr
    assert arena.stored_matches() == 0


def test_an_address_that_is_none(arena):
    assert "no Dask scheduler answers" in arena.refusal("run", "demo", "--scheduler", "x://")


def assert_reports_the_loss(run, cluster):
    # Far less than the sleeps that the run would otherwise wait for.
    *notes, last = run.communicate(timeout=60)[1].splitlines()
    assert last.startswith(f"Error: the scheduler {cluster.address} was lost.")
    assert all(
        note.startswith(("t: ", "It should take", "The most time", "To end sooner"))
        for note in notes
    ), notes
    assert run.returncode == 1


def test_a_scheduler_lost_before_any_worker_joins(arena, cluster):
    run = arena.start("run", prepared(arena), "--scheduler", cluster.address)
    assert "Waiting for one" in run.stderr.readline()
    cluster.scheduler.kill()
    assert_reports_the_loss(run, cluster)


def test_a_scheduler_stopped_during_a_build(arena, cluster):
    worker = cluster.worker("one")
    prepared(arena)
    arena.write("made/bot.toml", 'build = "sleep 100"\nrun = "python bot.py"')
    cluster.joined("one")
    run = arena.start("run", "t.toml", "--scheduler", cluster.address)
    wait_until(
        lambda: matching(cluster.folder, "one/**/bots/*/source.txt") and children(worker.pid)
    )
    cluster.scheduler.terminate()
    assert_reports_the_loss(run, cluster)


def test_after_a_lost_scheduler_the_run_goes_on_but_never_beside_its_old_match(
    arena, cluster, tmp_path_factory
):
    def is_at_table(worker):
        return len(children(worker.pid)) == 4

    arena.write("stuck.py", bot(act="time.sleep(900)"))
    settings = 'seed = 31\ngames = "coch"\nlimits.move_seconds = 1000\n'
    arena.write("t.toml", settings + 'bots = ["stuck.py", "passive"]')
    old = cluster.worker("old")
    with LocalCluster(tmp_path_factory.mktemp("second")) as second:
        new = second.worker("new")
        cluster.joined("old")
        run = arena.start("run", "t.toml", "--scheduler", cluster.address)
        wait_until(lambda: is_at_table(old))
        old.send_signal(signal.SIGSTOP)  # Or Dask would end it half a minute after its scheduler.
        cluster.scheduler.kill()
        assert_reports_the_loss(run, cluster)

        run = arena.start("run", "t.toml", "--scheduler", second.address)
        wait_until(lambda: is_at_table(new) or "waits for an earlier try" in second.log("new"))
        assert is_at_table(old)
        assert not children(new.pid)
        old.kill()
        wait_until(lambda: is_at_table(new))

        os.killpg(run.pid, signal.SIGINT)
        stderr = run.communicate(timeout=PATIENCE)[1]
        assert stderr.partition("It should take")[2].splitlines()[1:] == [
            "",
            "Interrupted. Finished matches are stored. "
            f"To continue: arena run t.toml --scheduler {second.address}",
        ]
        assert run.returncode == 130


def test_a_run_outlives_all_its_first_workers_and_then_resumes_after_its_scheduler(
    arena, cluster, tmp_path_factory
):
    first = cluster.worker("first")
    cluster.joined("first")
    settings = 'seed = 32\ngames = "coch"\nboards = 4\nbots = ["random", "passive"]\n'
    arena.write("t.toml", settings + "rounds = 1000")
    run = arena.start("run", "t.toml", "--scheduler", cluster.address)
    wait_until(lambda: len(children(first.pid)) == 4)
    first.kill()
    before = arena.stored_matches()
    cluster.worker("second")
    wait_until(lambda: arena.stored_matches() > before)
    cluster.scheduler.terminate()
    assert_reports_the_loss(run, cluster)

    stored = arena.stored_matches()
    arena.write("t.toml", settings + f"rounds = {stored + 4}")  # Matches can end out of order.
    with LocalCluster(tmp_path_factory.mktemp("again")) as again:
        again.worker("third")
        stderr = arena("run", "t.toml", "--scheduler", again.address).stderr
    assert f"({stored} already stored)" in stderr
    assert arena.stored_matches() == stored + 4


def test_a_suspended_worker_charges_no_busy_bot(arena, cluster):
    worker = cluster.worker("one")
    arena.write("x.py", busy_when_told(arena.folder))
    settings = 'seed = 33\ngames = "coch"\nboards = 1\nlimits.move_seconds = 2\n'
    arena.write("t.toml", settings + 'bots = ["x.py", "passive"]')
    run = arena.start("run", "t.toml", "--scheduler", cluster.address)
    suspend_while_busy(arena, waiting_bot(worker), worker.send_signal, signal.SIGSTOP)
    assert run.wait(PATIENCE) == 0
    assert faults_in(arena) == []


def test_the_documented_commands_open_only_dasks_own_port_to_the_network(cluster):
    worker = cluster.worker("one")
    for process, address in ((cluster.scheduler, cluster.address), (worker, cluster.joined("one"))):
        sockets = psutil.Process(process.pid).net_connections()
        bound = [tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN]
        own = urlsplit(address)
        assert [each for each in bound if each[0] != "127.0.0.1"] == [(own.hostname, own.port)]


def test_a_budget_and_settle_work_as_on_one_machine(arena, cluster):
    cluster.worker("one"), cluster.worker("two")
    cluster.joined("one"), cluster.joined("two")
    pool = Arena(arena.folder / "pool")
    pool("run", pool.write("t.toml", SETTLING))
    arena("run", arena.write("t.toml", SETTLING), "--scheduler", cluster.address)
    assert arena("export").stdout == pool("export").stdout

    arena.write("timed.toml", 'games = "coch"\nbots = ["greedy", "random"]')
    done = arena("run", "timed.toml", "--for", "12s", "--scheduler", cluster.address)
    assert "chosen to suit the time" in done.stderr

    def has_further_rounds():
        arena("run", "timed.toml", "--for", "6s", "--scheduler", cluster.address)
        return arena.rankings()["matches_played"] > 1

    wait_until(has_further_rounds)


@pytest.mark.parametrize(
    "lines",
    ['format = "knockout"', 'format = "gauntlet"\nbaselines = "random"', 'baselines = "random"'],
)
def test_each_format_exports_the_same_bytes_as_on_one_machine(arena, cluster, lines):
    cluster.worker("one"), cluster.worker("two")
    file = (
        f'seed = 1\ngames = "coch"\nboards = 60\nbots = ["greedy", "heuristic", "passive"]\n{lines}'
    )
    pool = Arena(arena.folder / "pool")
    pool("run", pool.write("t.toml", file))
    arena("run", arena.write("t.toml", file), "--scheduler", cluster.address)
    assert arena("export").stdout == pool("export").stdout
