"""A stored tournament in which a team was renamed, read under the new names."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from arena.rating.totals import BotTotals, Totals
from arena.records.match import MatchResult
from arena.records.names import Names
from arena.records.settings import Disqualified, Fixture, Redone, Renamed
from arena.records.standings import Standings
from arena.store.results import Results


def as_present(results: Results) -> Results:
    """Return the results under the names that the bots and their owners have now."""
    return _under(results.recorded.tournament.pins.renamed, results.recorded)


def as_ranked(results: Results) -> Results:
    """Return the results under the names of their table, which closing fixes."""
    at_closing = results.recorded.tournament.pins.renamed_at_closing
    return as_present(results) if at_closing is None else _under(at_closing, results.recorded)


def _under(renamed: Mapping[str, Renamed], recorded: Results) -> Results:
    return _RenamedResults(recorded, Names(renamed)) if renamed else recorded


class _RenamedResults(Results):
    """A view for reading and auditing. Matches and standings are stored through `recorded`."""

    def __init__(self, recorded: Results, names: Names) -> None:
        tournament = names.tournament(recorded.tournament)
        super().__init__(recorded._database, recorded._id, tournament, names)
        self._recorded = recorded

    @property
    def recorded(self) -> Results:
        return self._recorded

    def disqualified(self) -> tuple[Disqualified, ...]:
        return tuple(map(self.names.owned, self._recorded.disqualified()))

    def redone(self) -> tuple[Redone, ...]:
        return self.names.redone(self._recorded.redone())

    def counting(self, game: str | None = None) -> Iterator[MatchResult]:
        return map(self.names.result, self._recorded.counting(game))

    def played_by(self, version: str, game: str) -> Iterator[MatchResult]:
        return map(self.names.result, self._recorded.played_by(version, game))

    def match(self, match: str) -> MatchResult | None:
        result = self._recorded.match(match)
        return result and self.names.result(result)

    def totals(self) -> Totals:
        counts, games = self._recorded.totals()
        return Totals(counts, {game: _Rows(bots, self.names) for game, bots in games.items()})

    def repair_totals(self) -> None:
        self._recorded.repair_totals()

    def stored_standings(self) -> tuple[Standings | None, bool]:
        standings, are_current = self._recorded.stored_standings()
        return standings and self.names.standings(standings), are_current

    def _fixtures(self, table: str, order: str) -> Iterator[Fixture]:
        return map(self.names.fixture, super()._fixtures(table, order))


class _Rows(Mapping[str, BotTotals]):
    """A game's totals, translated one bot at a time, as they are decoded."""

    def __init__(self, recorded: Mapping[str, BotTotals], names: Names) -> None:
        self._recorded, self._names = recorded, names
        self._keys = {names.bot(bot): bot for bot in recorded}

    def __getitem__(self, bot: str) -> BotTotals:
        totals = self._recorded[self._keys[bot]]
        return replace(totals, against=self._names.keyed(totals.against))

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
