"""A round robin against the clock, which adds rounds until its time budget is spent."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from msgspec.structs import replace

from arena.records.export import Header
from arena.records.match import MatchResult
from arena.records.settings import HOUSE, Fixture, Settings
from arena.records.standings import Judging
from arena.store.tournaments import Tournaments
from arena.text import counted
from arena.tournament.formats.base import Checked, RunState
from arena.tournament.formats.round_robin import RoundRobin

# The clock leaves two bots a match or two apart. Groups also repeat some pairs.
_MATCHES_APART = 3
_SHARE_APART = 0.2


class Timed(RoundRobin):
    """A further round joins the schedule, and the stored `rounds`, when one of its matches ends."""

    is_open_ended = True

    @classmethod
    def continued(cls, settings: Settings, earlier: Settings) -> Settings:
        if earlier.settle:  # Its `rounds` was only a limit.
            return settings
        return replace(settings, rounds=max(settings.rounds, earlier.rounds))

    @classmethod
    def as_hashed(cls, settings: Settings) -> Settings:
        return replace(settings, rounds=0)

    @classmethod
    def judging(cls, settings: Settings) -> Judging:
        return Judging(has_even_rounds=True, ends_mid_round=True)

    def plays_beyond(self, missing: Sequence[Fixture], has_budget: bool) -> bool:
        return has_budget

    def begin(self, run: RunState, schedule: Sequence[Fixture]) -> None:
        tournament = run.results.tournament
        self._rounds = self.pairings(tournament, run.results.played_fixtures())
        self._begun = tournament.settings.rounds
        self._limit = self._rounds.most_under_a_budget() if run.shares else self._begun
        super().begin(run, schedule)

    @property
    def is_over(self) -> bool:
        return super().is_over and self._begun >= self._limit

    def expected(self) -> Iterator[Sequence[Fixture]]:
        later = range(self._begun, self._limit)
        yield from super().expected()
        yield from map(self._rounds.fixtures, later)

    def is_wanted(self, fixture: Fixture) -> bool:
        if not (shares := self.run.shares) or fixture.id in self.run.again:
            return super().is_wanted(fixture)
        return super().is_wanted(fixture) and shares.admits(
            fixture, self.boards_to_play(fixture), self.run.executor.workers
        )

    def note_result(self, fixture: Fixture) -> None:
        run = self.run
        while fixture.round >= self._begun:
            fixtures = self._rounds.fixtures(self._begun)
            run.results.extend_schedule(fixtures)
            self.schedule += fixtures
            self.waiting.update(each for each in fixtures if each.id not in run.stored)
            self._begun += 1
            Tournaments(run.database).set_rounds(run.results, self._begun)
        super().note_result(fixture)

    def check(self, header: Header, results: Callable[[], Sequence[MatchResult]]) -> Checked:
        whole = super().check(header, results).whole_rounds
        doubt = "Unless a bot entered late or is slow, matches may have been left out."
        return Checked(whole, warnings=[f"{gap} {doubt}" for gap in self._odd_gaps(header, whole)])

    def _odd_gaps(self, header: Header, whole_rounds: int) -> Iterator[str]:
        """Yield a sentence for each gap that a stop by the clock would not have left."""
        if later := sum(match.round > whole_rounds for match in header.matches):
            yield (
                f"round {whole_rounds} lacks a match, and later rounds have "
                f"{counted(later, 'match')}. A time limit leaves such a gap only among the last "
                "few matches of a run."
            )
        for game in map(self.tournament.game, header.settings.games):
            meetings = {
                (match.round, pair)
                for match in header.matches
                if match.game == game.name
                for pair in combinations(match.bots, 2)
                if HOUSE not in pair
            }
            met = Counter(bot for _, pair in meetings for bot in pair)
            due = Counter(
                bot for pair in self.pairings(self.tournament).pairs(game.name) for bot in pair
            )
            # A gauntlet's baselines meet more bots than the others do.
            fewest = min(due.values())
            alike = [bot for bot in due if due[bot] == fewest]
            least, most = (end(alike, key=lambda bot: (met[bot], bot)) for end in (min, max))
            usual = max(_MATCHES_APART * (len(game.sides) - 1), _SHARE_APART * met[most])
            if met[most] - met[least] > usual:
                yield (
                    f"in {game.name}, {least} has {counted(met[least], 'meeting')} with other "
                    f"bots, and {most} has {met[most]:,}. A time limit alone would not make them "
                    "so unequal."
                )
