"""This module starts long matches early, so that matches end in about the order that is fair."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count

from arena.records.settings import Fixture

_MOST_MATCHES_AHEAD = 20_000


class Dispatcher:
    """A dispatcher gives out the next match to start. Once empty, it can be filled again.

    Started in their order, a slow bot's matches would be the ones in hand whenever a run stops.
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
