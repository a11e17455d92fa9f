"""This module reads Moodle's download, of folders or files `First Last_71_assignsubmission_file_`.

The number is a group's, or one that Moodle draws for each student in each assignment.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from arena.submission.classes.class_list import Student
from arena.submission.classes.directory import Directory
from arena.submission.classes.download import Item
from arena.submission.classes.hand_in import Files, HandIn

_NAME = re.compile(
    r"(?P<name>.{0,255}?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)


def moodle_hand_ins(items: Sequence[Item], directory: Directory) -> tuple[list[HandIn], list[Item]]:
    """Return the hand-ins among these items, and the items that Moodle did not name."""
    by_sender, others = defaultdict(list), []
    for item in items:
        if found := _NAME.fullmatch(item.name):
            sender = found["name"], found["number"] or ""
            by_sender[sender].append(item._replace(name=found["file"] or ""))
        else:
            others.append(item)
    hand_ins = [
        HandIn(
            f"{name}_{number}".rstrip("_"), partial(_files, own), _senders(name, number, directory)
        )
        for (name, number), own in by_sender.items()
    ]
    return hand_ins, others


def _files(items: Sequence[Item]) -> Files:
    members = [
        member if item.is_folder else member._replace(parts=(item.name or "file",))
        for item in items
        for member in item.members()
    ]
    return Files(members, [])


def _senders(name: str, number: str, directory: Directory) -> set[Student]:
    # Under blind marking the name is `Participant`, in the teacher's language.
    senders = directory.called(name) or directory.with_identifier(name + number)
    if not senders:  # Older releases write `Group-First Last`, and either half may hold a dash.
        for dash in re.finditer("-", name):
            group = directory.in_team(name[: dash.start()])
            named = directory.named(name[dash.end() :])
            senders = senders | ((group & named) or (group | named))
    numbered = {each for each in senders if re.findall(r"\d+$", each.identifier) == [number]}
    return numbered or senders
