"""The schedule of `settle`, in which each round follows from the results of those before."""

from collections.abc import Callable, Iterator

from arena.engine.keyed_random import KeyedRandom
from arena.rating.totals import Tally
from arena.records.match import MatchResult
from arena.records.settings import Fixture, Tournament
from arena.store.results import Results
from arena.tournament.schedule import MAX_MATCHES, Rounds

ResultOf = Callable[[Fixture], MatchResult | None]


class Steps:
    """The schedule ends with the first round that has a match still to play."""

    def __init__(
        self, tournament: Tournament, secret_hash: str | None = None, with_ids: bool = True
    ) -> None:
        self._tournament = tournament
        self._tally = Tally(tournament)
        # From the published hash, so that anyone can draw the same groups.
        draw = KeyedRandom((secret_hash or tournament.secret_hash).encode())
        self._rounds = Rounds(tournament, draw=draw, with_ids=with_ids)
        self.schedule = self._rounds.fixtures(0)
        self.contenders = frozenset(entry.name for entry in tournament.entries)
        """The present round has only the matches with one of these bots."""
        self.round = 0
        self._taken = self._round_start = 0

    @classmethod
    def stored(cls, tournament: Tournament, results: Results) -> "Steps":
        """Return the steps as far as the stored results take them."""
        steps = cls(tournament)
        if tournament.settings.settles_by_old_rule and (drawn := results.schedule()):
            # Its rounds stand, and if they have all been played, it is over.
            steps.schedule, steps.round, steps.contenders = drawn, drawn[-1].round, frozenset()
            steps._take(results.readable_match)
            steps._round_start = steps._taken
        else:
            steps.advance(results.readable_match)
        return steps

    @property
    def is_over(self) -> bool:
        return self._taken == len(self.schedule)

    def advance(self, result_of: ResultOf) -> None:
        """Take in the results, in order, as far as there are any, and add rounds as they end."""
        while not self.is_over:
            self._take(result_of)
            if not self.is_over:
                return
            self._add_round()

    def expected(self) -> Iterator[list[Fixture]]:
        """Yield this round, then the later ones as they are if nobody drops out."""
        contenders, first = self.contenders, self.round + 1
        yield self.schedule[self._round_start :]
        for number in range(first, self._tournament.settings.rounds if contenders else 0):
            yield self._rounds.fixtures(number, contenders)

    def _take(self, result_of: ResultOf) -> None:
        while not self.is_over and (result := result_of(self.schedule[self._taken])):
            self._tally.add(result)
            self._taken += 1

    def _add_round(self) -> None:
        from arena.rating.settling import contenders_after  # Most commands do without numpy.

        self.contenders = contenders_after(self._tournament, self._tally.totals)
        if self.contenders and self.round + 1 < self._tournament.settings.rounds:
            fixtures = self._rounds.fixtures(self.round + 1, self.contenders)
            if len(self.schedule) + len(fixtures) <= MAX_MATCHES:
                self._round_start = len(self.schedule)
                self.schedule += fixtures
                self.round += 1
