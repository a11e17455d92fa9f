"""This module gathers what one game's matches show about each of its bots."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from arena.rating.estimates import Estimates, Groups, estimate, too_few_boards
from arena.rating.observations import Observations, Outcome
from arena.rating.pairs import PairTally
from arena.records.games import GameInfo
from arena.records.match import MatchResult


class Evidence:
    def __init__(self, game: GameInfo, bots: Sequence[str], results: Iterable[MatchResult]) -> None:
        self.bots = bots
        self.faults: Counter[str] = Counter()
        self.unconfined = 0
        self.observations = observations = Observations(self._noting(results), game)
        self._game = game
        self._scores = observations.by_group(lambda match: match.scores)
        self.largest_score = _largest_score(game, self._scores)
        self.too_few = too_few_boards(bots, self._scores)
        self.boards: Counter[str] = Counter()
        for names, scores in self._scores.items():
            self.boards.update(dict.fromkeys(names, len(scores)))

    def outscoring(self) -> Estimates:
        return estimate(self.bots, self.observations.by_group(Outcome.shares), unit=1)

    def scoring(self, is_uneven: bool) -> Estimates:
        """Return the mean scores. If play `is_uneven` by design, each opponent weighs the same."""
        unit = self.largest_score if math.isfinite(self.largest_score) else None
        if is_uneven and len(self._game.sides) == 2:
            tally = PairTally(self.bots, sides=2)
            for names, scores in self._scores.items():
                tally.add(names, scores[:, :, None] * (1 - np.eye(2)), chosen=names)
            if tally.have_all_met():
                squares = np.concatenate([*self._scores.values()]) ** 2
                return tally.estimates(unit or math.sqrt(squares.mean()))
        played_out = self.observations.by_group(lambda match: match.played_out)
        return estimate(self.bots, self._scores, unit, played_out)

    def tallies(self) -> dict[str, list[int]]:
        """Return how many observations each bot won, drew and lost."""
        tallies = {bot: np.zeros(3, dtype=int) for bot in self.bots}
        for names, observed in self.observations.by_group(lambda match: match.observed).items():
            second, best = np.sort(observed, axis=1)[:, -2:].T
            for bot, own in zip(names, observed.T, strict=True):
                won, lost = (own > second).sum(), (own < best).sum()
                tallies[bot] += (won, len(own) - won - lost, lost)
        return {bot: counts.tolist() for bot, counts in tallies.items()}

    def _noting(self, results: Iterable[MatchResult]) -> Iterator[MatchResult]:
        for result in results:
            self.unconfined += not result.confined
            for table in result.tables:
                for bot, count in zip(table.seating, table.faults, strict=True):
                    self.faults[result.fixture.bots[bot]] += count
            yield result


def _largest_score(game: GameInfo, groups: Groups) -> float:
    """Return how far from zero a mean can be. Between two sides, the forfeit sets that."""
    most = float(-game.forfeit_score)
    is_bounded = all((abs(scores) <= most).all() for scores in groups.values())
    return most if len(game.sides) == 2 and most > 0 and is_bounded else math.inf
