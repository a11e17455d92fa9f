"""This module records who may upload. Only the hash of an owner's token is kept."""

import hashlib
import secrets
from typing import NamedTuple

from arena.store.database import Database
from arena.store.owners import is_same_owner


class Invitation(NamedTuple):
    owner: str
    token_hash: str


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

    def issue(self, owner: str) -> str:
        """Return a new token, which takes the place of every earlier one of the owner's."""
        first, *others = self.spellings_of(owner) or [owner]
        for other in others:
            self._renew(other)  # Its uploads refer to its row, so that stays, with a lost token.
        return self._renew(first)

    def find(self, token_hash: str) -> Invitation | None:
        row = self._database.execute(
            "SELECT owner, token_hash FROM invitations WHERE token_hash = ?", (token_hash,)
        ).fetchone()
        return row and Invitation(*row)

    def _renew(self, owner: str) -> str:
        token = secrets.token_hex(32)
        self._database.execute(
            "INSERT INTO invitations (owner, token_hash) VALUES (?1, ?2) "
            "ON CONFLICT (owner) DO UPDATE SET token_hash = ?2",
            (owner, hash_of(token)),
        )
        return token
