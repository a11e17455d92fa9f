"""This module records who may upload. Only the hash of an owner's token is kept."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from arena.errors import InputError
from arena.store.database import Database
from arena.store.owners import is_same_owner, owner_key
from arena.text import fold, quoted


class Invitation(NamedTuple):
    owner: str
    token_hash: str


class Invited(NamedTuple):
    owner: str
    token_hash: str
    is_revoked: bool


def new_token() -> str:
    return secrets.token_hex(32)


def require_no_near_spelling(owner: str, invited: Iterable[str]) -> None:
    """Refuse what looks like a slip in an invited owner's name, whose token would go on working."""
    if alike := next((other for other in invited if fold(other) == fold(owner)), None):
        raise InputError(
            f"{quoted(alike)} is already invited. Spell it the same to replace that "
            "token, or choose a name that differs by more."
        )


def hash_of(token: str) -> str:
    # A token is 256 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


class Invitations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def owners(self) -> list[str]:
        return [owner for (owner,) in self._database.execute("SELECT owner FROM invitations")]

    def spellings_of(self, owner: str) -> list[str]:
        """Return each spelling under which the owner is invited. Only an old home has several."""
        return [other for other in self.owners() if is_same_owner(other, owner)]

    def all(self) -> list[Invited]:
        rows = self._database.execute(
            "SELECT owner, token_hash, revoked_at FROM invitations ORDER BY owner"
        )
        return [Invited(owner, token_hash, bool(at)) for owner, token_hash, at in rows]

    def issue(self, owner: str) -> str:
        """Return a new token, which takes the place of every earlier one of the owner's."""
        token = new_token()
        self.issue_all({owner: token})
        return token

    def issue_all(self, tokens: Mapping[str, str]) -> None:
        """Give each owner their token, in place of every earlier one. Call it while writing."""
        spellings = defaultdict(list)
        for owner in self.owners():
            spellings[owner_key(owner)].append(owner)
        for owner, token in tokens.items():
            first, *others = spellings[owner_key(owner)] or [owner]
            for other in others:
                self._revoke(other)
            self._database.execute(
                "INSERT INTO invitations (owner, token_hash) VALUES (?1, ?2) "
                "ON CONFLICT (owner) DO UPDATE SET token_hash = ?2, revoked_at = NULL",
                (first, hash_of(token)),
            )

    def revoke(self, owner: str) -> bool:
        """Leave the owner with no token, and return whether they had one. Call it while writing."""
        return sum(map(self._revoke, self.spellings_of(owner))) > 0

    def find(self, token_hash: str) -> Invitation | None:
        row = self._database.execute(
            "SELECT owner, token_hash FROM invitations WHERE token_hash = ?", (token_hash,)
        ).fetchone()
        return row and Invitation(*row)

    def _revoke(self, spelling: str) -> int:
        # Its uploads refer to its row, so that stays, with a token that nobody has.
        return self._database.execute(
            "UPDATE invitations SET token_hash = ?, revoked_at = ? "
            "WHERE owner = ? AND revoked_at IS NULL",
            (hash_of(new_token()), datetime.now(UTC).isoformat(timespec="seconds"), spelling),
        ).rowcount
