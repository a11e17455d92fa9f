"""Compilers and runtimes: where this host has each, and what the sandbox must let it read."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from arena.sandbox.files import SYSTEM_PATH, holder_of, system_paths

Command = tuple[str, ...]
RELEASE = r"[0-9]{1,4}(?:\.[0-9]{1,4}){1,2}"

# Never the prefix itself, which may be a project's folder or a user's home.
_IN_A_PREFIX = ("bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg")


class Installation(NamedTuple):
    executable: str
    readable: tuple[str, ...]
    """The paths that it needs, outside the system's folders."""


Finder = Callable[[str], Installation | None]


def on_path(name: str) -> Installation | None:
    found = shutil.which(name)
    return installation_at(Path(found)) if found else None


class Tool(NamedTuple):
    name: str
    cure: str
    """What to do if it is missing, as in `Install Go`."""
    find: Finder = on_path
    spellings: str = ""
    """For a runtime, a pattern for all that authors call it on their own machines."""
    options: Callable[[int], Command] = lambda _: ()
    """For a runtime, the words before a bot's own, given the megabytes that its heap may take."""
    probe: Command = ()
    """For a runtime, the arguments with which it prints a line, to show that it can start."""


def by_asking(question: Command, below: str = "", also_reads: Sequence[str] = ()) -> Finder:
    """Return a finder for a tool that is often a shim, which knows where the real program is."""

    def find(_name: str) -> Installation | None:
        try:
            # From /, because a file in an entrant's folder can redirect a shim.
            answer = subprocess.run(question, cwd="/", capture_output=True, text=True, check=True)
        except (FileNotFoundError, PermissionError, subprocess.CalledProcessError):
            return None
        return installation_at(Path(answer.stdout.strip(), below), also_reads)

    return find


class Release(tuple[int, ...]):
    """The number of a tool's release, such as 1.22.3."""

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(map(int, text.split(".")))

    def __str__(self) -> str:
        return ".".join(map(str, self))


@cache
def release_of(executable: str | None, argument: str) -> Release | None:
    """Return the release that one of the host's programs prints when given this argument."""
    if executable is None:
        return None
    answer = subprocess.run((executable, argument), cwd="/", capture_output=True, text=True)
    found = re.search(RELEASE, answer.stdout)
    return Release.of(found[0]) if found else None


def installation_at(path: Path, also_reads: Sequence[str] = ()) -> Installation | None:
    if not path.is_file():
        return None
    if holder_of(path, system_paths()):
        return Installation(str(path), ())
    real = path.resolve()
    return Installation(str(real), (str(real), *parts_of_prefix(real.parent.parent, also_reads)))


def parts_of_prefix(prefix: Path, more: Sequence[str] = ()) -> list[str]:
    """Return what a tool may read in the folder that it is installed in."""
    return [str(prefix / name) for name in (*_IN_A_PREFIX, *more) if (prefix / name).exists()]


def is_in_system(name: str) -> bool:
    """Return whether a bot can run the host's program of this name or path."""
    found = None if name.startswith(".") else shutil.which(name, path=SYSTEM_PATH)
    return bool(
        found and Path(found).is_absolute() and holder_of(Path(found).parent, system_paths())
    )


def shell_line(command: Command | str) -> str:
    return command if isinstance(command, str) else shlex.join(command)
