"""This module finds the hand-ins in a download, and whose each one is."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from arena.submission.classes.canvas import canvas_hand_ins
from arena.submission.classes.class_list import Student
from arena.submission.classes.directory import Directory
from arena.submission.classes.download import Item
from arena.submission.classes.hand_in import HandIn
from arena.submission.classes.moodle import moodle_hand_ins
from arena.submission.classes.repositories import repository_hand_ins
from arena.text import quoted

MAX_WRAPPERS = 8

_NAMED_STUDENTS = 6


class _Level(NamedTuple):
    """A level is one folder of the download, read as if it held the class."""

    hand_ins: list[HandIn]
    fit: tuple[int, int, int]
    wrapper: Item | None
    """This is its only folder, which may hold the class instead."""


def hand_ins_in(items: Sequence[Item], students: Sequence[Student]) -> list[HandIn]:
    """Return the hand-ins at the top, or in the wrapper folder that fits the roster best."""
    directory = Directory(students)
    best = level = _read(items, directory)
    beside: list[HandIn] = []
    found = best.hand_ins
    with suppress(PermissionError):  # It is then reported as a hand-in.
        for _ in range(MAX_WRAPPERS):
            if level.wrapper is None:
                break
            beside += [each for each in level.hand_ins if each.label != level.wrapper.name]
            level = _read(level.wrapper.children(), directory)
            if level.fit > best.fit:
                best, found = level, level.hand_ins + beside
    return found


def why_unmatched(hand_in: HandIn) -> str:
    if not hand_in.senders:
        return "nobody on the roster fits it"
    # One row stands for each team, so that a large team does not hide the others.
    by_team = {each.team_key: each for each in sorted(hand_in.senders, reverse=True)}
    students = sorted(by_team.values())
    names = [f"{quoted(each.shown or each.team)} on line {each.line}" for each in students]
    listed = " or ".join(names[:_NAMED_STUDENTS] + ["others"] * (len(names) > _NAMED_STUDENTS))
    return f"it may be from {listed}" + (f": {hand_in.doubt}" if hand_in.doubt else "")


def _read(items: Sequence[Item], directory: Directory) -> _Level:
    from_moodle, others = moodle_hand_ins(items, directory)
    from_canvas, others = canvas_hand_ins(others, directory)
    hand_ins = [*from_moodle, *from_canvas, *repository_hand_ins(others, directory)]
    matched = sum(bool(each.senders) for each in hand_ins)
    folders = [item for item in others if item.is_folder]
    fit = (matched, len(from_moodle) + len(from_canvas), 0 if matched else len(folders))
    is_wrapped = len(folders) == 1 and not from_moodle and not from_canvas
    return _Level(hand_ins, fit, folders[0] if is_wrapped else None)
