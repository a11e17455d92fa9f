"""The base of the formats in which each round follows from the results of those before."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

from arena.records.export import Header
from arena.records.match import MatchResult
from arena.records.settings import Fixture
from arena.referee.replay import RecordError
from arena.store.results import Results
from arena.text import quoted
from arena.tournament.formats.base import Checked, Format, lacking, place_of
from arena.tournament.schedule import MAX_MATCHES, MAX_OPEN_ROUNDS

ResultOf = Callable[[Fixture], MatchResult | None]


class Staged(Format, ABC):
    """A schedule that ends with the first round that has a match still to play.

    A subclass may use no clock and no chance but `secret_hash`, since a resumed run and `verify`
    both draw every round again from the results.
    """

    is_open_ended = has_stages = True
    round = 0
    _learned = _round_start = 0

    @abstractmethod
    def draw_round(self, number: int) -> list[Fixture]:
        """Return a round's matches once all before it have been learned, or none to end."""

    @abstractmethod
    def learn(self, result: MatchResult) -> None:
        """Take in a result. Each comes once, in the order of the schedule."""

    def draw(self, earlier: Results | None) -> list[Fixture]:
        self.advance(earlier.readable_match if earlier else lambda fixture: None)
        return list(self.schedule)

    def advance(self, result_of: ResultOf) -> None:
        """Learn the results as far as there are any, and add rounds as they end."""
        self.schedule = self.schedule or self.draw_round(0)
        while not self._is_all_learned:
            self.learn_in_order(result_of)
            if not self._is_all_learned:
                return
            fixtures = self.draw_round(self.round + 1)
            if fixtures and len(self.schedule) + len(fixtures) <= MAX_MATCHES:
                self._round_start = len(self.schedule)
                self.schedule += fixtures
                self.round += 1

    def learn_in_order(self, result_of: ResultOf) -> None:
        while not self._is_all_learned and (result := result_of(self.schedule[self._learned])):
            self.learn(result)
            self._learned += 1

    def plays_beyond(self, missing: Sequence[Fixture], has_budget: bool) -> bool:
        return bool(missing)

    @property
    def is_over(self) -> bool:
        return self._is_all_learned

    @property
    def _is_all_learned(self) -> bool:
        """Unlike `is_over`, this ignores a format that this one is combined with."""
        return self._learned == len(self.schedule)

    def expected(self) -> Iterator[Sequence[Fixture]]:
        yield self.schedule[self._round_start :]

    def note_result(self, fixture: Fixture) -> None:
        super().note_result(fixture)
        scheduled = len(self.schedule)
        self.advance(self.run.results.readable_match)
        if drawn := self.schedule[scheduled:]:
            self.run.results.extend_schedule(drawn)
            self.begin_round()

    def begin_round(self) -> None:
        self.expect_others()

    def progress(self) -> str:
        return f"round {self.round + 1:,}"

    def hint_for_more_play(self) -> str:
        return "use --restart"

    def most_rounds(self) -> int:
        return MAX_OPEN_ROUNDS

    def check(self, header: Header, results: Callable[[], Sequence[MatchResult]]) -> Checked:
        listed = {place_of(result.fixture): result for result in results()}
        self.advance(lambda fixture: listed.get(place_of(fixture)))
        due = dict.fromkeys(map(place_of, self.schedule))
        extra = [result.fixture for place, result in listed.items() if place not in due]
        if extra and extra[0].round <= self.round:
            match = quoted(extra[0].id)
            raise RecordError(f"the results before it do not call for the match {match}")
        if extra or header.scheduled != len(due):
            if missing := [place for place in due if place not in listed]:
                raise lacking(missing[0])
            raise RecordError(f"it goes on after round {self.round}, which settled it")
        note = "Each round has the matches that the results before it call for."
        return Checked(self.round + self._is_all_learned, [note])
