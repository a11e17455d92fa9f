"""The round robin: in each round, every two bots meet in each of their games."""

from collections.abc import Callable, Sequence
from itertools import combinations

from arena.records.export import Header
from arena.records.match import MatchResult
from arena.records.settings import Settings
from arena.records.standings import Judging
from arena.referee.replay import RecordError
from arena.tournament.formats.base import Checked, Format
from arena.tournament.schedule import Rounds


class RoundRobin(Format):
    @classmethod
    def judging(cls, settings: Settings) -> Judging:
        return Judging(has_even_rounds=True)

    def check(self, header: Header, results: Callable[[], Sequence[MatchResult]]) -> Checked:
        # Groups of more than two depend on earlier runs, so they cannot be drawn again.
        return Checked(whole_rounds(header, self.pairings(self.tournament), header.settings.rounds))


def whole_rounds(header: Header, pairings: Rounds, rounds: int) -> int:
    """Count the first rounds in which every pair has met. A finished export may lack none."""
    met = {(m.game, m.round, pair) for m in header.matches for pair in combinations(m.bots, 2)}
    for number in range(rounds):
        for game in header.settings.games:
            for pair in pairings.pairs(game):
                if (game, number, pair) in met:
                    continue
                if len(header.matches) < header.scheduled:
                    return number
                raise RecordError(f"no match of {game} in round {number} has {' and '.join(pair)}")
    return rounds
