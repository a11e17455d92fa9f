"""A class's students: reading their roster, and looking them up by what a file's name says."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arena.bots.names import MAX_OWNER
from arena.errors import InputError
from arena.sandbox.program import MEGABYTE
from arena.text import about, decoded, plain_letters, quoted

MAX_MB = 16
MAX_STUDENTS = 5000
MAX_CELL = MAX_OWNER
MAX_TITLE_LINES = 50

# Each field's headings, the preferred one first. Canvas, Moodle and GitHub Classroom use the rest.
_HEADINGS = {
    "name": ("name", "full name", "student", "student name", "sortable name"),
    "first": ("first name", "given name", "first"),
    "last": ("last name", "surname", "family name", "last"),
    "id": ("canvas user id", "id", "student id", "user id", "id number", "student number"),
    "login": (
        *("github username", "github login", "github", "login", "username", "login id"),
        *("sis login id", "email", "email address"),
    ),
    "email": ("email", "email address"),
    "team": ("team", "team name", "group", "group name", "groups"),
    "identifier": ("identifier",),
}
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# The comma is last, so that a lone column of `Last, First` is not split.
_SEPARATORS = "\t;,"
_CANVAS_MAXIMUM_ROW = "pointspossible"

# Unicode does not take these apart, as it does é.
_WITH_NO_PLAIN_FORM = str.maketrans(
    {
        "ł": "l",
        "ø": "o",
        "đ": "d",
        "ð": "d",
        "ħ": "h",
        "\u0131": "i",
        "æ": "ae",
        "œ": "oe",
        "þ": "th",
    }
)


class Student(NamedTuple):
    """A row of the roster. Any field but the line may be empty."""

    line: int
    name: str
    spellings: frozenset[str]
    id: str
    logins: tuple[str, ...]
    team: str
    identifier: str
    """The number in a folder's name, as Moodle's grading worksheet gives it: `Participant 71`."""
    email: str = ""

    @property
    def shown(self) -> str:
        return next(filter(None, (self.name, *self.logins, self.id, self.identifier)), "")

    @property
    def team_key(self) -> str:
        """Return what the members of one team share. A student with no team is one alone."""
        return f"team {plain_letters(self.team)}" if self.team else f"line {self.line}"


def read_class_list(path: Path) -> list[Student]:
    with about(str(path)):
        text = _text_of(path)
        separator, start = _header_in(text)
        rows = _rows(text, separator, start)
        students: dict[object, Student] = {}
        for student in _students(rows):
            # Two rows with nothing but the same name may well be two people.
            is_identified = student.id or student.logins or student.identifier
            key = student._replace(line=0, email="") if is_identified else student
            students.setdefault(key, student)
            if len(students) > MAX_STUDENTS:
                raise InputError(f"it lists more than the limit of {MAX_STUDENTS:,} students.")
        if not students:
            raise InputError("it lists nobody below its header.")
    return list(students.values())


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MB * MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.") from None
    if len(content) > MAX_MB * MEGABYTE:
        raise InputError(f"it is larger than the limit of {MAX_MB} MB.")
    if content.startswith(_WORKBOOK_STARTS):
        raise InputError('it is a workbook. In the spreadsheet, save it as "CSV UTF-8".')
    try:
        return unicodedata.normalize("NFC", decoded(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'line {line} is not UTF-8 text. In the spreadsheet, save it as "CSV UTF-8".'
        ) from None


def _header_in(text: str) -> tuple[str, int]:
    """Return the separator, and the index of the first line that has the most known headings."""
    known = {letters_of(heading) for headings in _HEADINGS.values() for heading in headings}
    most, best = 0, None
    for index, line in enumerate(islice(io.StringIO(text, newline=""), MAX_TITLE_LINES + 1)):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                if (count := len(known.intersection(map(letters_of, cells)))) > most:
                    most, best = count, (separator, index)
    if best is None:
        raise InputError(
            "it has no header with a column called name, id, login or team. Add one, and save it "
            'as "CSV UTF-8".'
        )
    return best


def _rows(text: str, separator: str, start: int) -> Iterator[tuple[int, list[str]]]:
    lines = islice(io.StringIO(text, newline=""), start, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} cannot be read: {error}.") from None


def _students(rows: Iterator[tuple[int, list[str]]]) -> Iterator[Student]:
    header = list(map(letters_of, next(rows)[1]))
    columns = {
        field: [header.index(key) for key in map(letters_of, headings) if key in header]
        for field, headings in _HEADINGS.items()
    }
    for field in ("id", "team"):  # A second one could say otherwise.
        del columns[field][1:]
        if columns[field] and header.count(header[columns[field][0]]) > 1:
            raise InputError(f"it has two columns for the {field}. Rename one of them.")
    for line, cells in rows:
        if not "".join(cells).strip() or list(map(letters_of, cells)) == header:
            continue
        with about(f"line {line}"):
            if "".join(cells[len(header) :]).strip():
                raise InputError(
                    "it has more cells than the header. Put a name that holds a comma in quotes."
                )
            values = {
                field: [value for at in places if at < len(cells) and (value := _value(cells[at]))]
                for field, places in columns.items()
            }
        student = _student(line, values)
        if (student.shown or student.team) and letters_of(student.name) != _CANVAS_MAXIMUM_ROW:
            yield student


def _value(cell: str) -> str:
    if len(cell.strip()) > MAX_CELL:
        raise InputError(f"{quoted(cell)} is longer than the limit of {MAX_CELL} characters.")
    if len(cell.strip().splitlines()) > 1:
        raise InputError(f"{quoted(cell)} has several lines. Is a closing quote missing?")
    return " ".join(cell.split())


def _student(line: int, values: dict[str, list[str]]) -> Student:
    one = {field: next(iter(found), "") for field, found in values.items()}
    names = values["name"]
    if one["first"] or one["last"]:
        # Beside only one of the two, `name` may be the other, or the whole.
        halves = (one["first"] or one["name"], one["last"] or one["name"])
        names = [" ".join(halves).strip(), *names]
    spellings = frozenset(spelling for name in names for spelling in _spellings_of(name))
    logins = tuple(filter(None, (login.lstrip("@").partition("@")[0] for login in values["login"])))
    name = next(iter(names), "")
    email = next((each for each in (*values["email"], *values["login"]) if "@" in each[1:]), "")
    return Student(line, name, spellings, one["id"], logins, one["team"], one["identifier"], email)


class Directory:
    """An index of students. A look-up returns all who fit, so no caller picks one unawares."""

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


# Names and numbers are reduced to what survives a course system and a spreadsheet.


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain_letters(text).translate(_WITH_NO_PLAIN_FORM))


def letters_of(text: str) -> str:
    """Return only the letters and digits, in lower case and with no accents."""
    return "".join(words_of(text))


def _spellings_of(name: str) -> set[str]:
    """Return a name's letters for each word that may come first: `Last, First` or `First Last`."""
    words = words_of(name)
    return {"".join(words[first:] + words[:first]) for first in range(len(words))}


def plain_id(text: str) -> str:
    """Return one spelling for `001001`, `1001.0`, `1,001` and `="1001"`."""
    letters = letters_of(re.sub(r"(?<=\d)[.,]0{1,2}$", "", text.strip()))
    return letters.lstrip("0") or letters[:1]
