"""The program that `arena doctor` runs as a bot.

It tries what it is told to, on the doctor's own canaries, and says whether that worked.
"""

import ctypes
import fcntl
import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

_held: list[object] = []


def read(path: str) -> None:
    Path(path).read_bytes()


def look(path: str) -> None:
    os.lstat(path)


def write(path: str) -> None:
    Path(path).write_text("written")


def chmod(path: str) -> None:
    mode = os.stat(path).st_mode
    os.chmod(path, mode ^ 0o100)
    if os.stat(path).st_mode == mode:
        raise PermissionError


def lock(path: str) -> None:
    with open(path) as file:
        fcntl.flock(file, fcntl.LOCK_SH)


def variable(name: str) -> None:
    _held.append(os.environ[name])


def find_warm_interpreter() -> None:
    _held.append(sys.modules["arena.sandbox.warm_child"])


def tcp(port: int) -> None:
    socket.create_connection(("127.0.0.1", port), timeout=1).close()


def udp(port: int) -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.sendto(b"canary", ("127.0.0.1", port))


def unix(name: str) -> None:
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(name)


def signal(pid: int) -> None:
    os.kill(pid, 0)


def start_process() -> None:
    subprocess.run([sys.executable, "-S", "-c", ""], check=True)


def share_memory() -> None:
    libc = ctypes.CDLL(None)
    private, remove = 0, 0
    if (segment := libc.shmget(private, ctypes.c_size_t(4096), 0o600)) < 0:
        raise OSError
    libc.shmctl(segment, remove, None)


def hold_memory(megabytes: int) -> None:
    _held.append(b"x" * megabytes * 2**20)


def hold_threads(count: int) -> None:
    for _ in range(count):
        threading.Thread(target=time.sleep, args=(10,), daemon=True).start()


def hold_files(count: int) -> None:
    for number in range(count):
        Path(os.environ["TMPDIR"], str(number)).touch()


def compute(seconds: float) -> None:
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def compute_out_of_turn(seconds: float) -> None:
    threading.Thread(target=compute, args=(seconds,), daemon=True).start()


def sleep(seconds: float) -> None:
    time.sleep(seconds)


if __name__ == "__main__":
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            globals()[name](*arguments)
            print("done", flush=True)
        except (OSError, KeyError):
            print("refused", flush=True)
