"""The contest's server: running it, killing it, uploading to it and timing its pages."""

import random
import re
import subprocess
import threading
import time
from collections import defaultdict
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from benchmarks.term.entrants import Upload
from benchmarks.whole_run import ARENA

_SECONDS_BETWEEN_PAGES = 1


class Server:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.root = ""
        self._start()

    def kill_and_restart(self) -> None:
        self.stop()
        self._start()

    def stop(self) -> None:
        with self._process:
            self._process.kill()

    def upload(self, upload: Upload, token: str) -> int:
        """Return the reply's status."""
        command = ["curl", "--silent", "--output", "/dev/null", "--write-out", "%{http_code}"]
        command += ["-H", f"Authorization: Bearer {token}"]
        command += ["-F", f"file=@-;filename={upload.file_name}", f"{self.root}upload"]
        return int(subprocess.run(command, input=upload.content, capture_output=True).stdout)

    def _start(self) -> None:
        command = [ARENA, "serve", "contest.toml", "--play", "--port", "0"]
        self._process = subprocess.Popen(
            command, cwd=self._folder, stdout=subprocess.PIPE, text=True
        )
        assert self._process.stdout is not None
        self.root = self._process.stdout.readline().strip()


class Visitor(threading.Thread):
    """A client that asks for a page each second, of each kind in turn."""

    def __init__(self, server: Server, token: str) -> None:
        super().__init__(daemon=True)
        self._server, self._token = server, token
        self.leaves = threading.Event()
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.failures: list[str] = []

    def run(self) -> None:
        while not self.leaves.is_set():
            leaderboard = self._visit("the leaderboard", "index.html")
            self._visit("start.html", "start.html")
            self._visit("an owner's uploads", "upload")
            if bots := re.findall(r"bots/[\w%-]+\.html", leaderboard):
                self._visit("a bot's page", random.choice(bots))
                self._visit("rankings.json", "rankings.json")
                self._visit("a heat map", "head-to-head/cego.html")
                boards = self._visit("the list of boards", "boards.html?game=coinche")
                for replay in re.findall(r"boards/[\w-]+\.html", boards)[:1]:
                    self._visit("a replay", replay)

    def _visit(self, kind: str, address: str) -> str:
        self.leaves.wait(_SECONDS_BETWEEN_PAGES)
        headers = {"Accept": "text/html", "Authorization": f"Bearer {self._token}"}
        start = time.perf_counter()
        try:
            with urlopen(Request(self._server.root + address, headers=headers)) as response:
                page: str = response.read().decode()
        except HTTPError as error:
            self.failures.append(f"{address}: {error.code}")
            return ""
        except (OSError, HTTPException):  # The server has just been killed.
            return ""
        self.seconds[kind].append(time.perf_counter() - start)
        return page
