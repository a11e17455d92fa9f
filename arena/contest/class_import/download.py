"""The files and folders in a class's download, which is a folder or an archive."""

import io
import os
import stat
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arena.archives import SUFFIXES, ArchiveLimits, Member, is_archive, members_of
from arena.bots.intake import is_clutter, members_in_folder
from arena.errors import InputError
from arena.text import about

ARCHIVE_LIMITS = ArchiveLimits(megabytes=10_000, entries=1_000_000)
MAX_ITEMS = 20_000
LONGEST_NAME = 255


class Item(NamedTuple):
    """A file or a folder. It is read only on demand, so a bad one fails alone."""

    name: str
    is_folder: bool
    members: Callable[[], Iterable[Member]]
    """A function that gives the file itself, or all that is below the folder."""
    children: Callable[[], list["Item"]]


@contextmanager
def open_download(path: Path) -> Iterator[list[Item]]:
    """Yield the items at the top of the download."""
    with ExitStack() as stack:
        with about(str(path)):
            if path.is_dir():
                items = _in_folder(path)
            elif not path.is_file():
                raise InputError("there is no such file or folder.")
            elif is_archive(path.name):
                items = _among(stack.enter_context(members_of(path, ARCHIVE_LIMITS)))
            else:
                raise InputError(f"a download is a folder, or ends in {', '.join(SUFFIXES)}.")
            if not items:
                raise InputError("it holds no files.")
        yield items


def _in_folder(folder: Path) -> list[Item]:
    items = []
    with os.scandir(folder) as entries:
        for entry in islice(entries, MAX_ITEMS + 1):
            path, status = Path(entry.path), entry.stat(follow_symlinks=False)
            if stat.S_ISDIR(status.st_mode):
                below = partial(members_in_folder, path)
                items.append(Item(entry.name, True, below, partial(_in_folder, path)))
            else:
                is_plain, opener = stat.S_ISREG(status.st_mode), partial(io.FileIO, path)
                items.append(_file(Member((entry.name,), status.st_size, is_plain, opener)))
    return _in_order(items)


def _among(members: Iterable[Member]) -> list[Item]:
    items, folders = [], defaultdict(list)
    for member in members:
        if len(member.parts) == 1:
            items.append(_file(member))
        else:
            folders[member.parts[0]].append(member._replace(parts=member.parts[1:]))
    for name, below in folders.items():
        items.append(Item(name, True, below.copy, partial(_among, below)))
    return _in_order(items)


def _file(member: Member) -> Item:
    return Item(member.parts[0], False, lambda: [member], list)


def _in_order(items: list[Item]) -> list[Item]:
    if len(items) > MAX_ITEMS:
        raise InputError(f"a folder of the download lists more than the limit of {MAX_ITEMS:,}.")
    return sorted((item for item in items if not is_clutter(item.name)), key=lambda item: item.name)
