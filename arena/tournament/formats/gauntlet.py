"""The gauntlet: each bot plays only the baselines, and all bots play the same deals."""

from collections.abc import Collection, Iterable
from itertools import product

from msgspec.structs import replace

from arena.errors import InputError
from arena.rating.beats import with_beats
from arena.rating.totals import Totals
from arena.records.settings import Fixture, Settings, Tournament
from arena.records.standings import Standings
from arena.tournament.formats.base import Format
from arena.tournament.schedule import Group, Rounds, with_house


class GauntletRounds(Rounds):
    is_gauntlet = True

    def pairs(self, game: str) -> list[Group]:
        bots, baselines = self._tournament.bots_in(game), self._tournament.settings.baselines
        others = (bot for bot in bots if bot not in baselines)
        return [*product(others, (bot for bot in bots if bot in baselines))]

    def _matches_in(self, game: str) -> int:
        return len(self.pairs(game))

    def _groups(self, game: str, number: int) -> Iterable[Group]:
        return (with_house(self._tournament, game, pair) for pair in self.pairs(game))


class SharedDeals(Format):
    """What the gauntlet has in common with the one that is played beside a round robin."""

    has_gauntlet = True

    @classmethod
    def entered(cls, tournament: Tournament, newcomers: Collection[str]) -> Settings:
        """Give a newcomer deals of its own, since a replay or a log may have shown the others."""
        settings = tournament.settings
        if settings.seed is not None:  # It takes no uploads.
            return settings
        return replace(settings, late=tuple(sorted({*settings.late, *newcomers})))

    @classmethod
    def judged(cls, standings: Standings, tournament: Tournament, totals: Totals) -> Standings:
        return with_beats(standings, tournament, totals)

    def is_seated(self, fixture: Fixture, entered: Collection[str]) -> bool:
        if not fixture.gauntlet:
            return not self.pairings.is_gauntlet and super().is_seated(fixture, entered)
        baselines = self.tournament.settings.baselines
        return [bot in baselines for bot in fixture.bots if bot in entered] == [False, True]


class Gauntlet(SharedDeals):
    """It gives its pairings to a round robin, which says for how many rounds they are played."""

    pairings = GauntletRounds
    label = "gauntlet"

    @classmethod
    def entered(cls, tournament: Tournament, newcomers: Collection[str]) -> Settings:
        for game in tournament.settings.games:
            if not GauntletRounds(tournament).pairs(game):
                raise InputError(
                    f"a gauntlet needs a baseline and another bot that both play {game}. "
                    'For example: baselines = ["random", "heuristic"]'
                )
        return super().entered(tournament, newcomers)
