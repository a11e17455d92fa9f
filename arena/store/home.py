"""The home: the folder that holds the database, the bots' snapshots and the logs."""

import hashlib
import logging
import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from arena.errors import HostError, InputError
from arena.locks import has_run_lock, is_locked, lock_file, lock_folder, take_run_lock
from arena.sandbox import scratch
from arena.text import printable, quoted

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
        """A file that exists while the ladder has stopped for anything but rest."""
        self._ladder_plays = self._locks / "ladder-plays"
        self._ladder_waits = self._locks / "ladder-waits"

    def command_line(self, *words: str) -> str:
        """Return a command for the user to type next, in this home."""
        is_usual = self.path == Path(os.environ.get("ARENA_HOME") or ".arena").resolve()
        home = () if is_usual else ("--home", str(self.path))
        return printable(shlex.join(["arena", *home, *words]))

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
        with lock_folder(self.path):
            yield

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """Yield a folder for this command's temporary files, and clear those of killed commands."""
        with ExitStack() as stack:
            with self.alone():
                for other in self._scratch.iterdir():
                    with suppress(FileNotFoundError), lock_folder(other, patience=0) as abandoned:
                        if abandoned:
                            scratch.remove(str(other))
                folder = Path(tempfile.mkdtemp(dir=self._scratch))
                stack.enter_context(lock_folder(folder))
            stack.callback(scratch.remove, str(folder))
            yield folder

    @contextmanager
    def running_bots(self, *, alone: bool) -> Iterator[None]:
        """Hold the right to start bots: shared with other commands, or `alone` for an audit."""
        lock = self._locks / "bots"
        with ExitStack() as stack:
            if alone:
                stack.enter_context(self._ahead_of_ladder())
            if not stack.enter_context(lock_file(lock, shared=not alone, patience=0)):
                if alone:
                    raise InputError(
                        "another command is running bots in this home, and an audit needs each "
                        "bot to be alone. Wait for that command, or stop it."
                    )
                logger.warning("an audit is running in this home. Waiting for it to end.")
                stack.enter_context(lock_file(lock, shared=True))
            yield

    @contextmanager
    def sole_run(self, tournament: str) -> Iterator[None]:
        """Hold the right to change a tournament. A ladder in this home gives way meanwhile."""
        self.create()
        try:
            lock = self._run_lock(tournament).open("w")
        except OSError as error:
            raise HostError(
                f"cannot write in {self.path}: {error.strerror}. Make the home writable.",
                hint="Or copy the home, and name the copy with --home.",
            ) from None
        with lock, self._ahead_of_ladder():
            if not take_run_lock(lock, wait=False):
                raise InputError(
                    f"the tournament {quoted(tournament)} is already running. Wait for that run or "
                    "stop it; `arena rankings` works meanwhile."
                )
            yield

    @contextmanager
    def ladder_turn(self, tournament: str) -> Iterator[bool]:
        """Yield whether the ladder may play. It must stop soon after it `must_give_way`."""
        with lock_file(self._ladder_plays), self._run_lock(tournament).open("w") as run:
            yield not self.must_give_way() and take_run_lock(run, wait=True)

    def must_give_way(self) -> bool:
        """Return whether a command wants the ladder to stop playing."""
        with lock_file(self._ladder_waits, patience=0) as nobody_waits:
            return not nobody_waits

    @contextmanager
    def _ahead_of_ladder(self) -> Iterator[None]:
        with lock_file(self._ladder_waits, shared=True):
            with lock_file(self._ladder_plays, shared=True):
                pass  # The ladder's turn has ended, and no other can start.
            yield

    def taking_uploads(self) -> AbstractContextManager[bool]:
        """Hold the right to take uploads. The block is given False if another server has it."""
        return lock_file(self.uploads_lock, patience=0)

    def is_running(self, tournament: str) -> bool:
        """Return whether another process is running the tournament.

        The process that runs it must not ask, since closing the file would release its lock.
        """
        return has_run_lock(self._run_lock(tournament))

    def takes_uploads(self) -> bool:
        """Return whether a server is taking uploads for this home."""
        return is_locked(self.uploads_lock)

    def is_held(self) -> bool:
        """Return whether another process is running a tournament or taking uploads in this home."""
        return self.takes_uploads() or any(map(has_run_lock, self._locks.glob("*")))

    def _run_lock(self, tournament: str) -> Path:
        return self._locks / hashlib.sha256(tournament.encode()).hexdigest()[:16]

    @contextmanager
    def _making_folders(self) -> Iterator[None]:
        try:
            yield
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(
                f"cannot use {self.path} as the home: {error.strerror}.",
                hint="Name another home with --home.",
            ) from None
