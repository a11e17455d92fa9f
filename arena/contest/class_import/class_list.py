"""A class's roster, as a course system exports it or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from arena.bots.names import MAX_OWNER
from arena.contest.class_import.students import Student, letters_of, spellings_of
from arena.errors import InputError
from arena.sandbox.program import MEGABYTE
from arena.text import about, listed, quoted

MAX_MB = 16
MAX_STUDENTS = 5000
MAX_CELL = MAX_OWNER
MAX_TITLE_LINES = 50

# Each column's headings in English, German and French, the preferred one first.
HEADINGS = {
    "name": "name, full name, student, student name, sortable name, vollständiger name, "
    "nom complet, nom",
    "first": "first name, given name, first, vorname, prénom",
    "last": "last name, surname, family name, last, nachname, nom de famille",
    "id": "canvas user id, id, student id, user id, id number, student number, sid, "
    "org defined id, id-nummer, matrikelnummer, numéro d'identification, numéro d'étudiant",
    "identifier": "identifier, identifiant, roster identifier, sis user id",
    "login": "github username, github login, github, login, username, login id, sis login id, "
    "anmeldename, benutzername, nom d'utilisateur",
    "email": "email, email address, e-mail-adresse, adresse de courriel, courriel, adresse e-mail",
    "team": "team, team name, équipe",
    "groups": "group, group name, groups, gruppe, gruppen, groupe, groupes",
}
# What Moodle and people write in place of a group.
_NO_GROUP = re.compile(
    "(notamemberofanygroup|memberofmorethanonegroup|nichtmitgliedeinergruppe"
    "|mitgliedinmehrerengruppen|membredaucungroupe|membredeplusieursgroupes).*"
    "|(default|no|keine?|standard|aucune?|pasde?|sans)(groups?|team|gruppen?|groupe|equipe)"
    "|groupepardefaut|grupo(pordefecto|predeterminado|padrao)|standaardgroep"
    "|na|none|null|tb[acd]|unassigned|solo|alone|individual"
)
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# The comma is last, so that a lone column of `Last, First` is not split.
_SEPARATORS = "\t;,"
_CANVAS_TEST_LOGIN = re.compile(r"[\da-f]{40}")
CANVAS_MAXIMUM_ROW = "pointspossible"
_SUMMARY_ROWS = {CANVAS_MAXIMUM_ROW, "total", "summe", "gesamt", "average", "mittelwert", "moyenne"}


class ClassList(NamedTuple):
    students: list[Student]
    header: list[str]
    rows: list[tuple[list[str], Student | None]]
    """Every row that is not blank, with its student if it is one."""
    columns: dict[str, list[int]]
    """The places in the header of each column of `HEADINGS` that it has."""


def read_class_list(path: Path, named: Mapping[str, str] = {}) -> ClassList:
    """Read a roster. `named` gives the heading of any column that is not known by its own."""
    headings = _headings(named)
    with about(str(path)):
        text = _text_of(path)
        rows = _rows(text, *_header_in(text, headings))
        header = next(rows)[1]
        columns = _columns(header, headings, named)
        students: dict[object, Student] = {}
        keyed = []
        for line, cells in rows:
            with about(f"line {line}"):
                student = _student(line, _values(cells, len(header), columns))
            keyed.append((cells, student and _add(student, students)))
        if not students:
            raise InputError("it lists nobody below its header.")
    found = [(cells, students.get(key)) for cells, key in keyed]
    return ClassList(list(students.values()), header, found, columns)


def _headings(named: Mapping[str, str]) -> dict[str, list[str]]:
    taken = set(map(letters_of, named.values()))
    return {
        column: [letters_of(named[column])]
        if column in named
        else [key for key in map(letters_of, usual.split(",")) if key not in taken]
        for column, usual in HEADINGS.items()
    }


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MB * MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.") from None
    if len(content) > MAX_MB * MEGABYTE:
        raise InputError(f"it is larger than the limit of {MAX_MB} MB.")
    if content.startswith(_WORKBOOK_STARTS):
        raise InputError('it is a workbook or a zip, and not CSV. Save a workbook as "CSV UTF-8".')
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100
    )
    if not readings:
        raise InputError('it is not text. In the spreadsheet, save it as "CSV UTF-8".')
    # Most UTF-8 is valid cp1252 as well, and is then the shorter reading.
    return unicodedata.normalize("NFC", min(map(str, readings), key=len))


def _header_in(text: str, headings: Mapping[str, Sequence[str]]) -> tuple[str, int]:
    """Return the separator, and the index of the first line that has the most known headings."""
    known = {key for keys in headings.values() for key in keys}
    most, best = 0, None
    for index, line in enumerate(islice(io.StringIO(text, newline=""), MAX_TITLE_LINES + 1)):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                if (count := len(known.intersection(map(letters_of, cells)))) > most:
                    most, best = count, (separator, index)
    if best is None:
        first = text.strip().partition("\n")[0].strip()
        raise InputError(
            "it has no header with a column for the name, id, login or team."
            + f" It begins with {quoted(first)}." * bool(first),
            hint='Add a header, or say which column is which, as in: --column name="HEADING"',
        )
    return best


def _rows(text: str, separator: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the header, and then each row but for blank ones, Markdown's fences and headers."""
    lines = islice(io.StringIO(text, newline=""), start, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, header = start + 1, None
    try:
        for cells in reader:
            whole = "".join(cells).strip()
            if whole and not whole.startswith(("```", "~~~")) and whole.casefold() != header:
                header = header or whole.casefold()
                yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} cannot be read: {error}.") from None


