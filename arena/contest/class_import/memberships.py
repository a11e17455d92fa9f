"""Whose team each student was last in, so that another export of the class gives the same teams.

The home keeps no student's name or id. It knows them by hashes, keyed with a secret of its own.
"""

import hmac
import secrets
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import msgspec

from arena.contest.class_import.students import Student, plain_id
from arena.store.home import Home
from arena.store.owners import is_same_owner, owner_key
from arena.text import plain_letters

NEUTRAL_PREFIX = "entry-"

_FILE = "memberships.json"


class Memberships:
    def __init__(self, home: Home, students: Sequence[Student], *, create: bool) -> None:
        """Without `create`, a home that has no secret yet is left as it is."""
        if create:
            with home.alone():
                if not home.naming_key.is_file() or not home.naming_key.read_bytes():
                    home.naming_key.write_text(secrets.token_hex(32))
        self._home = home
        self.secret = home.naming_key.read_bytes() if home.naming_key.is_file() else b""
        self._uses = Counter(each for student in students for each in _identities(student))
        self._owners = _stored(home)
        found = {student: self._found(student) for student in students}
        known = [own for own in found.values() if any(own.values())]
        # Another export may have other ids or logins for everybody, and then those say nothing.
        hits = Counter(kind for own in known for kind in own if own[kind])
        telling = {kind for kind in hits if 2 * hits[kind] > len(known)}
        self.lookalikes = {each for each, own in found.items() if _is_another(own, telling)}
        """The students who share a name, an id or a login with an earlier one, and no more."""

    def neutral_name(self, text: str) -> str:
        return NEUTRAL_PREFIX + self._hash(text)[:8]

    def neutral_names(self, student: Student) -> list[str]:
        """Return the names that a student may have alone, the one to give them first."""
        return list(map(self.neutral_name, self._own(student) or [f"line {student.line}"]))

    def owner_of(self, student: Student) -> str:
        owners = (self._owners.get(self._hash(each)) for each in self._own(student))
        return next((owner for owner, _ in Counter(filter(None, owners)).most_common()), "")

    def owners(self) -> set[str]:
        return set(map(owner_key, self._owners.values()))

    def present_name(self, owner: str) -> str:
        """Return what a team is called now, since a download or an export may predate a rename."""
        return self._owners.get(f"was {owner_key(owner)}", owner)

    def store(self, owners: Iterable[tuple[Student, str]]) -> set[str]:
        """Store each student's owner, and return the owners who are left with no student."""
        with self._home.alone():
            before = _stored(self._home)
            moved = {self._hash(key): owner for each, owner in owners for key in self._own(each)}
            self._owners = before | moved
            _write(self._home, before, self._owners)
        return {*before.values()} - {*self._owners.values()}

    def _own(self, student: Student) -> list[str]:
        """Return what tells a student from the others, on the roster and in the home."""
        own = self._unshared(student)
        if student in self.lookalikes:
            return [each for each in own if self._hash(each) not in self._owners]
        return own

    def _found(self, student: Student) -> dict[str, bool]:
        """Return whether the home knows a student's id, login and so on, of those they have."""
        found: dict[str, bool] = {}
        for each in self._unshared(student):
            kind = each.partition(" ")[0]
            found[kind] = found.get(kind, False) or self._hash(each) in self._owners
        return found

    def _unshared(self, student: Student) -> list[str]:
        return [each for each in _identities(student) if self._uses[each] == 1]

    def _hash(self, text: str) -> str:
        return hmac.digest(self.secret, text.encode(), "sha256").hex()[:32]


def _is_another(found: Mapping[str, bool], telling: set[str]) -> bool:
    """Return whether more of a student differs than fits. In a tie, the id decides."""
    balance = sum(
        (1 if found[kind] else -1) * (1.5 if kind == "id" else 1) for kind in telling & {*found}
    )
    return any(found.values()) and balance < 0


def move_members(home: Home, old: str, new: str) -> None:
    """Give an owner's students to the new name, or with "" to nobody."""
    with home.alone():
        before = _stored(home)
        owners = {key: new if is_same_owner(each, old) else each for key, each in before.items()}
        owners |= {f"was {owner_key(old)}": new, f"was {owner_key(new)}": ""}
        _write(home, before, {key: owner for key, owner in owners.items() if owner})


def _stored(home: Home) -> dict[str, str]:
    with suppress(FileNotFoundError, msgspec.DecodeError):  # The next import writes it again.
        return msgspec.json.decode((home.path / _FILE).read_bytes(), type=dict[str, str])
    return {}


def _write(home: Home, before: dict[str, str], owners: dict[str, str]) -> None:
    if owners != before:
        unfinished = home.path / f"{_FILE}.part"
        unfinished.write_bytes(msgspec.json.encode(owners))
        unfinished.replace(home.path / _FILE)


def _identities(student: Student) -> list[str]:
    """Return what tells a student from the others, the most lasting first."""
    found = [
        ("id", plain_id(student.id)),
        *(("login", plain_letters(login)) for login in student.logins),
        ("name", min(student.spellings, default="")),
        *(("identifier", plain_letters(each)) for each in student.identifiers),
    ]
    return list(dict.fromkeys(f"{kind} {value}" for kind, value in found if value))
