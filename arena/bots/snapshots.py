"""The hashes that name a snapshot and show any damage, and a variant's arguments.

A variant is a bot that starts with extra arguments, which are a file in its snapshot. So it has a
version of its own, and all that keeps versions apart, such as a match's id, keeps variants apart.
"""

import hashlib
import json
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from arena.errors import InputError
from arena.languages.bot_files import ARGUMENTS_FILE
from arena.languages.toolchains import Command
from arena.text import quoted

_VERSION_DIGITS = 24

Digests = dict[bytes, bytes]
"""Each file's SHA-256, by its path in the folder."""

MAX_ARGUMENTS = 100
MAX_ARGUMENT_CHARACTERS = 10_000


class Listing(msgspec.Struct, frozen=True):
    files: Digests
    build: Command | str | None = None
    """The command that made the folder, if the folder is a build."""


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


def listing_file(folder: Path) -> Path:
    return folder.parent.with_name("checksums") / folder.parent.name / f"{folder.name}.json"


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


def words_of(text: str) -> list[str]:
    """Split a text as a shell would, but expand nothing."""
    try:
        return shlex.split(text)
    except ValueError:
        raise InputError(f"a quote is not closed in {quoted(text)}.") from None


def arguments_in(snapshot: Path) -> list[str]:
    file = snapshot / ARGUMENTS_FILE
    return list(json.loads(file.read_bytes())) if file.exists() else []


def without_arguments(snapshot: Path) -> str:
    """Return the version of which a snapshot is a variant, or else its own."""
    if not (snapshot / ARGUMENTS_FILE).exists() or (files := intact_files(snapshot)) is None:
        return snapshot.name
    return version_of({name: files[name] for name in files if name != ARGUMENTS_FILE.encode()})


def add_arguments(folder: Path, more: Sequence[str]) -> None:
    arguments = [*arguments_in(folder), *more]
    if len(arguments) > MAX_ARGUMENTS or sum(map(len, arguments)) > MAX_ARGUMENT_CHARACTERS:
        raise InputError(
            f"a bot takes at most {MAX_ARGUMENTS} arguments, of {MAX_ARGUMENT_CHARACTERS:,} "
            "characters in all."
        )
    (folder / ARGUMENTS_FILE).write_text(json.dumps(arguments))
