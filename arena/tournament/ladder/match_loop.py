"""This module plays a ladder's matches until it can rest, or must give way to a command."""

import random
import time
from collections import Counter, defaultdict
from typing import NamedTuple

from arena.errors import ArenaError, CheckError, HostError, InputError, Warn
from arena.execution.runtime import Runtime
from arena.execution.workers import Workers
from arena.records.match import MatchRecord, MatchSpec
from arena.records.settings import Fixture
from arena.sandbox.program import Program
from arena.store.results import Results
from arena.store.uploads import Uploads
from arena.tournament.ladder.field import Field
from arena.tournament.ladder.turns import Precedence, Turn, Usage, account_of, next_turn
from arena.tournament.specs import spec_of
from arena.tournament.standings import renew_standings

_LOOK_SECONDS = 0.25
# A new version waits this long for a worker, and then another's match is dropped for it.
_PATIENCE_SECONDS = dict.fromkeys(Precedence, 10) | {Precedence.FIRST_BOARDS: 40}
_REFRESH_SECONDS = 3
# The workers wait while the standings are computed, so that takes a tenth of the time at most.
_REFRESH_SHARE = 10
_URGENT_REFRESH_SHARE = 3
_MOST_FAILURES = 3
_PASSED_OVER_SECONDS = 600


class _InHand(NamedTuple):
    fixture: Fixture
    bot: str
    account: str
    precedence: Precedence
    started: float


