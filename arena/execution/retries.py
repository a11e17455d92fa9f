"""This module decides when a match that the host failed is played again, and when to give up."""

from collections import Counter, deque
from collections.abc import Iterable
from pathlib import Path

from arena.errors import HostError
from arena.records.match import MatchSpec

MAX_TRIES = 3


class MatchQueue:
    """A queue hands out the matches to play, with those that failed ahead of the rest."""

    def __init__(self, specs: Iterable[MatchSpec], log: Path) -> None:
        self._unplayed = iter(specs)
        self._failed: deque[MatchSpec] = deque()
        self._tries: Counter[object] = Counter()
        self._log = log

    def take(self) -> MatchSpec | None:
        """Return the next match to play, or None if none is waiting."""
        return self._failed.popleft() if self._failed else next(self._unplayed, None)

    def retry(self, spec: MatchSpec, cause: HostError, tries: int = 1) -> None:
        """Queue a match again after `tries` more failures, or raise if that makes `MAX_TRIES`."""
        fixture = spec.fixture
        self._tries[fixture.id, spec.seatings] += tries
        if self._tries[fixture.id, spec.seatings] >= MAX_TRIES:
            raise HostError(
                f"the {fixture.game} match of {', '.join(fixture.bots)} failed {MAX_TRIES} "
                f"times, through no fault of theirs: {cause}\nFinished matches are stored, and "
                f"the same command goes on from them. The log is {self._log}.",
                hint=cause.hint,
            )
        self._failed.append(spec)
