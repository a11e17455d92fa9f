"""The loop that plays matches, for every format, a comparison and the timing of new bots."""

from collections import Counter, deque
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path

from arena.errors import ArenaError, HostError
from arena.execution.executor import Executor
from arena.records.match import MatchRecord, MatchSpec
from arena.records.settings import Fixture

MAX_TRIES = 3
_LOOK_SECONDS = 0.25


class MatchSource:
    """Where the loop gets its matches. This one gives out a list, and keeps nothing."""

    def __init__(self, specs: Iterable[MatchSpec] = ()) -> None:
        self._specs = iter(specs)

    def seconds_left(self) -> float:
        """Return how long play may go on. At zero, the matches in hand are dropped."""
        return float("inf")

    def next_match(self) -> MatchSpec | None:
        """Return a match to start now. Play ends when there is none, and none is in hand."""
        return next(self._specs, None)

    def take(self, record: MatchRecord) -> None:
        """Take a finished match."""

    def takes_failure(self, fixture: Fixture, cause: ArenaError) -> bool:
        """Deal with a match that the host failed, or return False to have it played again."""
        return False

    def meanwhile(self) -> None:
        """Do whatever can wait until the workers are busy."""


def play(source: MatchSource, executor: Executor) -> Generator[MatchRecord | None, None, None]:
    """Yield each match once its source has taken it, and None several times a second between.

    Closing the generator drops the matches in hand.
    """
    to_retry: deque[MatchSpec] = deque()
    tries: Counter[str] = Counter()

    def start_matches() -> None:
        while executor.has_room and source.seconds_left() > 0:
            if not (spec := to_retry.popleft() if to_retry else source.next_match()):
                return
            executor.start(spec)

    def note_failure(spec: MatchSpec, cause: ArenaError) -> None:
        if not source.takes_failure(spec.fixture, cause):
            tries[spec.fixture.id] += 1
            if tries[spec.fixture.id] == MAX_TRIES:
                raise given_up(spec.fixture, cause, executor.log)
            to_retry.append(spec)

    try:
        while source.seconds_left() > 0:
            start_matches()
            source.meanwhile()
            start_matches()  # That may have made room, or called for more.
            if not executor.is_busy:
                return
            ended = executor.next_to_end(min(source.seconds_left(), _LOOK_SECONDS))
            if ended and isinstance(record := ended[1], MatchRecord):
                start_matches()  # So that no worker waits while it is stored.
                source.take(record)
                yield record
            else:
                if ended and isinstance(cause := ended[1], ArenaError):
                    note_failure(ended[0], cause)
                yield None
    finally:
        executor.stop()


def records_of(source: MatchSource, executor: Executor) -> Generator[MatchRecord, None, None]:
    """Yield only the finished matches of `play`."""
    with closing(play(source, executor)) as moments:
        yield from filter(None, moments)


def given_up(fixture: Fixture, cause: ArenaError, log: Path) -> HostError:
    return HostError(
        f"the {fixture.game} match of {', '.join(fixture.bots)} failed {MAX_TRIES} times, through "
        f"no fault of theirs: {cause}\nFinished matches are stored. Run the same command again to "
        f"continue. The log is {log}.",
        cause.hint,
    )
