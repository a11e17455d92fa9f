"""This module looks students up by what a file's name says of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from arena.submission.classes.class_list import Student
from arena.submission.classes.spelling import letters_of, plain_id
from arena.text import plain_letters


class Directory:
    """Each look-up returns every student who fits, so that no caller picks one unawares."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._students = students
        self._by_name = self._index(lambda student: student.spellings)
        self._by_id = self._index(lambda student: [plain_id(student.id)])
        self._by_login = self._index(lambda student: map(plain_letters, student.logins))
        self._by_team = self._index(lambda student: [letters_of(student.team)])
        self._by_identifier = self._index(lambda student: [letters_of(student.identifier)])

    def named(self, name: str) -> set[Student]:
        return self._by_name.get(letters_of(name), set())

    def with_id(self, number: str) -> set[Student]:
        return self._by_id.get(plain_id(number), set())

    def with_login(self, login: str) -> set[Student]:
        return self._by_login.get(plain_letters(login), set())

    def with_identifier(self, identifier: str) -> set[Student]:
        return self._by_identifier.get(letters_of(identifier), set())

    def in_team(self, team: str) -> set[Student]:
        return self._by_team.get(letters_of(team), set())

    def called(self, label: str) -> set[Student]:
        """Return those who have this name, or are in a team of this name."""
        return self.named(label) | self.in_team(label)

    def _index(self, keys_of: Callable[[Student], Iterable[str]]) -> dict[str, set[Student]]:
        index = defaultdict(set)
        for student in self._students:
            for key in filter(None, keys_of(student)):
                index[key].add(student)
        return index
