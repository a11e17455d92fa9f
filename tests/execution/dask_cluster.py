"""A real Dask cluster on loopback, started with the options that the docs give."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.support.command import wait_until

DASK = str(Path(sys.executable).with_name("dask"))
DOCS = Path(__file__).parents[2] / "docs" / "tournaments.md"
NETWORK = "127.0.0.2"


def documented_options(command):
    (line,) = re.findall(rf"^dask {command} .*", DOCS.read_text(), re.MULTILINE)
    # Checked before anything starts: by default the scheduler listens on every address.
    assert "--dashboard-address 127.0.0.1:" in line
    return [word for word in shlex.split(line, comments=True)[2:] if "SCHEDULER" not in word]


class LocalCluster(ExitStack):
    """Each process has a folder and a log of its own, and imports first from its `path`."""

    def __init__(self, folder, path=""):
        super().__init__()
        self.folder = folder
        file = folder / "scheduler.json"
        options = (*documented_options("scheduler"), "--port", "0", "--scheduler-file", file)
        self.scheduler = self._start("scheduler", ("scheduler", *options), path)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def worker(self, name, path="", **options):
        alone = ("--nworkers", "1", "--no-nanny", "--local-directory", self.folder / name)
        arguments = ("worker", self.address, *documented_options("worker"), *alone)
        return self._start(name, arguments, path, **options)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def joined(self, name):
        """Waits until the worker has joined, and gives its address."""
        wait_until(lambda: "Registered to" in self.log(name))
        return re.search(r"Start worker at: +(\S+)", self.log(name))[1]

    def _start(self, name, arguments, path, **options):
        command = [DASK, *arguments, "--host", NETWORK]
        environment = os.environ | ({"PYTHONPATH": str(path)} if path else {})
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stderr=log, **options
            )
        self.enter_context(process)
        self.callback(process.kill)
        return process
