"""One game of a ladder: who has met whom, and who needs more boards."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import count
from statistics import median

from arena.rating.totals import is_provisional
from arena.records.settings import HOUSE, Fixture, Tournament
from arena.records.standings import Standings
from arena.tournament.schedule import fixture_of, versions_of

MOST_NEED = 5.0
# A share that is all luck is known to within 1 / sqrt(boards). This many times that is the end.
_MOST_BOARDS_FACTOR = 2
_QUICK_SECONDS_PER_MOVE = 0.002
_SLOW = 5


class Field:
    """A game's bots. A match counts from its start, so that no two workers fill the same gap."""

    def __init__(
        self,
        tournament: Tournament,
        game: str,
        bots: Collection[str],
        margin: float,
        played: Iterable[Fixture],
        standings: Standings | None = None,
        begun: Collection[str] = (),
        stored: Collection[str] = (),
    ) -> None:
        """`bots` are the entries that can play now. Earlier `standings` give their paces.

        The versions in `begun` have played this game, if only against some that are now replaced.
        No match is played again whose id is `stored`, whether or not it still counts.
        """
        self.game, self.bots = game, sorted(bots)
        self._tournament, self._margin = tournament, margin
        self._stored = stored
        self._sides = len(tournament.game(game).sides)
        self._size = min(self._sides, len(tournament.bots_in(game)))
        self._owned = {entry.name for entry in tournament.entries if entry.owner}
        self._begun = {entry.name for entry in tournament.entries if entry.version in begun}
        self.matches: Counter[str] = Counter()
        self._met: dict[str, Counter[str]] = defaultdict(Counter)
        self._rounds: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self._rated_boards: dict[str, int] = {}
        self._half_widths: dict[str, float] = {}
        self._in_doubt: set[str] = set()
        self._unlinked: set[str] = set()
        self._paces: dict[str, float] = {}
        for fixture in played:
            self.add(fixture)
        if standings:
            self._learn_paces(standings)

    def add(self, fixture: Fixture) -> None:
        self._rounds[fixture.bots].add(fixture.round)
        rated = [bot for bot in fixture.bots if bot != HOUSE]
        self.matches.update(rated)
        for bot in rated:
            self._met[bot].update(rated)
        self._unlinked.difference_update(fixture.bots)

    def remove(self, fixture: Fixture) -> None:
        """Take back a match that did not end. Its bots have met, so that each tries others."""
        self._rounds[fixture.bots].discard(fixture.round)
        self.matches.subtract(fixture.bots)

    def can_count(self, fixture: Fixture) -> bool:
        """Return whether a match that began before the entries changed is still among them."""
        rated = [bot for bot in fixture.bots if bot != HOUSE]
        is_whole = len(rated) == self._size and set(rated) <= set(self.bots)
        return is_whole and fixture.versions == versions_of(
            self._tournament, self.game, fixture.bots
        )

    def learn(self, standings: Standings, in_hand: Iterable[Fixture]) -> None:
        """Take in standings of the present versions, which lack the matches `in_hand`."""
        table = standings.games[self.game]
        self._rated_boards = {row.bot: row.boards for row in table.rows}
        self._half_widths = standings.half_widths[self.game]
        pairs = (*table.unsettled, *standings.overall.unsettled)
        self._in_doubt = {bot for pair in pairs for bot in pair.bots}
        playing = {bot for fixture in in_hand if fixture.game == self.game for bot in fixture.bots}
        self._unlinked = {each.bot for each in table.unranked} - playing
        self._learn_paces(standings)

    def is_unranked(self, bot: str) -> bool:
        return not self.matches[bot] or bot in self._unlinked

    def is_new(self, bot: str) -> bool:
        return not self.matches[bot] and bot not in self._begun

    def is_provisional(self, bot: str) -> bool:
        return is_provisional(self._boards(bot), self.matches[bot])

    def need(self, bot: str) -> float:
        """Return how many times too wide the bot's interval is, or 0 if it needs no more play."""
        if len(self.bots) < max(self._size, 2):
            return 0
        if self.is_unranked(bot) or self.is_provisional(bot):
            return MOST_NEED
        boards = self._boards(bot)
        has_had_most = boards >= _MOST_BOARDS_FACTOR / self._margin**2
        if has_had_most or bot not in self._in_doubt or bot not in self._rated_boards:
            return 0
        width = self._half_widths[bot] * math.sqrt(self._rated_boards[bot] / boards)
        return min(width / self._margin, MOST_NEED) if width > self._margin else 0

    def fixture_for(self, bot: str, chance: random.Random) -> Fixture:
        """Return a match against those that the bot has met least, as in a round robin.

        Slow bots are met less often, and so are new ones, whose boards may soon stop counting.
        An entrant's bot that has yet to end a match comes last, since it may take hours.
        An unranked bot meets the organiser's first, so that no upload can cost it its place.
        """
        usual = median([*self._paces.values()] or [0])
        quick = max(2 * usual, 2 * self._paces.get(bot, 0), _QUICK_SECONDS_PER_MOVE)
        group = [bot]

        def cost(other: str) -> tuple[bool, bool, bool, float, float, float]:
            meetings = sum(self._met[member][other] for member in group)
            slowness = max(self._paces.get(other, 0) / quick, 1)
            weight = (meetings + 1 + 2 * self.is_provisional(other)) * slowness
            is_untried = other in self._owned and other not in self._paces
            is_lasting = self.is_unranked(bot) and other not in self._owned and slowness < _SLOW
            is_unranked = self.is_unranked(other)
            return (
                is_untried,
                not is_lasting,
                is_unranked,
                weight,
                -self.need(other),
                chance.random(),
            )

        while len(group) < self._size:
            group.append(min((other for other in self.bots if other not in group), key=cost))
        bots = (*sorted(group), *[HOUSE] * (self._sides - self._size))
        versions = versions_of(self._tournament, self.game, bots)
        rounds = (n for n in count() if n not in self._rounds[bots])
        fixtures = (fixture_of(self._tournament, self.game, n, bots, versions) for n in rounds)
        return next(fixture for fixture in fixtures if fixture.id not in self._stored)

    def _learn_paces(self, standings: Standings) -> None:
        times = standings.move_times.get(self.game, {})
        self._paces = {bot: time.mean_seconds for bot, time in times.items() if self.matches[bot]}

    def _boards(self, bot: str) -> int:
        return self.matches[bot] * self._tournament.settings.boards[self.game]
