"""An executor and a clock that a test scripts, so that hours of play take no process or time."""

import random
from pathlib import Path

from arena.errors import HostError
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
        self.started, self.dropped = [], []
        self._strengths, self._seconds, self._fails = strengths or {}, seconds, fails
        self._in_hand = {}

    def clock(self):
        return self.now

    @property
    def has_room(self):
        return len(self._in_hand) < self.workers

    @property
    def is_busy(self):
        return bool(self._in_hand)

    def build(self, entries, tournament):
        return None

    def start(self, spec):
        assert self.has_room
        assert spec.fixture.id not in self._in_hand
        self.started.append(spec.fixture)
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
