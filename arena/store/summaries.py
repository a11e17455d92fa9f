"""A stored summary for each bot and match, which makes searches quick."""

from collections.abc import Iterator, Mapping

from msgspec.json import decode, encode

from arena.records.match import Summary
from arena.records.names import Names
from arena.records.settings import Fixture
from arena.store.damage import decoding_match
from arena.store.database import Database

_COUNTING = """
    FROM schedule CROSS JOIN matches USING (tournament, match)
    CROSS JOIN summaries ON summaries.match = matches.id WHERE tournament = :tournament
"""
_SEARCH = f"""
    SELECT schedule.match {_COUNTING}
        AND game = coalesce(:game, game) AND bot = coalesce(:bot, bot)
        AND (:fault IS NULL OR instr(fault_kinds, :fault) OR :fault = 'any' AND fault_kinds != '')
        AND position >= coalesce(
            (SELECT position FROM schedule WHERE tournament = :tournament AND match = :start), 0
        )
    GROUP BY position ORDER BY position
"""


class Summaries:
    def __init__(self, database: Database, tournament: int, names: Names) -> None:
        self._database = database
        self._tournament = tournament
        self._names, self._recorded = names, names.back()

    def add(self, match: str, summaries: Mapping[str, Summary]) -> None:
        self._database.executemany(
            "INSERT INTO summaries SELECT id, ?, ?, ? FROM matches "
            "WHERE tournament = ? AND match = ?",
            (
                (bot, " ".join(summary.faults), encode(summary), self._tournament, match)
                for bot, summary in summaries.items()
            ),
        )

    def of(self, bot: str) -> Iterator[tuple[str, str, Summary]]:
        """Yield each match's id and game with the bot's summary of it, in the schedule's order."""
        rows = self._database.execute(
            f"SELECT schedule.match, game, summary {_COUNTING} AND bot = :bot ORDER BY position",
            {"tournament": self._tournament, "bot": self._recorded.bot(bot)},
        )
        for match, game, summary in rows:
            with self._database.skipping_damage():
                yield match, game, _summary_in(match, summary)

    def of_version(self, bot: str, version: str) -> Iterator[tuple[str, Summary]]:
        """Yield each match of one version with its summary, whether or not it still counts."""
        rows = self._database.execute(
            "SELECT matches.match, fixture, summary FROM matches JOIN summaries "
            "ON summaries.match = matches.id WHERE tournament = ? AND bot = ? "
            "AND instr(fixture, ?) ORDER BY matches.id",
            (self._tournament, bot := self._recorded.bot(bot), version.encode()),
        )
        for match, content, summary in rows:
            with self._database.skipping_damage():
                with decoding_match(match):
                    fixture = decode(content, type=Fixture)
                if (bot, version) in zip(fixture.bots, fixture.versions, strict=False):
                    yield match, _summary_in(match, summary)

    def in_match(self, match: str) -> dict[str, Summary]:
        """Return a match's summaries by bot, or raise `DamageError` if one cannot be read."""
        rows = self._database.execute(
            "SELECT bot, summary FROM matches JOIN summaries ON summaries.match = matches.id "
            "WHERE tournament = ? AND matches.match = ?",
            (self._tournament, match),
        )
        return self._names.keyed({bot: _summary_in(match, each) for bot, each in rows.fetchall()})

    def search(
        self, game: str | None, bot: str | None, fault: str | None, start: str | None
    ) -> Iterator[str]:
        """Yield the ids of the matches that fit, from `start` on. `fault` is a kind, or `any`."""
        bot = bot and self._recorded.bot(bot)
        terms = {"game": game, "bot": bot, "fault": fault, "start": start}
        rows = self._database.execute(_SEARCH, {"tournament": self._tournament, **terms})
        return (match for (match,) in rows)


def _summary_in(match: str, content: bytes) -> Summary:
    with decoding_match(match):
        return decode(content, type=Summary)
