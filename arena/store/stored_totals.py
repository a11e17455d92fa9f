"""The stored totals of a tournament's matches. If they are damaged, they can be added up again."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import msgspec
from msgspec.json import Decoder, decode, encode

from arena.rating.totals import BotTotals, Counts, Totals
from arena.records.names import Names
from arena.store.damage import UNREADABLE, checksum, require_checksum
from arena.store.database import Database
from arena.store.summaries import Summaries

_ONE_BOT = "FROM totals WHERE tournament = ? AND game = ? AND bot = ?"

_bot_totals = Decoder(BotTotals).decode


class _Head(msgspec.Struct):
    counts: Counts
    disqualified: list[str]
    checksums: int = 0
    """The sum of the rows' checksums, which also shows a row that was lost."""


class _Rows(Mapping[str, BotTotals]):
    """A game's rows, decoded one at a time, since a thousand bots' would fill the memory."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}

    def __getitem__(self, bot: str) -> BotTotals:
        return _bot_totals(self.contents[bot])

    def __iter__(self) -> Iterator[str]:
        return iter(self.contents)

    def __len__(self) -> int:
        return len(self.contents)


class StoredTotals:
    def __init__(self, database: Database, tournament: int) -> None:
        self._execute = database.execute
        self._tournament = tournament
        self._summaries = Summaries(database, tournament, Names())

    def left_out(self) -> list[str] | None:
        """Return the bots whose matches the totals leave out, or None if there are no totals."""
        head = self._head()
        return head.disqualified if head else None

    def match_count(self) -> int | None:
        head = self._head()
        return head.counts.matches + head.counts.void if head else None

    def read(self, disqualified: list[str]) -> Totals | None:
        """Return the totals, if they are whole and leave out the matches of just these bots."""
        head = self._head()
        if head is None or head.disqualified != disqualified:
            return None
        games: dict[str, _Rows] = {}
        checksums = 0
        for game, bot, content in self._execute(
            "SELECT CAST(game AS BLOB), CAST(bot AS BLOB), totals FROM totals WHERE tournament = ?",
            (self._tournament,),
        ):
            with suppress(*UNREADABLE, AttributeError):
                games.setdefault(game.decode(), _Rows()).contents[bot.decode()] = content
                checksums += checksum(game, bot, content)
        return Totals(head.counts, games) if checksums == head.checksums else None

    def replace(self, totals: Totals, disqualified: list[str]) -> None:
        self._execute("DELETE FROM totals WHERE tournament = ?", (self._tournament,))
        self._store_head(_Head(Counts(), disqualified))
        self.add(totals)

    def add(self, more: Totals, sign: int = 1) -> None:
        """Add the totals of some matches, or with a `sign` of -1 take them out."""
        if (head := self._head()) is None:
            return
        head.counts = head.counts.plus(more.counts, sign)
        try:
            for game, bots in more.games.items():
                for bot, its in bots.items():
                    head.checksums += self._add_to_row(game, bot, its, sign)
        except UNREADABLE:
            self.drop()
        else:
            self._store_head(head)

    def drop(self) -> None:
        self._execute("DELETE FROM totals_heads WHERE tournament = ?", (self._tournament,))

    def _add_to_row(self, game: str, bot: str, more: BotTotals, sign: int) -> int:
        """Change one row, and return by how much its checksum has changed."""
        key, names = (self._tournament, game, bot), (game.encode(), bot.encode())
        row = self._execute(f"SELECT totals {_ONE_BOT}", key).fetchone()
        totals, before = (
            (_bot_totals(row[0]), checksum(*names, row[0])) if row else (BotTotals(), 0)
        )
        totals.add(more, sign)
        if not totals.own.matches:
            self._execute(f"DELETE {_ONE_BOT}", key)
            return -before
        if sign < 0 and more.slowest_seconds >= totals.slowest_seconds:
            left = (each for _, played, each in self._summaries.of(bot) if played == game)
            totals.slowest_seconds = max((each.slowest_seconds for each in left), default=0)
        content = encode(totals)
        self._execute("INSERT OR REPLACE INTO totals VALUES (?, ?, ?, ?)", (*key, content))
        return checksum(*names, content) - before

    def _head(self) -> _Head | None:
        row = self._execute(
            "SELECT checksum, head FROM totals_heads WHERE tournament = ?", (self._tournament,)
        ).fetchone()
        with suppress(*UNREADABLE):
            require_checksum(row[0], row[1])
            return decode(row[1], type=_Head)
        return None

    def _store_head(self, head: _Head) -> None:
        content = encode(head)
        self._execute(
            "INSERT OR REPLACE INTO totals_heads VALUES (?, ?, ?)",
            (self._tournament, checksum(content), content),
        )
