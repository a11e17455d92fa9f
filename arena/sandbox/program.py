"""What to run, and within what."""

import msgspec

MEGABYTE = 2**20

SCRATCH = "$TMPDIR"
"""In an argument, this stands for the scratch folder."""


class Program(msgspec.Struct, frozen=True):
    argv: tuple[str, ...]
    """The first is a path, absolute or from `folder`. No search is made."""
    folder: str
    environment: dict[str, str]
    runtime: tuple[str, ...] = ()
    """What it may read beyond its folder and the system's programs and libraries."""
    stamp: str | None = None
    """What `files.stamp_of` gave for its folder when the files were found to be intact."""


class SandboxConfig(msgspec.Struct, frozen=True):
    """Where programs run. Limits hold even when they are not `confined`."""

    workspace: str
    """A folder in which scratch folders are made."""
    confined: bool
