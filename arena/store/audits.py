"""A tournament's stored audits. They are for the organiser, and no page or export reads them."""

from contextlib import suppress
from typing import TypeVar

from msgspec.json import decode, encode

from arena.records.audit import BotAudit, PairsAudit
from arena.records.settings import Entry
from arena.store.damage import UNREADABLE, checksum, require_checksum
from arena.store.database import Database

_Audit = TypeVar("_Audit", BotAudit, PairsAudit)


class Audits:
    def __init__(self, database: Database, tournament: int) -> None:
        self._database = database
        self._tournament = tournament

    def of(self, entry: Entry) -> BotAudit:
        """Return a version's audit, which has not begun if none is stored or that is damaged."""
        stored = self._read(entry.name, entry.version, BotAudit)
        return stored or BotAudit(entry.name, entry.version)

    def of_pairs(self) -> PairsAudit | None:
        return self._read("", "", PairsAudit)

    def store(self, audit: BotAudit | PairsAudit) -> None:
        """Store an audit in place of any earlier one. Call it while writing."""
        key = (audit.bot, audit.version) if isinstance(audit, BotAudit) else ("", "")
        content = encode(audit)
        self._database.execute(
            "INSERT OR REPLACE INTO audits VALUES (?, ?, ?, ?, ?)",
            (self._tournament, *key, content, checksum(content)),
        )

    def _read(self, bot: str, version: str, kind: type[_Audit]) -> _Audit | None:
        row = self._database.execute(
            "SELECT checksum, audit FROM audits WHERE tournament = ? AND bot = ? AND version = ?",
            (self._tournament, bot, version),
        ).fetchone()
        if row is None:
            return None
        with suppress(*UNREADABLE):
            require_checksum(*row)
            return decode(row[1], type=kind)
        return None
