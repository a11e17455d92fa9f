import os
import signal
import struct
import subprocess
import sys

from tests.support.command import PATIENCE

# In a process of its own, since the fault that it guards against is a hang at exit.
_DIES_WHILE_LOGGING = f"""
import os, sys
from pathlib import Path
from arena.tournament import pool

def half_a_record(connection, queue, parent):
    os.write(queue._writer.fileno(), {struct.pack("!i", 10**6)!r} + b"half")
    os.kill(os.getpid(), {signal.SIGKILL:d})

if __name__ == "__main__":
    import multiprocessing
    multiprocessing.set_start_method("spawn")
    pool._serve = half_a_record
    worker = pool._Worker(Path(sys.argv[1]))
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
