"""The translation from the names in a tournament's records to those that its bots have now.

Names go into match ids, deals and the plan's hash, so a rename changes no record. A tournament
goes on playing under the names that it began with, and they are translated as they are read.
"""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from arena.records.audit import PairsAudit
from arena.records.match import MatchResult
from arena.records.settings import Disqualified, Entry, Fixture, Redone, Renamed, Tournament
from arena.records.standings import Bracket, Ranking, Row, Settlement, Standings, Tie, Unranked

_Value = TypeVar("_Value")
_Owned = TypeVar("_Owned", Row, Unranked, Disqualified)


class Names:
    def __init__(self, renamed: Mapping[str, Renamed] | None = None) -> None:
        self.renamed = renamed or {}

    def back(self) -> "Names":
        """Return the translation in the other direction."""
        return Names(
            {
                now.name: Renamed(name, now.earlier_owner, now.owner)
                for name, now in self.renamed.items()
            }
        )

    def bot(self, name: str) -> str:
        return self.renamed[name].name if name in self.renamed else name

    def bots(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.bot, names))

    def keyed(self, by_bot: Mapping[str, _Value]) -> dict[str, _Value]:
        return {self.bot(name): value for name, value in by_bot.items()}

    def entry(self, entry: Entry) -> Entry:
        now = self.renamed.get(entry.name)
        return replace(entry, name=now.name, owner=now.owner) if now else entry

    def owned(self, record: _Owned) -> _Owned:
        now = self.renamed.get(record.bot)
        return replace(record, bot=now.name, owner=now.owner) if now else record

    def tournament(self, tournament: Tournament) -> Tournament:
        """Return a tournament to show. Its hash is not the plan's, and it must not be played."""
        settings, pins = tournament.settings, tournament.pins
        baselines, seeds = self.bots(settings.baselines), self.bots(settings.seeds)
        return replace(
            tournament,
            settings=replace(settings, baselines=baselines, seeds=seeds),
            entries=tuple(map(self.entry, tournament.entries)),
            pins=replace(pins, left_out=self.bots(pins.left_out), renamed={}),
        )

    def fixture(self, fixture: Fixture) -> Fixture:
        return replace(fixture, bots=self.bots(fixture.bots))

    def result(self, result: MatchResult) -> MatchResult:
        return replace(result, fixture=self.fixture(result.fixture))

    def redone(self, redone: Iterable[Redone]) -> tuple[Redone, ...]:
        return tuple(replace(each, bots=self.bots(each.bots)) for each in redone)

    def pairs_audit(self, audit: PairsAudit) -> PairsAudit:
        return PairsAudit(
            self.keyed(audit.versions),
            tuple(replace(each, bots=self.bots(each.bots)) for each in audit.alike),
            tuple(replace(each, bots=self.bots(each.bots)) for each in audit.thrown),
        )

    def standings(self, standings: Standings) -> Standings:
        if not self.renamed:
            return standings
        return replace(
            standings,
            games={game: self._ranking(each) for game, each in standings.games.items()},
            games_by_score={g: self._ranking(each) for g, each in standings.games_by_score.items()},
            overall=self._ranking(standings.overall),
            redone=self.redone(standings.redone),
            settlement=standings.settlement and self._settlement(standings.settlement),
            move_times={key: self.keyed(each) for key, each in standings.move_times.items()},
            disqualified=tuple(map(self.owned, standings.disqualified)),
            half_widths={game: self.keyed(each) for game, each in standings.half_widths.items()},
            bracket=standings.bracket and self._bracket(standings.bracket),
        )

    def _ranking(self, ranking: Ranking) -> Ranking:
        return replace(
            ranking,
            rows=[replace(self.owned(row), beats=self.bots(row.beats)) for row in ranking.rows],
            unsettled=[replace(pair, bots=self.bots(pair.bots)) for pair in ranking.unsettled],
            unranked=[self.owned(each) for each in ranking.unranked],
            undecided={self.bot(bot): self.bots(its) for bot, its in ranking.undecided.items()},
        )

    def _settlement(self, settlement: Settlement) -> Settlement:
        places = [
            replace(p, bot=self.bot(p.bot), even=[*self.bots(p.even)], open=[*self.bots(p.open)])
            for p in settlement.places
        ]
        return replace(settlement, places=places)

    def _bracket(self, bracket: Bracket) -> Bracket:
        stages = [replace(stage, ties=[*map(self._tie, stage.ties)]) for stage in bracket.stages]
        third_place = bracket.third_place and self._tie(bracket.third_place)
        return Bracket(self.bots(bracket.seeds), stages, third_place)

    def _tie(self, tie: Tie) -> Tie:
        bots = tuple(bot and self.bot(bot) for bot in tie.bots)
        return replace(tie, bots=bots, winner=tie.winner and self.bot(tie.winner))
