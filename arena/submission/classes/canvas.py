"""This module reads Canvas's download, whose files are `lastfirst_LATE_USER_UPLOAD_name-1.py`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from arena.submission.classes.canvas_names import with_first_names
from arena.submission.classes.directory import Directory
from arena.submission.classes.download import Item
from arena.submission.classes.hand_in import HandIn

_AFTER_THE_NAME = re.compile(
    r"(?:(?:^|[_-])(?P<late>late))?(?:_(?P<user>\d{1,20})|(?:^|_)(?P<anonymous>anon_[a-z\d]{5}))"
    r"_(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?P<page>(?:link|text)\.html))",
    re.IGNORECASE | re.DOTALL,
)
_LONGEST_NAME = 255


class _Reading(NamedTuple):
    name: str
    """This is a student's or a group's."""
    user: str
    is_late: bool
    upload: int
    item: Item


def canvas_hand_ins(items: Sequence[Item], directory: Directory) -> tuple[list[HandIn], list[Item]]:
    """Return the hand-ins among these items, and the items that Canvas did not name."""
    by_sender, others = defaultdict(list), []
    for item in items:
        if best := max(_readings(item), key=partial(_fit, directory), default=None):
            by_sender[best.name, best.user].append(best)
        else:
            others.append(item)
    # A roster's ids may be the school's own, and then it means nothing that one differs.
    agree = any(directory.called(name) & directory.with_id(user) for name, user in by_sender)
    return [_hand_in(files, directory, agree) for files in by_sender.values()], others


def _readings(item: Item) -> Iterator[_Reading]:
    """Yield each way to read a file's name: `team_1_1001_501_bot.py` has two."""
    at = 0
    while (found := _AFTER_THE_NAME.search(item.name, at)) and found.start() <= _LONGEST_NAME:
        user = "user" if found["user"] else "anonymous"
        file = item._replace(name=found["file"] or found["page"])
        name, upload = item.name[: found.start()], int(found["upload"] or 0)
        yield _Reading(name, found[user], bool(found["late"]), upload, file)
        at = found.end(user)


def _fit(directory: Directory, reading: _Reading) -> tuple[int, bool, bool]:
    called, numbered = directory.called(reading.name), directory.with_id(reading.user)
    return len(reading.name) if called else 0, bool(numbered), reading.is_late


def _hand_in(files: Sequence[_Reading], directory: Directory, ids_agree: bool) -> HandIn:
    name, user, *_ = files[0]
    called, numbered = directory.called(name), directory.with_id(user)
    senders, doubt = (called & numbered) or (called | numbered), ""
    named = directory.named(name)
    if ids_agree and named and not numbered and all(student.id for student in named):
        doubt = "its name fits, but not its id"
    in_order = [file.item for file in sorted(files, key=lambda file: file.upload)]
    is_late = any(file.is_late for file in files)
    label = f"{name}_{user}".lstrip("_")
    return HandIn(label, partial(with_first_names, in_order), senders, doubt, is_late)
