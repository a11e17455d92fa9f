"""Owners: when two spellings are one, their tokens, and the browsers that are signed in."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from arena.errors import InputError
from arena.records.settings import Entry
from arena.store.database import Database
from arena.text import fold, plain_letters, quoted

SESSION_DAYS = 30
SESSIONS_PER_TOKEN = 20

_DROP_DEAD = """
    DELETE FROM sessions
    WHERE started_at < ? OR token_hash NOT IN (SELECT token_hash FROM invitations)
"""
_DROP_OLDEST = """
    DELETE FROM sessions WHERE rowid IN (
        SELECT rowid FROM sessions WHERE token_hash = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?
    )
"""


def owner_key(owner: str) -> str:
    """Return what all spellings of one owner share."""
    return plain_letters(owner)


def holder_key(entry: Entry) -> str:
    """Return the `owner_key` of a bot's owner. A bot with no owner gets a key of its own."""
    return owner_key(entry.owner) if entry.owner else f"BOT {entry.name}"


def is_same_owner(one: str, other: str) -> bool:
    """Return whether they differ only in case or accents. Unlike in bots' names, `-` is not `_`."""
    return owner_key(one) == owner_key(other)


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
            f"{quoted(alike)} is already invited. Use that exact spelling to replace their token, "
            "or choose a clearly different name."
        )


def hash_of(token: str) -> str:
    # A token is 256 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


class Invitations:
    """Who may upload. Only the hash of an owner's token is kept."""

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

    def rename(self, old: str, new: str) -> None:
        """Move an owner's token and uploads to a new name. Call it while writing."""
        execute = self._database.execute
        own = sorted(
            (each for each in self.all() if is_same_owner(each.owner, old)),
            key=lambda each: each.is_revoked,
        )
        if sum(not each.is_revoked for each in own) > 1:
            raise InputError(
                f"{quoted(old)} has several tokens, from an earlier release. Give them one with "
                "`arena invite` first."
            )
        execute("PRAGMA defer_foreign_keys = ON")
        for each in own[1:]:
            execute("DELETE FROM invitations WHERE owner = ?", (each.owner,))
        for each in own:
            for table in ("invitations", "uploads"):
                execute(f"UPDATE {table} SET owner = ? WHERE owner = ?", (new, each.owner))

    def remove(self, owner: str) -> None:
        """Remove an owner who has no uploads left, which ends their token and their sessions."""
        spellings = [(each,) for each in self.spellings_of(owner)]
        self._database.executemany("DELETE FROM invitations WHERE owner = ?", spellings)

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


class Sessions:
    """Signed-in browsers, by the hash of their ids. A session ends with the token that began it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, id_hash: str, token_hash: str) -> None:
        """Store a session, and drop those that are past a limit. Call it while writing."""
        execute = self._database.execute
        execute(_DROP_DEAD, (_days_ago(SESSION_DAYS),))
        execute("INSERT INTO sessions VALUES (?, ?, ?)", (id_hash, token_hash, _days_ago(0)))
        execute(_DROP_OLDEST, (token_hash, SESSIONS_PER_TOKEN))

    def token_hash_of(self, id_hash: str) -> str | None:
        row = self._database.execute(
            "SELECT token_hash FROM sessions WHERE id_hash = ? AND started_at >= ?",
            (id_hash, _days_ago(SESSION_DAYS)),
        ).fetchone()
        return row[0] if row else None

    def end(self, id_hash: str) -> None:
        self._database.execute("DELETE FROM sessions WHERE id_hash = ?", (id_hash,))


def _days_ago(days: int) -> str:
    return (datetime.now(UTC) - timedelta(days=days)).isoformat(timespec="seconds")
