"""This module defines a hand-in: the files that one student or group sent, and whose they are."""

from collections.abc import Callable
from typing import NamedTuple

from arena.archives import Member
from arena.submission.classes.class_list import Student


class Files(NamedTuple):
    members: list[Member]
    notes: list[str]
    """These sentences tell the team of any choice that was made among its files."""


class HandIn(NamedTuple):
    label: str
    """The download calls it this, which may be a student's name."""
    files: Callable[[], Files]
    """This gives its files, under the names that their author gave them."""
    senders: set[Student]
    """It may have come from any of these."""
    doubt: str = ""
    """If this is not empty, it says why the hand-in is given to none of the senders."""
    is_late: bool = False

    @property
    def team_key(self) -> str | None:
        """Return the key of its team, or None unless there is exactly one that it can be from."""
        keys = {student.team_key for student in self.senders}
        return keys.pop() if len(keys) == 1 and not self.doubt else None
