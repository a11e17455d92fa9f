"""Whom a label in a download names, whichever system wrote it.

A label is searched for every name, login, id and group on the roster. The labels of one folder
follow one pattern, so together they show which of those finds are chance.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from arena.contest.class_import.download import LONGEST_NAME
from arena.contest.class_import.students import Student, letters_of, plain_id, spellings_of

TEAM_WORDS = {"team", "equipe", "binome", "trinome"}
OTHER_ID, ONLY_A_PART = "its name fits, but not its id", "only a part of its name fits"

_MOST_WORDS = 16
_SHORTEST_NAME = 3
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
# People add these to a name, and GitHub adds a branch to a repository's zip.
_NO_PART_OF_A_NAME = {
    *(*TEAM_WORDS, "group", "gruppe", "groupe", "main", "master", "bot", "final", "late", "new"),
    *("copy", "submission", "abgabe", "rendu", "attempt", "versuch", "tentative", "version", "v"),
}


class Senders(NamedTuple):
    students: frozenset[Student] = frozenset()
    """Everyone from whom it may have come."""
    groups: frozenset[str] = frozenset()
    """The teams or groups that the label names."""
    names_a_student: bool = False
    doubt: str = ""
    """Why it is given to none of the students, if that is so."""
    end: int = 0
    """Where in the label the last find ends."""


class _Word(NamedTuple):
    letters: str
    gap: str
    """What stands between it and the word before."""
    end: int


class _Find(NamedTuple):
    key: str
    start: int
    stop: int
    before: str
    """The words before it, with `#` for each that holds a digit."""
    students: frozenset[Student]

    def overlaps(self, other: "_Find") -> bool:
        return self.start < other.stop and other.start < self.stop

    def fits(self, other: "_Find") -> bool:
        return not self.students.isdisjoint(other.students)


class Directory:
    """An index of students. A look-up returns all who fit, so no caller picks one unawares."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._students: dict[str, set[Student]] = defaultdict(set)
        self._groups: dict[str, set[str]] = defaultdict(set)
        self._names: set[str] = set()
        for student in students:
            names = set(_spellings_in_files(student))
            self._names |= names
            groups = (student.team, *student.possible_teams)
            for group in filter(None, groups):
                self._groups[plain_id(group)].add(group)
            own = (student.id, *student.identifiers, *student.logins, student.email)
            for key in filter(None, (*names, *map(plain_id, (*own, *groups)))):
                self._students[key].add(student)

    def known_as(self, text: str) -> frozenset[Student]:
        return frozenset(self._students.get(plain_id(text), ()))

    def knows(self, label: str) -> bool:
        return any(self._finds(_words_in(label)))

    def senders_of(self, labels: Collection[str], files: Collection[str]) -> dict[str, Senders]:
        """Read the labels of one folder. Those in `files` may end in anything at all."""
        words = {label: _words_in(label) for label in labels}
        finds = _without_shared({label: list(self._finds(words[label])) for label in labels})
        names = self._likeliest(finds)
        numbers = {label: _by_place(finds[label], words[label]) for label in labels}
        place, is_borne_out = _place_of_ids(names, numbers)
        too_long = _with_more_words(
            {
                label: _other_words(own, words[label], label in files)
                for label, own in names.items()
                if own
            }
        )
        senders = {}
        for label in labels:
            own, number, doubt = names[label], numbers[label].get(place), ""
            if own and not number:
                if is_borne_out and _has_other_id(own, words[label], place):
                    doubt = OTHER_ID
                elif len(own) == 1 and label in too_long:
                    doubt = ONLY_A_PART
            found = [*own, *filter(None, [number])]
            senders[label] = self._joined(found, words[label])._replace(doubt=doubt)
        return senders

    def _finds(self, words: Sequence[_Word]) -> Iterator[_Find]:
        shape = [word.letters if word.letters.isalpha() else "#" for word in words]
        for start, first in enumerate(words):
            letters = ""
            for stop, word in enumerate(words[start : start + _MOST_WORDS], start + 1):
                letters += word.letters
                key = letters.lstrip("0") or "0"
                if key in self._students and (word is first or not key.isdigit()):
                    students = frozenset(self._students[key])
                    yield _Find(key, start, stop, " ".join(shape[:start]), students)

    def _likeliest(self, finds: Mapping[str, list[_Find]]) -> dict[str, list[_Find]]:
        """Choose among finds that overlap: `cup-jo-ann` is `ann`'s if others begin `cup-jo`."""
        finds = {label: [f for f in own if not f.key.isdigit()] for label, own in finds.items()}
        uses = Counter(before for own in finds.values() for before in {f.before for f in own})

        def kept(found: Sequence[_Find]) -> list[_Find]:
            own = {find.start: find for find in found}.values()  # The longest comes last.
            ranks = {
                find: (
                    any(find.fits(other) and not find.overlaps(other) for other in own),
                    *(not find.before, uses[find.before], find.key in self._names),
                )
                for find in own
            }
            return [f for f in own if not any(f.overlaps(o) and ranks[o] > ranks[f] for o in own)]

        return {label: kept(own) for label, own in finds.items()}

    def _joined(self, finds: Sequence[_Find], words: Sequence[_Word]) -> Senders:
        if not finds:
            return Senders()
        students = best_fitting([find.students for find in finds])
        groups = frozenset(group for find in finds for group in self._groups.get(find.key, ()))
        # Canvas puts the id of one member after a group's name.
        others = [find.key for find in finds if find.key not in self._groups]
        names_a_student = any(not (groups and key.isdigit()) for key in others)
        end = words[max(find.stop for find in finds) - 1].end
        return Senders(students, groups, names_a_student, end=end)