def _columns(
    header: Sequence[str], headings: Mapping[str, Sequence[str]], named: Mapping[str, str]
) -> dict[str, list[int]]:
    keys = list(map(letters_of, header))
    columns = {}
    for column, wanted in headings.items():
        if places := [keys.index(key) for key in wanted if key in keys]:
            columns[column] = places
            if column in ("id", "team") and keys.count(keys[places[0]]) > 1:
                raise InputError(f"it has two columns for the {column}. Rename one of them.")
        elif column in named:
            raise InputError(f"it has no column {quoted(named[column])}, only {listed(header)}.")
    if "team" in columns:
        columns.pop("groups", None)
    return columns


def _values(
    cells: Sequence[str], width: int, columns: Mapping[str, Sequence[int]]
) -> dict[str, list[str]]:
    if "".join(cells[width:]).strip():
        raise InputError(
            "it has more cells than the header. Put a name that holds a comma in quotes."
        )
    values: dict[str, list[str]] = {column: [] for column in HEADINGS}
    for column, places in columns.items():
        for cell in filter(str.strip, (cells[at] for at in places if at < len(cells))):
            if len(cell.strip().splitlines()) > 1:
                raise InputError(f"{quoted(cell)} has several lines. Is a closing quote missing?")
            if not (column in ("team", "groups") and _is_no_group(cell)):
                values[column] += map(
                    _value, re.split("[,;]", cell) if column == "groups" else [cell]
                )
    return values


def _is_no_group(cell: str) -> bool:
    return not cell.strip(" \t-\u2013\u2014_?./*") or bool(_NO_GROUP.fullmatch(letters_of(cell)))


def _value(cell: str) -> str:
    if len(cell.strip()) > MAX_CELL:
        raise InputError(f"{quoted(cell)} is longer than the limit of {MAX_CELL} characters.")
    return " ".join(cell.split())


def _student(line: int, values: Mapping[str, list[str]]) -> Student | None:
    one = {column: next(iter(found), "") for column, found in values.items()}
    names = values["name"]
    if one["first"] or one["last"]:
        # Beside only one of the two, `name` may be the other, or the whole.
        halves = (one["first"] or one["name"], one["last"] or one["name"])
        names = [" ".join(halves).strip(), *names]
    logins = (*values["login"], *values["email"])
    addresses = (*values["email"], *values["login"], *values["identifier"])
    student = Student(
        line,
        name=next(iter(names), ""),
        spellings=frozenset(spelling for name in names for spelling in spellings_of(name)),
        id=one["id"],
        identifiers=tuple(dict.fromkeys((*values["identifier"], *values["id"][1:]))),
        logins=tuple(filter(None, (login.lstrip("@").partition("@")[0] for login in logins))),
        email=next((each for each in addresses if "@" in each[1:]), ""),
        team=one["team"],
        groups=tuple(filter(None, values["groups"])),
    )
    is_test_student = student.name == "Student, Test" or _CANVAS_TEST_LOGIN.fullmatch(student.login)
    if is_test_student or letters_of(student.shown) in _SUMMARY_ROWS:
        return None
    return student if student.shown or student.team or student.groups else None


def _add(student: Student, students: dict[object, Student]) -> object:
    """Add a student, or more of their groups, and return their key."""
    # Two rows with nothing but the same name may well be two people.
    is_identified = student.id or student.logins or student.identifiers
    key = student._replace(line=0, groups=()) if is_identified else student
    first = students.get(key, student)
    students[key] = first._replace(groups=tuple(dict.fromkeys(first.groups + student.groups)))
    if len(students) > MAX_STUDENTS:
        raise InputError(f"the roster lists more than the limit of {MAX_STUDENTS:,} students.")
    return key
