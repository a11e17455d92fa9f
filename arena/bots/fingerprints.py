"""A bot's files, reduced to what a copy would share with it."""

import codecs
import hashlib
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from arena.bots.manifest import FILE_NAME
from arena.bots.snapshots import intact_files
from arena.bundled import bundled_bots, starters_folder
from arena.languages.bot_files import ARGUMENTS_FILE

Fingerprint = frozenset[bytes]
"""A hash per file, and so no file's name."""


def fingerprint_of(snapshot: Path) -> Fingerprint:
    """Return a snapshot's fingerprint, which is empty if the snapshot is damaged."""
    return _of_files(snapshot / os.fsdecode(name) for name in intact_files(snapshot) or ())


@cache
def handed_out() -> dict[Fingerprint, str]:
    """Return, by fingerprint, a description of each bot that comes with Trick Arena."""
    folders = {
        **{f"the untouched {each.name} starter": each for each in starters_folder().iterdir()},
        **{f"the bundled bot {name}": folder for name, folder in bundled_bots().items()},
    }
    found = {_of_files(filter(Path.is_file, at.glob("*"))): what for what, at in folders.items()}
    return {fingerprint: what for fingerprint, what in found.items() if fingerprint}


def _of_files(files: Iterable[Path]) -> Fingerprint:
    contents = (_plain(file.read_bytes()) for file in files if not _is_beside_the_source(file))
    return frozenset(hashlib.sha256(content).digest() for content in contents if content)


def _is_beside_the_source(file: Path) -> bool:
    return file.name.lower() in (FILE_NAME, ARGUMENTS_FILE, "readme", "readme.md", "readme.txt")


def _plain(content: bytes) -> bytes:
    """Return the content without what an editor or another system changes by itself."""
    return (
        content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n").strip()
    )
