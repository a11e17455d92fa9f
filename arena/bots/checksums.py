"""This module hashes the files of a snapshot or a build, to notice one lost or changed."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from arena.languages.toolchains import Command

_VERSION_DIGITS = 24

Digests = dict[bytes, bytes]
"""Digests map each file's path in the folder to its SHA-256."""


class Listing(msgspec.Struct, frozen=True):
    files: Digests
    build: Command | str | None = None
    """This command made the folder, if the folder is a build."""


def digests_of(folder: Path) -> Digests:
    digests = {}
    for file in filter(Path.is_file, folder.rglob("*")):
        with file.open("rb") as content:
            name = os.fsencode(file.relative_to(folder))
            digests[name] = hashlib.file_digest(content, "sha256").digest()
    return digests


def version_of(files: Digests) -> str:
    whole = b"".join(name + b"\0" + digest for name, digest in sorted(files.items()))
    return hashlib.sha256(whole).hexdigest()[:_VERSION_DIGITS]


def read_listing(folder: Path) -> Listing | None:
    with suppress(FileNotFoundError, ValueError):
        return msgspec.json.decode(listing_file(folder).read_bytes(), type=Listing)
    return None


def write_listing(folder: Path, listing: Listing) -> None:
    file = listing_file(folder)
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    file.write_bytes(msgspec.json.encode(listing))


def intact_files(snapshot: Path) -> Digests | None:
    """Return the files of a snapshot's version, or None if it is damaged. Nothing is written."""
    try:
        found = digests_of(snapshot)
    except PermissionError:
        return None
    listing = read_listing(snapshot)
    if listing and version_of(listing.files) == snapshot.name:
        return listing.files if listing.files.items() <= found.items() else None
    files = {name: found[name] for name in found if b"__pycache__/" not in name}
    return files if version_of(files) == snapshot.name else None


def holds(folder: Path, files: Digests) -> bool:
    """Return whether the folder has all of these files unchanged. If so, delete any others.

    Python adds files when a bot is run by hand, and so may a bot that runs with no sandbox.
    """
    try:
        found = digests_of(folder)
    except PermissionError:
        return False
    if not files.items() <= found.items():
        return False
    for name in found.keys() - files.keys():
        (folder / os.fsdecode(name)).unlink(missing_ok=True)
    return True


def listing_file(folder: Path) -> Path:
    return folder.parent.with_name("checksums") / folder.parent.name / f"{folder.name}.json"
