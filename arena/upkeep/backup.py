"""Copying a home while other commands go on writing to it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from arena.bots.snapshots import intact_files, listing_file
from arena.errors import HostError, InputError
from arena.locks import IN_USE_LOCK
from arena.store.database import Database, connection_to, explained
from arena.store.home import DATABASE_NAME, Home
from arena.store.new_folder import copy_privately, database_in, new_folder
from arena.store.references import References, references_of
from arena.text import printable

# Commands make the first of these again. The others are copied as far as the database needs them.
_NOT_COPIED = ("builds", "scratch", "locks", IN_USE_LOCK)
_COPIED_BY_REFERENCE = ("bots", "checksums", "packages")


def back_up(home: Home, folder: Path) -> list[str]:
    """Write a copy of the home as it is at one moment, and return any damage that it shares.

    The database is copied first. A file is stored before a record refers to it, and is then kept
    for good, so each file that the copy refers to is still there.
    """
    if not home.database.is_file():
        raise InputError(f"there is no home to copy in {printable(str(home.path))}.")
    with new_folder(folder, home) as staged:
        references, damage = _copy_database(home, database_in(staged))
        for file in _files_to_copy(home, references):
            with suppress(FileNotFoundError):  # It was an old log, and has just been pruned.
                copy_privately(file, staged / file.relative_to(home.path))
        copy = Home(staged)
        copy.create()
        for version in sorted(references.versions):
            if intact_files(copy.snapshots / version) is None:
                damage.append(f"the snapshot of version {version[:8]} is damaged or missing.")
    return damage


def _copy_database(home: Home, target: Path) -> tuple[References, list[str]]:
    target.touch(0o600)
    try:
        source = connection_to(home, create=False)
    except sqlite3.Error as error:
        raise explained(error, home) from None
    try:
        with closing(source), closing(sqlite3.connect(target, isolation_level=None)) as copy:
            source.backup(copy)  # In one step, it reads one moment and holds up no writer.
            copy.execute("PRAGMA journal_mode = WAL")
            is_sound = copy.execute("PRAGMA quick_check").fetchall() == [("ok",)]
            references = references_of(Database(copy))
    except sqlite3.Error as error:
        raise HostError(
            f"cannot copy {home.database}: {printable(str(error))}. No backup was made."
        ) from None
    unsound = [] if is_sound else [f"the structure of {DATABASE_NAME} is damaged."]
    return references, [*unsound, *dict.fromkeys(map(str, references.damage))]


def _files_to_copy(home: Home, references: References) -> Iterator[Path]:
    def needed(parent: Path, names: set[str]) -> list[Path]:
        # A damaged record may refer to any.
        return [each for each in parent.glob("[!.]*") if references.damage or each.name in names]

    snapshots = needed(home.snapshots, references.versions)
    left_out = (*_NOT_COPIED, *_COPIED_BY_REFERENCE)
    others = (e for e in home.path.iterdir() if not e.name.startswith(DATABASE_NAME))
    for top in (
        *snapshots,
        *map(listing_file, snapshots),
        *needed(home.path / "packages", references.archives),
        *(entry for entry in others if entry.name not in left_out),
    ):
        yield from filter(Path.is_file, _walk(top))


def _walk(top: Path) -> Iterator[Path]:
    """Yield the path and all below it. Unlike `rglob`, raise for a folder that cannot be read."""
    yield top
    if top.is_dir():
        for entry in top.iterdir():
            yield from (entry,) if entry.is_symlink() else _walk(entry)
