"""The gauntlet beside a round robin, which says which baselines each bot beats."""

import math
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from arena.rating.beats import beats, meetings_in
from arena.rating.totals import Against, Totals
from arena.records.export import Header
from arena.records.match import MatchResult
from arena.records.settings import Fixture
from arena.referee.replay import RecordError
from arena.store.results import Results
from arena.text import quoted
from arena.tournament.formats.base import Checked, RunState, place_of
from arena.tournament.formats.gauntlet import GauntletRounds, SharedDeals
from arena.tournament.pace import Pace
from arena.tournament.schedule import MAX_OPEN_ROUNDS, fixture_among, with_house

_SHARE_OF_THE_TIME = 1 / 5
# In a small field that share is too little for any verdict, and marks depend on it.
_LEAST_MATCHES = 2
_FIRST_MATCH_SHORTER = 10
# Reading the totals of a large field is slow, so it waits until they have grown by this much.
_GROWTH = 1.05


class WithGauntlet(SharedDeals):
    """It keeps its matches from the round robin that it is combined with, and plays them first.

    Whenever those that it has drawn are played, each bot that is undecided gets one more, if that
    fits in the bot's part of the time. A match that has been drawn counts for good.
    """

    def draw(self, earlier: Results | None) -> list[Fixture]:
        tournament = self.tournament
        known = (*earlier.schedule(), *earlier.played_fixtures()) if earlier else ()
        pairs = {
            game: {*GauntletRounds(tournament).pairs(game)} for game in tournament.settings.games
        }
        own = [
            each
            for each in dict.fromkeys(known)
            if each.gauntlet
            and each.bots[:2] in pairs.get(each.game, ())
            and each == fixture_among(tournament, each.game, each.round, each.bots[:2], True)
        ]
        return [*super().draw(earlier), *own]

    def may_have(self, fixture: Fixture, boards: int) -> bool:
        is_short = 0 < boards < self.tournament.settings.boards[fixture.game]
        return (fixture.gauntlet and is_short) or super().may_have(fixture, boards)

    def boards_of(self, fixture: Fixture) -> int:
        """Begin with a short match, which is enough for most, but one that is worth its start."""
        usual = super().boards_of(fixture)
        if not fixture.gauntlet:
            return usual
        starting = self._pace.seconds_of(fixture, boards=0)
        board = self._pace.seconds_of(fixture, boards=1, matches=0)
        first = max(usual / _FIRST_MATCH_SHORTER, starting / board)
        return min(math.ceil(first * (1 << min(fixture.round, 8))), usual)

    def begin(self, run: RunState, schedule: Sequence[Fixture]) -> None:
        self._to_start = [each for each in schedule if each.gauntlet and run.is_wanted(each)]
        self._unplayed = set(self._to_start)
        self._next_look = 0.0
        # With a seed no clock has a say, so that the same matches are played each time.
        tournament = run.results.tournament
        self._pace = run.pace if tournament.settings.seed is None else Pace(tournament)
        super().begin(run, [each for each in schedule if not each.gauntlet])

    @property
    def is_over(self) -> bool:
        return super().is_over and not self._unplayed

    def next_fixture(self) -> Fixture | None:
        return self._to_start.pop() if self._to_start else super().next_fixture()

    def give_back(self, fixture: Fixture) -> None:
        if fixture.gauntlet:
            self._to_start.append(fixture)
        else:
            super().give_back(fixture)

    def note_result(self, fixture: Fixture) -> None:
        if fixture.gauntlet:
            self._unplayed.discard(fixture)
        else:
            super().note_result(fixture)
        is_due = fixture.gauntlet or super().is_over or len(self.run.stored) >= self._next_look
        if is_due and not self._unplayed:
            self._next_look = _GROWTH * len(self.run.stored)
            drawn = self._next_matches(self.run.results.totals())
            self._to_start = [each for each in drawn if each.id not in self.run.stored]
            self._unplayed = set(self._to_start)
            self.run.results.extend_schedule(self._to_start)

    def _next_matches(self, totals: Totals) -> Iterator[Fixture]:
        """Yield a match for each undecided bot that has time left. The others' time is shared."""
        tournament, pace = self.tournament, self._pace
        seconds = pace.seconds_in(totals) * _SHARE_OF_THE_TIME / (1 - _SHARE_OF_THE_TIME)
        wanted, is_timed = {}, self.stops_by_clock(tournament.settings)
        for bot, meetings in meetings_in(tournament, totals).items():
            spent, undecided = 0.0, []
            for baseline, games in meetings.items():
                is_decided = beats([*games.values()]) is not None
                least = {game: _LEAST_MATCHES * tournament.settings.boards[game] for game in games}
                # With very short matches, even winning every board would decide nothing.
                could_decide = (
                    games and not is_decided and beats([Against(won=n) for n in least.values()])
                )
                for game, met in games.items():
                    seated = with_house(tournament, game, (bot, baseline))
                    spent += (own := pace.seconds(game, seated, met.boards, met.matches))
                    if not is_decided or beats([met]) is None:
                        is_due = could_decide and not is_timed and met.boards < least[game]
                        undecided.append((not is_due, is_decided, own, baseline, game, met.matches))
            if undecided:  # The verdict on all games comes first, and the games get equal time.
                may_wait, *_, baseline, game, number = min(undecided)
                fixture = fixture_among(tournament, game, number, (bot, baseline), gauntlet=True)
                needed = spent + pace.seconds_of(fixture, self.boards_to_play(fixture))
                wanted[fixture] = needed if may_wait else -math.inf
            else:
                seconds -= spent
        return (fixture for fixture, needed in wanted.items() if needed <= seconds / len(wanted))

    def has_round(self, fixture: Fixture) -> bool:
        return (
            0 <= fixture.round < MAX_OPEN_ROUNDS if fixture.gauntlet else super().has_round(fixture)
        )

    def check(self, header: Header, results: Callable[[], Sequence[MatchResult]]) -> Checked:
        own = {place_of(match): match for match in header.matches if match.gauntlet}
        for (game, number, bots), match in own.items():
            if number and (game, number - 1, bots) not in own:
                raise RecordError(f"the gauntlet lacks the match before {quoted(match.id)}")
        if len(own) > header.unrated:
            raise RecordError("it lists more matches of the gauntlet than were scheduled")
        rated = [match for match in header.matches if not match.gauntlet]
        header = replace(header, matches=rated, scheduled=header.scheduled - header.unrated)
        return super().check(header, lambda: [r for r in results() if not r.fixture.gauntlet])
