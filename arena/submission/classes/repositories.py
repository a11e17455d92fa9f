"""This module reads folders and files that are named after their sender: `assignment-login`."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from arena.archives import without_suffix
from arena.submission.classes.class_list import Student
from arena.submission.classes.directory import Directory
from arena.submission.classes.download import Item
from arena.submission.classes.hand_in import Files, HandIn
from arena.text import plain_letters, quoted

_LONGEST_NAME = 255
# GitHub adds the branch to the name of a repository's zip.
_BRANCH = re.compile(r"-(?:main|master)$")
# It adds a number to a name that is taken, but so do people to their logins.
_COPY = re.compile(r"(.+)-\d((?:\.\w+)*)")


def repository_hand_ins(items: Sequence[Item], directory: Directory) -> list[HandIn]:
    """Return a hand-in for each item.

    `cup-jo-ann` may be `ann`'s or `jo-ann`'s. The other items show what the prefix is.
    """
    readings = [_senders_by_prefix(item, directory) for item in items]
    uses = Counter(prefix for reading in readings for prefix in reading)
    hand_ins = []
    for item, reading in zip(items, readings, strict=True):
        likely = {prefix for prefix in reading if not _is_too_long(prefix, reading, uses)}
        most = max((uses[prefix] for prefix in likely), default=0)
        prefixes = {""} if "" in reading else {each for each in likely if uses[each] == most}
        doubt = ""
        if reading and not prefixes:
            doubt = f"only the end of its name fits, after {quoted(min(reading))}"
        senders = {student for prefix in prefixes or reading for student in reading[prefix]}
        if not reading and (copy := _COPY.fullmatch(item.name)):
            first = _senders_by_prefix(item._replace(name=copy[1] + copy[2]), directory)
            senders, doubt = set().union(*first.values()), "a number follows the part that fits"
        hand_ins.append(HandIn(item.name, partial(_files, item), senders, doubt))
    return hand_ins


def _files(item: Item) -> Files:
    return Files(list(item.members()), [])


def _senders_by_prefix(item: Item, directory: Directory) -> dict[str, set[Student]]:
    stem = plain_letters(item.name if item.is_folder else without_suffix(item.name))
    senders = {}
    for name in (stem, _BRANCH.sub("", stem)) if len(stem) <= _LONGEST_NAME else ():
        for word in re.finditer(r"[^\W_]+", name):
            rest = name[word.start() :]
            if (
                found := directory.with_login(rest)
                | directory.called(rest)
                | directory.with_id(rest)
            ):
                senders[name[: word.start()]] = found
        if senders:
            break
    return senders


def _is_too_long(prefix: str, own: dict[str, set[Student]], uses: Counter[str]) -> bool:
    """Return whether other items, and no fewer of them, have only the start of this prefix."""
    shorter = (prefix[:length] for length in range(len(prefix)))
    return any(uses[start] - (start in own) >= uses[prefix] + (not start) for start in shorter)
