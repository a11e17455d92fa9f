"""Descriptions of a program to run, and of the sandbox to run it in."""

from enum import Enum, auto

import msgspec

from arena.errors import NoSandboxError
from arena.sandbox.files import stamp_of

MEGABYTE = 2**20

SCRATCH = "$TMPDIR"
"""In an argument or a variable, the stand-in for the scratch folder."""
CACHE = ".compiled"
"""The name, in a scratch folder, of the copy of a program's `cache`."""


class Interpreter(msgspec.Struct, frozen=True):
    """A Python that may be kept warm. It runs unconfined, so no entrant may have a say in this."""

    executable: str
    preload: str
    environment: tuple[tuple[str, str], ...]


class Program(msgspec.Struct, frozen=True):
    argv: tuple[str, ...]
    """The command. Its first word is a path, absolute or from `folder`: PATH is not searched."""
    folder: str
    environment: dict[str, str]
    runtime: tuple[str, ...] = ()
    """The paths that it may read, besides its folder and the system's files."""
    stamp: str | None = None
    """What `files.stamp_of` gave for `stamped` when their files were found to be intact."""
    stamped: tuple[str, ...] = ()
    """The folders that hold its own files and its packages."""
    is_trusted: bool = False
    """Whether it runs no entrant's code, and so may start on a host that cannot confine."""
    interpreter: Interpreter | None = None
    cache: str | None = None
    """A folder of which each of its processes gets a copy of its own."""

    def is_unchanged(self) -> bool:
        return self.stamp in (None, stamp_of(*self.stamped))


class Sandbox(Enum):
    """What a command may start."""

    ON = auto()
    OFF = auto()
    """Anything, unconfined. Only the user chooses this."""
    NO_PROGRAMS = auto()


class SandboxConfig(msgspec.Struct, frozen=True):
    """Where and how programs run. Limits hold even when they are not `confined`."""

    workspace: str
    """The folder in which scratch folders are made."""
    sandbox: Sandbox = Sandbox.ON
    obstacle: str | None = None
    """Why programs cannot be confined, though the sandbox is on. Only trusted ones then start."""

    @property
    def confined(self) -> bool:
        return self.sandbox is not Sandbox.OFF and not self.obstacle

    def require_may_start(self, *, is_trusted: bool) -> None:
        """Raise unless such a program may start. Every launch asks this."""
        if self.sandbox is Sandbox.NO_PROGRAMS:
            raise NoSandboxError("this command starts no program.")
        if self.obstacle and not is_trusted:
            raise NoSandboxError(
                f"the sandbox does not work on this host: {self.obstacle}.",
                hint="Only if you trust their code, add --sandbox off.",
            )
