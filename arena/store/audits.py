"""A tournament's stored audits. They are for the organiser, and no page or export reads them."""

from contextlib import suppress
from typing import TypeVar

from msgspec.json import decode, encode
from msgspec.structs import replace

from arena.records.audit import BotAudit, PairsAudit
from arena.records.names import Names
from arena.records.settings import Entry
from arena.store.damage import UNREADABLE, checksum, require_checksum
from arena.store.database import Database

_Audit = TypeVar("_Audit", BotAudit, PairsAudit)


class Audits:
    def __init__(self, database: Database, tournament: int, names: Names) -> None:
        self._database = database
        self._tournament = tournament
        self._names, self._recorded = names, names.back()

    def of(self, entry: Entry) -> BotAudit:
        """Return a version's audit, which has not begun if none is stored or that is damaged."""
        stored = self._read(self._recorded.bot(entry.name), entry.version, BotAudit)
        return replace(stored, bot=entry.name) if stored else BotAudit(entry.name, entry.version)

    def of_pairs(self) -> PairsAudit | None:
        stored = self._read("", "", PairsAudit)
        return stored and self._names.pairs_audit(stored)

    def store(self, audit: BotAudit | PairsAudit) -> None:
        """Store an audit in place of any earlier one. Call it while writing."""
        if isinstance(audit, BotAudit):
            audit = replace(audit, bot=self._recorded.bot(audit.bot))
            key = audit.bot, audit.version
        else:
            audit, key = self._recorded.pairs_audit(audit), ("", "")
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
