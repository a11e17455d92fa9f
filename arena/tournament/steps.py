"""This module draws up the schedule of `settle`, each round from the results of those before."""

from collections.abc import Callable, Iterator

from arena.engine.keyed_random import KeyedRandom
from arena.records.match import MatchResult
from arena.records.settings import Fixture, Tournament
from arena.tournament.schedule import MAX_MATCHES, Rounds


class Steps:
    """The schedule ends with the first round that has a match still to play."""

    def __init__(
        self, tournament: Tournament, secret_hash: str | None = None, with_ids: bool = True
    ) -> None:
        from arena.rating.settling import Settling  # Most commands do without numpy.

        self._tournament = tournament
        self._settling = Settling(tournament)
        # From the published hash, so that anyone can draw the same groups.
        draw = KeyedRandom((secret_hash or tournament.secret_hash).encode())
        self._rounds = Rounds(tournament, draw=draw, with_ids=with_ids)
        self.schedule = self._rounds.fixtures(0)
        self.round = 0
        self._taken = self._round_start = 0

    @property
    def contenders(self) -> frozenset[str]:
        return frozenset(self._settling.contenders)

    @property
    def is_over(self) -> bool:
        return self._taken == len(self.schedule)

    def advance(self, result_of: Callable[[Fixture], MatchResult | None]) -> None:
        """Take in the results, in order, as far as there are any, and add rounds as they end."""
        from arena.rating.observations import outcome_of

        while not self.is_over and (result := result_of(self.schedule[self._taken])):
            game = self._tournament.game(result.fixture.game)
            self._settling.add(game.name, outcome_of(result, game))
            self._taken += 1
            if self.is_over:
                self._settling.look()
                self._add_round()

    def expected(self) -> Iterator[list[Fixture]]:
        """Yield this round, then the later ones as they are if nobody drops out."""
        contenders, first = self.contenders, self.round + 1
        yield self.schedule[self._round_start :]
        for number in range(first, self._tournament.settings.rounds):
            yield self._rounds.fixtures(number, contenders)

    def _add_round(self) -> None:
        if self.contenders and self.round + 1 < self._tournament.settings.rounds:
            fixtures = self._rounds.fixtures(self.round + 1, self.contenders)
            if len(self.schedule) + len(fixtures) <= MAX_MATCHES:
                self._round_start = len(self.schedule)
                self.schedule += fixtures
                self.round += 1
