"""The order of play, which keeps the table fair wherever a run stops."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush, heapreplace, merge
from itertools import chain, count, groupby, islice

from arena.records.settings import HOUSE, Fixture

_GROUPS_CONSIDERED = 64

_MOST_MATCHES_AHEAD = 20_000


def fair_order(fixtures: Iterable[Fixture]) -> Iterator[Fixture]:
    """Yield each round's matches so that all bots and all games advance together.

    The fixtures come by round, and in each by game.
    """
    for _, of_round in groupby(fixtures, key=lambda fixture: fixture.round):
        by_game = groupby(of_round, key=lambda fixture: fixture.game)
        games = [_with_progress(list(matches)) for _, matches in by_game]
        yield from (fixture for _, fixture in merge(*games, key=lambda place: place[0]))


def _with_progress(matches: Sequence[Fixture]) -> Iterator[tuple[float, Fixture]]:
    """Yield one game's matches in order, each with the share of them that comes before it."""
    chance = random.Random(matches[0].id)  # Ids come from the secret.
    order = (_pairs if len(matches[0].bots) == 2 else _groups)(matches, chance)
    for number, match in enumerate(order):
        yield number / len(matches), match


def _pairs(matches: Sequence[Fixture], chance: random.Random) -> Iterator[Fixture]:
    """Split a round robin into passes in which each bot plays once, by the circle method."""
    bots = sorted({bot for match in matches for bot in match.bots})
    chance.shuffle(bots)
    number = {bot: place for place, bot in enumerate(bots)}
    # With an even number of bots, the last one meets whoever would have sat out.
    circle = len(bots) - 1 + len(bots) % 2
    passes: list[list[Fixture]] = [[] for _ in range(circle)]
    for match in chance.sample(matches, len(matches)):
        low, high = sorted(map(number.__getitem__, match.bots))
        passes[(low + (low if high == circle else high)) % circle].append(match)
    chance.shuffle(passes)
    return chain.from_iterable(passes)


def _groups(matches: Sequence[Fixture], chance: random.Random) -> Iterator[Fixture]:
    """Give the next match to the bot that has had the fewest, with others that have had few."""
    waiting: dict[str, dict[Fixture, None]] = defaultdict(dict)
    for match in chance.sample(matches, len(matches)):
        for bot in match.bots:
            waiting[bot][match] = None
    had = dict.fromkeys(waiting, 0)
    neediest: list[tuple[int, float, str]] = []
    for bot in sorted(waiting.keys() - {HOUSE}):
        heappush(neediest, (0, chance.random(), bot))
    while neediest:
        count, draw, bot = neediest[0]
        if not waiting[bot]:
            heappop(neediest)
        elif count < had[bot]:
            heapreplace(neediest, (had[bot], draw, bot))
        else:
            choices = islice(waiting[bot], _GROUPS_CONSIDERED)
            match = min(choices, key=lambda m: sum(had[b] ** 2 for b in m.bots))
            yield match
            for member in dict.fromkeys(match.bots):
                had[member] += 1
                del waiting[member][match]


class Dispatcher:
    """The matches waiting to start, the long ones early so that they end in about their order.

    Otherwise a slow bot's matches would be the ones in hand whenever a run stops.
    """

    def __init__(self, seconds_of: Callable[[Fixture], float], workers: Callable[[], int]) -> None:
        self._seconds_of = seconds_of
        self._workers = workers
        self._numbers = count()
        self._longest = 0.0
        self._in_hand: set[str] = set()
        self.fill((), lambda fixture: True)

    def fill(self, order: Iterable[Fixture], is_wanted: Callable[[Fixture], bool]) -> None:
        """Replace the waiting matches. Those that are in hand are not given out again."""
        self._order = (each for each in order if each.id not in self._in_hand and is_wanted(each))
        self._by_start: list[tuple[float, int, Fixture]] = []
        self._last_end = 0.0

    def note_end(self, fixture: Fixture) -> None:
        self._in_hand.discard(fixture.id)
        self._longest = max(self._longest, self._seconds_of(fixture))

    def __iter__(self) -> Iterator[Fixture]:
        return self

    def __next__(self) -> Fixture:
        waiting = self._by_start
        while len(waiting) < _MOST_MATCHES_AHEAD and (
            not waiting or self._last_end - self._longest < waiting[0][0]
        ):
            if (fixture := next(self._order, None)) is None:
                break
            seconds = self._seconds_of(fixture)
            self._longest = max(self._longest, seconds)
            self._last_end += seconds / self._workers()
            heappush(waiting, (self._last_end - seconds, next(self._numbers), fixture))
        if not waiting:
            raise StopIteration
        fixture = heappop(waiting)[-1]
        self._in_hand.add(fixture.id)
        return fixture