class MatchLoop:
    """Give the loop its ladder with `follow`, at first and whenever its entries change."""

    _results: Results

    def __init__(self, runtime: Runtime, workers: Workers, usage: Usage, warn: Warn) -> None:
        self._runtime, self._workers, self._usage, self._warn = runtime, workers, usage, warn
        self._in_hand: dict[str, _InHand] = {}
        self._programs: dict[str, Program] = {}
        self._chance = random.Random()
        self._failures: Counter[str] = Counter()
        self.unplayable: dict[str, float] = {}
        """Each of these versions is passed over until the time given."""
        self._made_room_for: set[tuple[str, str, str]] = set()
        self._waiting_since: float | None = None
        self._rated_at = self._cost = 0.0
        self._is_rated = self._is_urgent = False

    def follow(self, results: Results, margin: float) -> None:
        self._results, self._margin = results, margin
        self._accounts = {entry.name: account_of(entry) for entry in results.tournament.entries}
        self._versions = {entry.name: entry.version for entry in results.tournament.entries}
        self._survey()
        self._start_matches()  # First, since rating can take seconds.
        self._rate()

    def step(self) -> bool:
        """Play on for a moment, and return False once there is nothing to learn."""
        if due := [each for each, until in self.unplayable.items() if until < time.monotonic()]:
            for version in due:
                del self.unplayable[version]
            self._survey()
        self._start_matches()
        if not self._workers.is_busy:
            if self._is_rated:
                return False
            self._rate()
            return True
        if ended := self._workers.next_to_end(_LOOK_SECONDS):
            self._finish(*ended)
        self._start_matches()
        self._make_room()
        if self._is_urgent:
            pause = self._cost * (_URGENT_REFRESH_SHARE - 1)
        else:
            pause = max(_REFRESH_SECONDS, self._cost * (_REFRESH_SHARE - 1))
        if not self._is_rated and time.monotonic() >= self._rated_at + pause:
            self._rate()
        return True

    def _survey(self) -> None:
        """Count the matches of the bots that can play, and drop those in hand that cannot count."""
        tournament, schedule = self._results.tournament, self._results.schedule()
        barred = {each.bot for each in self._results.disqualified()}
        self._scheduled, self._is_rated = len(schedule), False
        self._fields, (standings, _) = {}, self._results.stored_standings()
        begun: dict[str, set[str]] = defaultdict(set)
        for each in self._results.played_fixtures():
            begun[each.game].update(each.versions)
        stored = self._results.played_ids()
        for game in tournament.settings.games:
            entries = (e for e in tournament.entries if game in e.games and e.name not in barred)
            bots = [entry.name for entry in entries if entry.version not in self.unplayable]
            played = (f for f in schedule if f.game == game and barred.isdisjoint(f.bots))
            self._fields[game] = Field(
                tournament, game, bots, self._margin, played, standings, begun[game], stored
            )
        for fixture, *_ in list(self._in_hand.values()):
            field = self._fields.get(fixture.game)
            if field and field.can_count(fixture):
                field.add(fixture)
            else:
                self._workers.drop(fixture.id)
                self._release(fixture)

    def _next_turn(self) -> Turn | None:
        now = time.monotonic()
        used = {account: self._usage.of(account, now) for account in self._accounts.values()}
        for match in self._in_hand.values():
            # The extra second makes the next free worker look to another owner.
            used[match.account] = used.get(match.account, 0) + now - match.started + 1
        return next_turn(self._fields.values(), self._accounts, used)

    def _has_room(self) -> bool:
        """Return whether a worker is free. The check of an upload takes the place of one."""
        queued = Uploads(self._runtime.database).queued() if self._workers.count > 1 else []
        is_checking = any(upload.state == "checking" for upload in queued)
        since = self._waiting_since
        is_overdue = since and time.monotonic() - since > min(_PATIENCE_SECONDS.values())
        return len(self._in_hand) + (is_checking and not is_overdue) < self._workers.count

    def _start_matches(self) -> None:
        while self._has_room() and (turn := self._next_turn()):
            fixture = turn.field.fixture_for(turn.bot, self._chance)
            if not all(map(self._is_built, fixture.bots, fixture.versions)):
                continue
            config = self._runtime.sandbox_config
            self._workers.start(spec_of(self._results.tournament, self._programs, config, fixture))
            turn.field.add(fixture)
            started = time.monotonic()
            self._in_hand[fixture.id] = _InHand(
                fixture, turn.bot, turn.account, turn.precedence, started
            )
            self._waiting_since = None

    def _is_built(self, bot: str, version: str) -> bool:
        if version not in self._programs:
            tournament = self._results.tournament
            limits, recipe = tournament.settings.limits, tournament.pins.recipes.get(version)
            try:
                self._programs[version] = self._runtime.program(version, limits, recipe)
            except (InputError, CheckError, HostError) as error:
                if bot not in self._accounts:  # No match with spare sides can do without it.
                    raise
                self._pass_over(bot, error)
        return version in self._programs

    def _finish(self, spec: MatchSpec, outcome: MatchRecord | HostError) -> None:
        fixture = spec.fixture
        match = self._release(fixture)
        if isinstance(outcome, HostError):
            self._fields[fixture.game].remove(fixture)
            self._note_failure(match, outcome)
            return
        with self._runtime.database.writing():
            self._results.add(outcome)
            self._results.extend_schedule([fixture], self._scheduled)
        self._scheduled += 1
        self._is_rated = False
        self._is_urgent |= match.precedence == Precedence.FIRST_BOARDS
        for version in fixture.versions:
            self._failures.pop(version, None)

    def _note_failure(self, match: _InHand, error: HostError) -> None:
        """Pass over the bot whose matches the host fails most, so that the others can play."""
        for version in match.fixture.versions:
            self._programs.pop(version, None)  # A damaged build is made again.
        self._failures.update(match.fixture.versions)
        entries = [bot for bot in match.fixture.bots if bot in self._versions]
        bot = max(entries, key=lambda bot: (self._failures[self._versions[bot]], bot == match.bot))
        if self._failures[self._versions[bot]] >= _MOST_FAILURES:
            self._failures.clear()
            self._pass_over(bot, error)

    def _pass_over(self, bot: str, cause: ArenaError) -> None:
        self._warn(cause.about(f"the ladder goes on without {bot}"))
        self.unplayable[self._versions[bot]] = time.monotonic() + _PASSED_OVER_SECONDS
        self._survey()

    def _make_room(self) -> None:
        """Drop a long match for a version with no boards in a game, but only once for that."""
        turn = None if self._has_room() else self._next_turn()
        if turn is None or turn.precedence != Precedence.FIRST_BOARDS:
            self._waiting_since = None
            return
        now = time.monotonic()
        self._waiting_since = self._waiting_since or now
        claim = (turn.bot, self._versions[turn.bot], turn.field.game)
        others = [
            match
            for match in self._in_hand.values()
            if match.account != turn.account
            and now - self._waiting_since > _PATIENCE_SECONDS[match.precedence]
        ]
        if others and not self._workers.has_room and claim not in self._made_room_for:
            self._made_room_for.add(claim)
            fixture = max(others, key=lambda match: (match.precedence, match.started)).fixture
            self._workers.drop(fixture.id)
            self._release(fixture)
            self._fields[fixture.game].remove(fixture)

    def _release(self, fixture: Fixture) -> _InHand:
        match, now = self._in_hand.pop(fixture.id), time.monotonic()
        self._usage.add(match.account, now - match.started, now)
        return match

    def _rate(self) -> None:
        started = time.monotonic()
        standings = renew_standings(self._results, self._runtime.database)
        for field in self._fields.values():
            field.learn(standings, (match.fixture for match in self._in_hand.values()))
        self._rated_at = time.monotonic()
        self._cost = self._rated_at - started
        self._is_rated, self._is_urgent = True, False
