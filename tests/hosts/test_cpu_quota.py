"""The default number of workers, with made-up cgroup files in a private mount namespace."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.needs("unshare", "taskset")

VERSION_2 = "0::/pod/box\n"
VERSION_1 = "3:cpuset:/other\n2:cpu,cpuacct:/pod/box\n0::/\n"


def version_1(folder, quota, period=100_000):
    return {f"cpu/{folder}/cpu.cfs_quota_us": quota, f"cpu/{folder}/cpu.cfs_period_us": period}


@pytest.fixture
def container(arena, after_mounting):
    """Makes the prefix that runs a command on two cores, in these cgroups."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        pytest.skip("this host has one core")

    def prefix(membership, files):
        arena.write("membership", membership)
        for name, content in files.items():
            arena.write(f"cgroups/{name}", f"{content}\n")
        (arena.folder / "cgroups").mkdir(exist_ok=True)
        script = "mount --bind cgroups /sys/fs/cgroup; mount --bind membership /proc/$$/cgroup"
        return [*after_mounting(script), "taskset", "--cpu-list", f"{cores[0]},{cores[1]}"]

    return prefix


def test_a_run_takes_as_many_workers_as_the_quota_unless_told(arena, container):
    prefix = container("0::/\n", {"cpu.max": "100000 100000"})
    assert "on 2 workers" in arena("run", "demo", "--dry-run", "--workers", 2, prefix=prefix).stdout
    assert "on 1 worker " in arena("run", "demo", "--dry-run", prefix=prefix).stdout


CASES = {
    "a fraction of a core": (VERSION_2, {"pod/box/cpu.max": "20000 100000"}, 1),
    "rounded up": (VERSION_2, {"pod/box/cpu.max": "110000 100000"}, 2),
    "another period": (VERSION_2, {"pod/box/cpu.max": "200000 200000"}, 1),
    "more than the cores": (VERSION_2, {"pod/box/cpu.max": "800000 100000"}, 2),
    "no quota": (VERSION_2, {"pod/box/cpu.max": "max 100000"}, 2),
    "a smaller one above": (
        VERSION_2,
        {"pod/box/cpu.max": "200000 100000", "pod/cpu.max": "100000 100000"},
        1,
    ),
    "a neighbour's": (VERSION_2, {"pod/other/cpu.max": "100000 100000"}, 2),
    "no cgroup files": (VERSION_2, {}, 2),
    "version 1": (VERSION_1, version_1("pod/box", 200_000, 200_000), 1),
    "version 1, no quota": (VERSION_1, version_1("pod/box", -1), 2),
    "version 1, above": (VERSION_1, version_1("pod/box", -1) | version_1("pod", 50_000), 1),
    "version 1, mounted as the root": (VERSION_1, version_1(".", 100_000), 1),
    "version 1, another controller's path": (VERSION_1, version_1("other", 100_000), 2),
}


@pytest.mark.parametrize(("membership", "files", "cores"), CASES.values(), ids=CASES)
def test_usable_cores(arena, container, membership, files, cores):
    count = "from arena.sandbox.cores import usable_cores; print(usable_cores())"
    command = [*container(membership, files), sys.executable, "-c", count]
    assert int(subprocess.check_output(command, cwd=arena.folder)) == cores
