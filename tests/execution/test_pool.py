import os
import re
import signal
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import PATIENCE, children, wait_until
from tests.support.sources import bot

# In a process of its own, since the fault that it guards against is a hang at exit.
_DIES_WHILE_LOGGING = f"""
import os, sys
from pathlib import Path
from arena.execution import pool

def half_a_record(connection, queue, parent, isolated):
    os.write(queue._writer.fileno(), {struct.pack("!i", 10**6)!r} + b"half")
    os.kill(os.getpid(), {signal.SIGKILL:d})

if __name__ == "__main__":
    import multiprocessing
    multiprocessing.set_start_method("spawn")
    pool._serve = half_a_record
    worker = pool._Worker(Path(sys.argv[1]), False)
    print(worker.outcome())
    worker.stop()
    print(worker._log._receive_thread.is_alive())
"""


def test_a_worker_that_dies_in_the_middle_of_a_log_record_hangs_nothing(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(_DIES_WHILE_LOGGING)
    command = [sys.executable, script, os.fspath(tmp_path / "log")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True)
    assert done.stdout.splitlines() == ["its worker died, with exit code -9.", "False"]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_no_semaphore_and_warns_of_none(arena, ending):
    # The default from Python 3.14 on, under which the progress line's lock would count too.
    method = "import multiprocessing; multiprocessing.set_start_method('forkserver')"
    arena.write("site/sitecustomize.py", method)
    arena.environment["PYTHONPATH"] = str(arena.folder / "site")
    arena.write("stuck.py", bot(act="time.sleep(900)"))
    settings = 'seed = 1\ngames = "coch"\nlimits.move_seconds = 1000\n'
    arena.write("t.toml", settings + 'bots = ["stuck.py", "passive"]')
    run = arena.start("run", "t.toml", "--workers", 1)
    (worker,) = wait_until(lambda: [each for each in children(run.pid) if len(children(each)) == 4])
    semaphores = re.findall(r"/dev/shm/sem\S+", Path(f"/proc/{worker}/maps").read_text())
    assert any(map(os.path.exists, semaphores))

    run.send_signal(ending)
    # The pipe stays open until the resource tracker has ended too.
    assert run.communicate(timeout=PATIENCE)[1].splitlines()[-1].startswith("It should take")
    assert not any(map(os.path.exists, semaphores))
