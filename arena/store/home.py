"""A home is the folder that holds the database, the bots' snapshots and the logs."""

import fcntl
import hashlib
import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from arena.errors import Advice, HostError, InputError, Remedy
from arena.sandbox import scratch
from arena.text import quoted

DATABASE_NAME = "arena.db"

logger = logging.getLogger(__name__)


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.database = self.path / DATABASE_NAME
        self.log = self.path / "arena.log"
        self.snapshots = self.path / "bots"
        self.builds = self.path / "builds"
        self.checks = self.path / "checks"
        self.reports = self.path / "reports"
        self.naming_key = self.path / "naming.key"
        self._scratch = self.path / "scratch"
        self._locks = self.path / "locks"
        self.uploads_lock = self._locks / "uploads"
        self.ladder_paused = self._locks / "ladder-paused"
        """This file exists while the ladder has stopped for anything but rest."""
        self._ladder_plays = self._locks / "ladder-plays"
        self._ladder_waits = self._locks / "ladder-waits"

    def create(self) -> None:
        self.create_folder()
        with self._making_folders():
            for folder in (self.snapshots, self.builds, self.checks, self._scratch, self._locks):
                folder.mkdir(0o700, exist_ok=True)

    def create_folder(self) -> None:
        """Make the home without its folders, which mark one whose database has been set up."""
        with self._making_folders():
            if not self.path.is_dir():
                self.path.mkdir(0o700, parents=True, exist_ok=True)
                # It holds the secret and the entrants' code.
                (self.path / ".gitignore").write_text("*\n")

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Lock the home for a short step that two commands must not take at once."""
        with _opened(self.path) as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """Yield a folder for this command's temporary files, and clear those of killed commands."""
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
    def running_bots(self, *, alone: bool) -> Iterator[None]:
        """Hold the right to start bots: shared with other commands, or `alone` for an audit."""
        with ExitStack() as stack:
            if alone:
                stack.enter_context(self._ahead_of_ladder())
            lock = stack.enter_context((self._locks / "bots").open("w"))
            try:
                fcntl.flock(lock, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            except BlockingIOError:
                if alone:
                    raise InputError(
                        "another command is running bots in this home, and an audit needs each "
                        "bot to be alone. Wait for that command, or stop it."
                    ) from None
                logger.warning("an audit is running in this home. Waiting for it to end.")
                fcntl.flock(lock, fcntl.LOCK_SH)
            yield

    @contextmanager
    def sole_run(self, tournament: str) -> Iterator[None]:
        """Hold the right to change a tournament. A ladder in this home gives way meanwhile."""
        self.create()
        try:
            lock = self._lock_file(tournament).open("w")
        except OSError as error:
            raise HostError(
                Advice(
                    f"cannot write in {self.path}: {error.strerror}. Make the home writable.",
                    Remedy.COPY_OF_HOME,
                )
            ) from None
        with lock, self._ahead_of_ladder():
            try:
                os.lockf(lock.fileno(), os.F_TLOCK, 0)
            except (BlockingIOError, PermissionError):
                raise InputError(
                    f"the tournament {quoted(tournament)} is already running. Wait for that run or "
                    "stop it; `arena rankings` works meanwhile."
                ) from None
            yield

    @contextmanager
    def ladder_turn(self, tournament: str) -> Iterator[bool]:
        """Yield whether the ladder may play. It must stop soon after it `must_give_way`."""
        with self._ladder_plays.open("w") as plays, self._lock_file(tournament).open("w") as run:
            fcntl.flock(plays, fcntl.LOCK_EX)
            if may_play := not self.must_give_way():
                os.lockf(run.fileno(), os.F_LOCK, 0)
            yield may_play

    def must_give_way(self) -> bool:
        """Return whether a command wants the ladder to stop playing."""
        with self._ladder_waits.open("w") as waits:
            try:
                fcntl.flock(waits, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    @contextmanager
    def _ahead_of_ladder(self) -> Iterator[None]:
        with self._ladder_waits.open("w") as waits:
            fcntl.flock(waits, fcntl.LOCK_SH)
            with self._ladder_plays.open("w") as plays:
                fcntl.flock(plays, fcntl.LOCK_SH)  # This waits for the ladder's turn to end.
            yield

    def is_running(self, tournament: str) -> bool:
        """Return whether another process is running the tournament.

        The process that runs it must not ask, since closing the file would release its lock.
        """
        return _is_locked(self._lock_file(tournament))

    def takes_uploads(self) -> bool:
        """Return whether a server is taking uploads for this home."""
        try:
            with _opened(self.uploads_lock) as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except FileNotFoundError:
            pass
        except BlockingIOError:
            return True
        return False

    def is_held(self) -> bool:
        """Return whether another process is running a tournament or taking uploads in this home."""
        return self.takes_uploads() or any(map(_is_locked, self._locks.glob("*")))

    def _lock_file(self, tournament: str) -> Path:
        return self._locks / hashlib.sha256(tournament.encode()).hexdigest()[:16]

    @contextmanager
    def _making_folders(self) -> Iterator[None]:
        try:
            yield
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(
                Advice(f"cannot use {self.path} as the home: {error.strerror}.", Remedy.OTHER_HOME)
            ) from None


def _is_locked(file: Path) -> bool:
    try:
        with _opened(file) as lock:
            os.lockf(lock, os.F_TEST, 0)
    except FileNotFoundError:
        return False
    except (BlockingIOError, PermissionError):
        return True
    return False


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
