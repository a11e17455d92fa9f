"""Runs the installed `arena` command as a user would."""

import glob
import json
import os
import pty
import signal
import sqlite3
import subprocess
import sys
import termios
import time
from contextlib import closing, suppress
from pathlib import Path
from textwrap import dedent

import pytest

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.tournament.plan_hash import hash_of
from tests.support import forks

ARENA = str(Path(sys.executable).with_name("arena"))
PATIENCE = 240


class Arena:
    """The command, in a folder. It is forked from a loaded Python wherever that can be done.

    With `may_fork` off, each command starts a new Python, with its own imports and hash seed.
    """

    def __init__(self, folder, may_fork=True):
        folder.mkdir(exist_ok=True)
        self.may_fork = may_fork
        self.folder = folder
        self.home = folder / ".arena"
        self.environment = {k: v for k, v in os.environ.items() if k != "ARENA_HOME"}
        self._started = []

    def __call__(self, *arguments, status=0, prefix=(), **options):
        command = [*prefix, ARENA, *map(str, arguments)]
        how = {"cwd": self.folder, "env": self.environment, "timeout": PATIENCE, **options}
        is_plain = self.may_fork and not prefix and options.keys() <= {"input"}
        done = forks.run(command, **how) if is_plain else None
        done = done or subprocess.run(command, capture_output=True, text=True, **how)
        assert done.returncode == status, done.stdout + done.stderr
        # A bot's own traceback is quoted with an indent.
        assert "\nTraceback" not in "\n" + done.stderr, done.stderr
        return done

    def refusal(self, *arguments):
        done = self(*arguments, status=2)
        assert done.stdout == ""
        return done.stderr

    def patched(self, code, *arguments, **options):
        """Runs the command after this code, which stands for another release or host."""
        script = f"{dedent(code)}\nimport sys; del sys.argv[1]\nfrom arena.cli import main; main()"
        return self(*arguments, prefix=[sys.executable, "-P", "-c", script], **options)

    def start(self, *arguments, prefix=(), start_new_session=True, **options):
        def as_in_a_terminal():
            for number in (signal.SIGINT, signal.SIGTSTP):
                signal.signal(number, signal.SIG_DFL)

        process = subprocess.Popen(
            [*prefix, ARENA, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=start_new_session,
            preexec_fn=as_in_a_terminal,
            **options,
        )
        self._started.append(process)
        return process

    def stop_all(self):
        for process in self._started:
            with process:
                process.kill()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def rankings(self, *arguments):
        return json.loads(self("rankings", *arguments, "--format", "json").stdout)

    def export(self, *arguments):
        header, *boards = map(
            json.loads, self("export", "--private", *arguments).stdout.splitlines()
        )
        return header, boards

    def stored_matches(self):
        uri = f"file:{self.home}/arena.db?mode=ro"
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(uri, uri=True)) as db:
            return db.execute("SELECT count(*) FROM matches").fetchone()[0]
        return 0


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def matching(folder, pattern):
    """The paths that match in a folder that is in use. Path.glob raises if a subfolder vanishes."""
    return glob.glob(pattern, root_dir=folder, recursive=True)


def children(pid):
    """The children but for a warm interpreter, which unlike a bot has / for its folder."""
    found = []
    for child in _all_children(pid):
        with suppress(OSError):
            if os.readlink(f"/proc/{child}/cwd") == "/":
                continue
        found.append(child)
    return found


def _all_children(pid):
    found = []
    for entry in filter(str.isdigit, os.listdir("/proc")):
        if _stat(entry)[1:2] == [str(pid)]:
            found.append(int(entry))
    return found


def workers_of(pid):
    """The children but for multiprocessing's resource tracker."""
    found = []
    for child in children(pid):
        with suppress(OSError):
            if b"spawn_main" in Path(f"/proc/{child}/cmdline").read_bytes():
                found.append(child)
    return found


def descendants(pid):
    return [each for child in _all_children(pid) for each in (child, *descendants(child))]


def is_alive(pid):
    return _stat(pid)[:1] not in ([], ["Z"])


def _stat(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()
    return []


def private_mounts(folder):
    """The words that run a command with mounts of its own, or else skip the test."""
    words = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    if subprocess.run([*words, "mount", "-t", "tmpfs", "none", folder]).returncode:
        pytest.skip("this host allows no private mount")
    return words


def bots_of(run):
    return [bot for worker in children(run.pid) for bot in children(worker)]


def faults_in(arena):
    """Each stored fault, as its bot and its kind."""
    boards = arena.export()[1]
    return [(b["seats"][fault["seat"]], fault["kind"]) for b in boards for fault in b["faults"]]


def on_a_terminal(arena, *arguments, columns=80, typed=""):
    """Run a command on a terminal of this width, and return its status and all that it wrote."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, columns))
    unset = ("COLUMNS", "NO_COLOR")
    environment = {k: v for k, v in arena.environment.items() if k not in unset} | {"TERM": "xterm"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [ARENA, *map(str, arguments)]
    with subprocess.Popen(command, cwd=arena.folder, env=environment, **streams) as process:
        os.close(theirs)
        os.write(ours, typed.encode())
        written = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while more := os.read(ours, 4096):
                written += more
        os.close(ours)
    return process.returncode, written.decode().replace("\r\n", "\n")


def plan_hash_of(arena, name):
    """Return the hash of a plan, which `run` does not print for a tournament with a seed."""
    with open_database(Home(arena.home), create=False) as database:
        results = Tournaments(database).named(name).recorded
        return hash_of(results.tournament, results.schedule())
