"""An executor and a clock that a test scripts, so that hours of play take no process or time."""

import random
from pathlib import Path

from msgspec.structs import replace

from arena.errors import HostError, OverrunError
from arena.records.match import (
    MatchRecord,
    MatchResult,
    Summary,
    TableRecord,
    TableResult,
    pack_boards,
)
from arena.sandbox.program import Sandbox, SandboxConfig


class ScriptedExecutor:
    """Bots of given `strengths` play a game of two sides. `seconds` times a fixture."""

    sandbox_config = SandboxConfig("", Sandbox.ON)
    log = Path("arena.log")

    def __init__(self, workers=1, strengths=None, seconds=lambda fixture: 1, fails=None):
        self.workers, self.now = workers, 0.0
        self.started, self.dropped, self.specs = [], [], {}
        self._strengths, self._seconds, self._fails = strengths or {}, seconds, fails
        self._in_hand, self._built = {}, set()

    def clock(self):
        return self.now

    @property
    def has_room(self):
        return len(self._in_hand) < self.workers

    @property
    def is_busy(self):
        return bool(self._in_hand)

    def build(self, entries, tournament):
        self._built.update(entry.version for entry in entries)
        return

    def start(self, spec):
        assert self.has_room
        assert self._built.issuperset(spec.fixture.versions)
        assert spec.fixture.id not in self._in_hand
        self.started.append(spec.fixture)
        self.specs[spec.fixture.id] = spec
        self._in_hand[spec.fixture.id] = self.now + self._seconds(spec.fixture), spec

    def next_to_end(self, seconds):
        end, spec = min(self._in_hand.values(), key=lambda each: each[0])
        self.now = max(min(end, self.now + seconds), self.now)
        if end > self.now:
            return None
        del self._in_hand[spec.fixture.id]
        if self._fails and self._fails(spec.fixture):
            return spec, HostError("the disk failed.", hint="Use fewer --workers.")
        return spec, self._record(spec)

    def drop(self, match):
        if match in self._in_hand:
            self.dropped.append(self._in_hand.pop(match)[1].fixture)

    def stop(self):
        for match in list(self._in_hand):
            self.drop(match)

    def _record(self, spec):
        fixture, chance = spec.fixture, random.Random(spec.key)
        one, other = (self._strengths.get(bot, 0) for bot in fixture.bots)
        leads = [1 if chance.gauss(one - other) > 0 else -1 for _ in range(spec.boards)]
        tables = tuple(
            TableResult(
                seating,
                [tuple(-lead if bot else lead for bot in seating) for lead in leads],
                (0,) * len(seating),
            )
            for seating in spec.seatings
        )
        summaries = {bot: Summary(decisions=1, seconds=0.0001) for bot in fixture.bots}
        records = (TableRecord(pack_boards([]), ()),) * len(tables)
        return MatchRecord(MatchResult(fixture, 1, tables, True), records, spec.key, summaries)


class PacedExecutor(ScriptedExecutor):
    """A match of Cöch takes as long as `pace(spec, bot)` says that a move and a start do."""

    _DECISIONS = 8  # Of a seat on a board.

    def __init__(self, pace, **options):
        super().__init__(seconds=lambda fixture: self._cost(self.specs[fixture.id]), **options)
        self._pace = pace

    def _overrun(self, spec):
        for bot in spec.fixture.bots:
            per_move, start = self._pace(spec, bot)
            if max(start, per_move * self._DECISIONS * spec.boards) > spec.most_seconds:
                error = OverrunError("")
                moves = 0 if start > spec.most_seconds else int(spec.most_seconds / per_move) + 1
                error.bot, error.seat = bot, (start, per_move * moves, moves)
                return error
        return None

    def _summary(self, spec, bot):
        per_move, start = self._pace(spec, bot)
        seats = 2 * len(spec.seatings) * spec.fixture.bots.count(bot)
        decisions = seats * spec.boards * self._DECISIONS
        return Summary(decisions, decisions * per_move, start_seconds=seats * start)

    def _cost(self, spec):
        if overrun := self._overrun(spec):
            return 2 * sum(overrun.seat[:2])
        summaries = [self._summary(spec, bot) for bot in {*spec.fixture.bots}]
        return sum(s.seconds + s.start_seconds + 0.00007 * s.decisions for s in summaries) + 0.03

    def _record(self, spec):
        summaries = {bot: self._summary(spec, bot) for bot in spec.fixture.bots}
        return self._overrun(spec) or replace(super()._record(spec), summaries=summaries)
