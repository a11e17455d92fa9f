"""This module describes a program to run, and the sandbox to run it in."""

import msgspec

from arena.sandbox.files import stamp_of

MEGABYTE = 2**20

SCRATCH = "$TMPDIR"
"""In an argument or a variable, this stands for the scratch folder."""


class Program(msgspec.Struct, frozen=True):
    argv: tuple[str, ...]
    """The first word is a path, absolute or relative to `folder`. PATH is not searched."""
    folder: str
    environment: dict[str, str]
    runtime: tuple[str, ...] = ()
    """The program may read these paths, besides its folder and the system's files."""
    stamp: str | None = None
    """`files.stamp_of` gave this for `stamped` when their files were found to be intact."""
    stamped: tuple[str, ...] = ()
    """These folders hold its own files and its packages."""

    def is_unchanged(self) -> bool:
        return self.stamp in (None, stamp_of(*self.stamped))


class SandboxConfig(msgspec.Struct, frozen=True):
    """This says where programs run. Limits hold even when they are not `confined`."""

    workspace: str
    """Scratch folders are made in this folder."""
    confined: bool
