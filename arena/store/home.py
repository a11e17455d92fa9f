"""The folder that holds the database, the bots' snapshots and the logs."""

import fcntl
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import InputError
from arena.sandbox import scratch
from arena.text import quoted

DATABASE_NAME = "arena.db"


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.database = self.path / DATABASE_NAME
        self.log = self.path / "arena.log"
        self.snapshots = self.path / "bots"
        self.builds = self.path / "builds"
        self.checks = self.path / "checks"
        self._scratch = self.path / "scratch"
        self._locks = self.path / "locks"
        self.uploads_lock = self._locks / "uploads"

    def create(self) -> None:
        try:
            if not self.path.is_dir():
                self.path.mkdir(0o700, parents=True, exist_ok=True)
                # It holds the secret and the entrants' code.
                (self.path / ".gitignore").write_text("*\n")
            for folder in (self.snapshots, self.builds, self.checks, self._scratch, self._locks):
                folder.mkdir(0o700, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(
                f"cannot use {self.path} as the home: {error.strerror}. Name another with --home."
            ) from None

    @contextmanager
    def alone(self) -> Iterator[None]:
        """For a short step that two commands must not take at once."""
        with _opened(self.path) as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """A folder for this command's temporary files. It clears those of killed commands."""
        with self.alone():
            for other in self._scratch.iterdir():
                _remove_if_abandoned(other)
            folder = Path(tempfile.mkdtemp(dir=self._scratch))
            held = os.open(folder, os.O_RDONLY)
            fcntl.flock(held, fcntl.LOCK_EX)
        try:
            yield folder
        finally:
            scratch.remove(str(folder))
            os.close(held)

    @contextmanager
    def sole_run(self, tournament: str) -> Iterator[None]:
        self.create()
        with self._lock_file(tournament).open("w") as lock:
            try:
                os.lockf(lock.fileno(), os.F_TLOCK, 0)
            except (BlockingIOError, PermissionError):
                raise InputError(
                    f"the tournament {quoted(tournament)} is already running. Wait for that run or "
                    "stop it; `arena rankings` works meanwhile."
                ) from None
            yield

    def is_running(self, tournament: str) -> bool:
        """Only for other processes to ask: closing the file would release one's own lock."""
        try:
            with _opened(self._lock_file(tournament)) as lock:
                os.lockf(lock, os.F_TEST, 0)
        except FileNotFoundError:
            return False
        except (BlockingIOError, PermissionError):
            return True
        return False

    def _lock_file(self, tournament: str) -> Path:
        return self._locks / hashlib.sha256(tournament.encode()).hexdigest()[:16]


def _remove_if_abandoned(workspace: Path) -> None:
    try:
        with _opened(workspace) as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            scratch.remove(str(workspace))
    except (BlockingIOError, FileNotFoundError):
        pass


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
