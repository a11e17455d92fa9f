"""`settle`: rounds for the bots that could still hold the first places, until those are clear."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.rating.totals import Tally
from arena.records.export import Header
from arena.records.match import MatchResult
from arena.records.settings import Fixture, Settings, Tournament
from arena.records.standings import Judging
from arena.referee.replay import RecordError
from arena.store.results import Results
from arena.text import counted
from arena.tournament.formats.base import Checked
from arena.tournament.formats.round_robin import whole_rounds
from arena.tournament.formats.staged import Staged

SETTLE_RULE = 2
"""Raise it with any change to the ratings that could alter a round."""
SHORTER_FOR_SETTLING = 5
"""A bot can drop out only after a whole round, so matches are this many times shorter."""


class Settle(Staged):
    """So that no worker waits for a round to end, later rounds begin with the present contenders.

    Such a match counts only if the schedule comes to hold it.
    """

    until = "until the places are settled"
    who_plays_later = "Later rounds are only for the bots that could still hold the places."

    def __init__(
        self, tournament: Tournament, secret_hash: str | None = None, with_ids: bool = True
    ) -> None:
        super().__init__(tournament, secret_hash, with_ids)
        self._tally = Tally(tournament)
        # From the published hash, so that anyone can draw the same groups.
        draw = KeyedRandom(self.secret_hash.encode())
        self._rounds = self.pairings(tournament, draw=draw, with_ids=with_ids)
        self.contenders = frozenset(entry.name for entry in tournament.entries)
        """The bots of which each match in the present round has at least one."""
        self._lined_up_for = self.contenders

    @classmethod
    def under_current_rules(cls, settings: Settings) -> Settings:
        return replace(settings, settle_rule=SETTLE_RULE)

    @classmethod
    def judging(cls, settings: Settings) -> Judging:
        return Judging(places_to_settle=settings.settle)

    def draw(self, earlier: Results | None) -> list[Fixture]:
        settings, candidates = self.tournament.settings, len(self.tournament.candidates())
        if settings.settle > candidates:
            example = f" For example: settle = {min(candidates, 3)}" if candidates else ""
            raise InputError(
                f"settle: that is {counted(settings.settle, 'place')} for "
                f"{counted(candidates, 'bot')}. Baselines, and bots that play only some of the "
                f"games, take none.{example}"
            )
        if earlier and settings.settle_rule < SETTLE_RULE and (drawn := earlier.schedule()):
            # An earlier rule's rounds stand, and if they have all been played, it is over.
            self.schedule, self.round, self.contenders = drawn, drawn[-1].round, frozenset()
            self.learn_in_order(earlier.readable_match)
            self._round_start = self._learned
            return list(drawn)
        return super().draw(earlier)

    def learn(self, result: MatchResult) -> None:
        self._tally.add(result)

    def draw_round(self, number: int) -> list[Fixture]:
        if number == 0:
            return self._rounds.fixtures(0)
        from arena.rating.settling import contenders_after  # Most commands do without numpy.

        places = self.tournament.settings.settle
        self.contenders = contenders_after(self.tournament, places, self._tally.totals)
        is_allowed = self.contenders and number < self.most_rounds()
        return self._rounds.fixtures(number, self.contenders) if is_allowed else []

    def expected(self) -> Iterator[Sequence[Fixture]]:
        contenders, first = self.contenders, self.round + 1
        yield from super().expected()
        for number in range(first, self.most_rounds() if contenders else 0):
            yield self._rounds.fixtures(number, contenders)

    def expect_others(self) -> None:
        self._lined_up_for = self.contenders
        super().expect_others()

    def begin_round(self) -> None:
        if self.contenders != self._lined_up_for:
            self.expect_others()

    def aim(self) -> str:
        return f"to settle {counted(self.tournament.settings.settle, 'place')}"

    def progress(self) -> str:
        return f"{super().progress()}, {len(self.contenders)} in contention"

    def hint_for_more_play(self) -> str:
        if not self.contenders:
            return "raise `settle` or lower `margin`"
        is_at_limit = self.round + 1 >= self.most_rounds()
        return "raise `rounds`" if is_at_limit else "use --restart, with more `boards`"

    def most_rounds(self) -> int:
        return self.tournament.settings.rounds

    def check(self, header: Header, results: Callable[[], Sequence[MatchResult]]) -> Checked:
        settings = header.settings
        if settings.settle > len(self.tournament.candidates()):
            raise RecordError("it settles more places than bots")
        if settings.settle_rule >= SETTLE_RULE:
            return super().check(header, results)
        warning = (
            "an earlier release chose its rounds, by a rule for `settle` that this one does not "
            "have. To check that none of them lacks a match, verify it with that release."
        )
        whole = settings.rounds if whole_rounds(header, self._rounds, 1) else 0
        return Checked(whole, warnings=[warning])
