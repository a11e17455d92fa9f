"""The knockout: the loser of each tie is out, until one bot is left."""

from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from arena.engine.keyed_random import KeyedRandom
from arena.rating.bracket import bracket_of, by_place, open_ties
from arena.rating.totals import Tally, Totals
from arena.records.export import Header
from arena.records.match import MatchResult
from arena.records.settings import Fixture, Settings, Tournament
from arena.records.standings import Standings
from arena.referee.replay import RecordError
from arena.tournament.formats.base import Checked
from arena.tournament.formats.staged import Staged


class Knockout(Staged):
    """A round has a match of each game for every tie that is open, so a level one plays on."""

    keys = ("seeding", "top")
    needs_every_game = True
    label = "knockout"
    until = "until the final is decided"
    who_plays_later = "Each later round is for the winners, and for any tie that is level."

    def __init__(
        self, tournament: Tournament, secret_hash: str | None = None, with_ids: bool = True
    ) -> None:
        super().__init__(tournament, secret_hash, with_ids)
        self._tally = Tally(tournament)

    @classmethod
    def entered(cls, tournament: Tournament, newcomers: Collection[str]) -> Settings:
        settings, bots = tournament.settings, tournament.bots_in()
        if settings.seeding:
            return replace(settings, seeds=tuple(bot for bot in settings.seeds if bot in bots))
        return replace(settings, seeds=_drawn(bots, tournament.secret_hash))

    @classmethod
    def stops_by_clock(cls, settings: Settings) -> bool:
        return False

    @classmethod
    def judged(cls, standings: Standings, tournament: Tournament, totals: Totals) -> Standings:
        barred = [each.bot for each in standings.disqualified]
        bracket = bracket_of(tournament.settings, totals)
        places = by_place(standings.overall, bracket, barred)
        return replace(standings, bracket=bracket, overall=places)

    def learn(self, result: MatchResult) -> None:
        self._tally.add(result)

    def draw_round(self, number: int) -> list[Fixture]:
        settings = self.tournament.settings
        ties = [*open_ties(bracket_of(settings, self._tally.totals))]
        return [self.fixture(game, number, tie) for game in settings.games for tie in ties]

    def aim(self) -> str:
        return "a knockout"

    def is_seated(self, fixture: Fixture, entered: Collection[str]) -> bool:
        return not fixture.gauntlet  # `check` draws each match again.

    def check(self, header: Header, results: Callable[[], Sequence[MatchResult]]) -> Checked:
        settings, bots = header.settings, self.tournament.bots_in(*header.settings.games)
        if sorted(settings.seeds) != sorted(bots) or len(bots) != len(header.bots):
            raise RecordError("its seeds are not its bots")
        if not settings.seeding and settings.seeds != _drawn(bots, self.secret_hash):
            raise RecordError("its seeds are not those that the secret draws")
        return super().check(header, results)


def _drawn(bots: Sequence[str], secret_hash: str) -> tuple[str, ...]:
    """Draw from the published hash, so that anyone can check the draw."""
    return tuple(KeyedRandom(secret_hash.encode()).shuffled(sorted(bots), "seeds"))
