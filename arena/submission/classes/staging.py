"""This module turns a team's hand-ins into the one folder that is submitted."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.bots.bot_store import BotStore
from arena.bots.intake import copy_members, is_clutter
from arena.errors import InputError
from arena.submission.classes.class_list import Student
from arena.submission.classes.documents import is_document, remove_reports
from arena.submission.classes.file_names import remove_names
from arena.submission.classes.hand_in import HandIn
from arena.text import listed, quoted

SOURCE = "class-download"
"""The staged folder has this name, which the home stores as the source of an imported version."""


class Staged(NamedTuple):
    folder: Path
    version: str
    notes: list[str]


def stage(
    hand_ins: Sequence[HandIn], students: Sequence[Student], bot_store: BotStore, scratch: Path
) -> Staged:
    """Copy a team's files below `scratch`. Several hand-ins must come to the same bot."""
    first: tuple[HandIn, Staged] | None = None
    notes = []
    for number, hand_in in enumerate(hand_ins):
        folder = scratch / str(number) / SOURCE
        folder.mkdir(parents=True)
        own_notes = _copy(hand_in, students, folder)
        if not any(path.is_file() for path in folder.rglob("*")):
            notes += own_notes
            continue
        staged = Staged(folder, bot_store.take(folder).version, own_notes)
        if first is None:
            first = hand_in, staged
        elif first[1].version == staged.version:
            notes.append(f"{quoted(first[0].label)} and {quoted(hand_in.label)} are the same bot.")
        else:
            raise InputError(
                f"{quoted(first[0].label)} and {quoted(hand_in.label)} hold different files, and "
                "a team has one bot. The organiser must take one of them out of the download."
            )
    if first is None:
        raise InputError(" ".join(["it holds no program.", *notes]))
    return first[1]._replace(notes=first[1].notes + notes)


def _copy(hand_in: HandIn, students: Sequence[Student], folder: Path) -> list[str]:
    try:
        members, notes = hand_in.files()
        # Documents go first, so that they count against no limit.
        reports = ["/".join(each.parts) for each in members if is_document(each.parts[-1])]
        members = [each for each in members if not is_document(each.parts[-1])]
        if not all(any(map(is_clutter, each.parts)) for each in members):
            notes += copy_members(members, folder)
    except PermissionError as error:
        name = quoted(Path(error.filename).name)
        raise InputError(f"cannot read {name}: permission denied.") from None
    if reports := reports + remove_reports(folder):
        notes.append(f"Left out, as no part of the program: {listed(sorted(reports))}.")
    return notes + remove_names(folder, students)