def best_fitting(clues: Sequence[frozenset[Student]]) -> frozenset[Student]:
    """Return those whom all the clues fit, or if there is nobody, all whom any fits."""
    sets = list(filter(None, clues)) or [frozenset()]
    return frozenset.intersection(*sets) or frozenset.union(*sets)


def _spellings_in_files(student: Student) -> Iterator[str]:
    """Yield a name as it is, with `ue` for `ü`, and with no letters but ASCII, as Canvas has it."""
    changed = (student.name.translate(_UMLAUTS), student.name.encode("ascii", "ignore").decode())
    for spelling in student.spellings.union(*map(spellings_of, changed)):
        if len(spelling.encode()) >= _SHORTEST_NAME:
            yield spelling


def _words_in(label: str) -> list[_Word]:
    found = re.finditer(r"([\W_]*+)([^\W_]+)", label[:LONGEST_NAME])
    return [_Word(letters_of(word[2]), word[1], word.end()) for word in found]


def _without_shared(finds: Mapping[str, list[_Find]]) -> dict[str, list[_Find]]:
    """Drop what most labels hold beside other students: the assignment is called like a login."""
    uses = Counter((find.key, find.before) for own in finds.values() for find in set(own))
    shared = {
        (find.key, find.before)
        for own in finds.values()
        for find in own
        if uses[find.key, find.before] > max(1, len(finds) / 2)
        and any(not find.fits(other) and not find.overlaps(other) for other in own)
    }
    return {
        label: [find for find in own if (find.key, find.before) not in shared]
        for label, own in finds.items()
    }


def _by_place(finds: Sequence[_Find], words: Sequence[_Word]) -> dict[int, _Find | None]:
    """Return what each number of a label fits, by how many numbers follow it."""
    fitting = {find.start: find for find in finds if find.key.isdigit()}
    places = [at for at, word in enumerate(words) if word.letters.isdigit()]
    return {place: fitting.get(at) for place, at in enumerate(reversed(places))}


def _place_of_ids(
    names: Mapping[str, list[_Find]], numbers: Mapping[str, dict[int, _Find | None]]
) -> tuple[int, bool]:
    """Return which number is the sender's id, or -1, and whether the names bear that out.

    Systems write numbers of their own too, and one of those may equal an id by chance.
    """
    fitted = defaultdict(set)
    agreed, differed, tried = Counter[int](), Counter[int](), Counter[int]()
    for label, own in numbers.items():
        named = frozenset[Student]().union(*(find.students for find in names[label]))
        for place, find in own.items():
            tried[place] += any(student.id for student in named)
            if find:
                fitted[place].add(find.key)
                if named:
                    (differed if named.isdisjoint(find.students) else agreed)[place] += 1
    likely = [p for p in fitted if tried[p] <= 1 or agreed[p] >= max(1, differed[p])]
    place = max(likely, key=lambda place: (agreed[place], len(fitted[place]), -place), default=-1)
    return place, agreed[place] > 0


def _has_other_id(finds: Sequence[_Find], words: Sequence[_Word], place: int) -> bool:
    has_number = sum(word.letters.isdigit() for word in words[finds[-1].stop :]) > place
    # A group's file may bear the id of a member who has left the course.
    return has_number and all(len(f.students) == 1 and min(f.students).id for f in finds)


def _other_words(finds: Sequence[_Find], words: Sequence[_Word], is_a_file: bool) -> list[str]:
    """Return a label's words that nobody fits. A number counts only if a login could hold it."""
    used = {at for find in finds for at in range(find.start, find.stop)}
    joined = {
        find.stop for find in finds if find.stop < len(words) and words[find.stop].gap in "-."
    }
    return [
        word.letters
        for at, word in enumerate(words[: max(used) + 1] if is_a_file else words)
        if at not in used and word.letters.rstrip("0123456789") not in _NO_PART_OF_A_NAME
        if at in joined or not word.letters.isdigit()
    ]


def _with_more_words(others: Mapping[str, list[str]]) -> set[str]:
    """Return the labels that may be strangers', as `cup-mary-ann` is beside `cup-bo` and `cup-cy`.

    That can be told only if most labels have no words of their own.
    """
    uses = Counter(word for own in others.values() for word in set(own))
    bare = [own for own in others.values() if all(2 * uses[word] > len(others) for word in own)]
    if 2 * len(bare) < len(others):
        return set()
    most = max(map(len, bare), default=0)
    return {label for label, own in others.items() if len(own) > most}
