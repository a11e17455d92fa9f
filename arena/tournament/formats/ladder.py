"""The ladder: matches chosen one at a time, while bots come and go.

New versions play first, and then the bots whose places are least sure. Owners share the workers'
time fairly.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import ArenaError, HostError
from arena.execution.executor import Unplayable
from arena.records.export import Header
from arena.records.match import MatchResult
from arena.records.names import Names
from arena.records.settings import HOUSE, ROUND_ROBIN, Entry, Fixture, Settings
from arena.records.standings import Judging, Standings
from arena.store.results import Results
from arena.store.uploads import Uploads
from arena.text import plain_letters
from arena.tournament.formats.base import Checked, Format, RunState
from arena.tournament.formats.ladder_field import Field
from arena.tournament.formats.settle import SHORTER_FOR_SETTLING
from arena.tournament.schedule import MAX_OPEN_ROUNDS

_SHORTER = 10
_STANDINGS_SECONDS = 3
# The workers wait while the standings are computed, so that takes a tenth of the time at most.
_STANDINGS_SHARE = 10
_URGENT_STANDINGS_SHARE = 3
_MOST_FAILURES = 3
_PASSED_OVER_SECONDS = 600
HALF_LIFE_SECONDS = 600
_FORGOTTEN_SECONDS = 10 * HALF_LIFE_SECONDS
# An owner goes first only while it has lately had less than this much of a worker's time.
SECONDS_FOR_FIRST_BOARDS = 300
SECONDS_WHILE_PROVISIONAL = 120


class Precedence(IntEnum):
    FIRST_BOARDS = 0
    UNRANKED = 1
    """Its matches stopped counting when its opponents were replaced."""
    PROVISIONAL = 2
    NONE = 3


class Turn(NamedTuple):
    precedence: Precedence
    account: str
    bot: str
    field: Field


class Usage:
    """The workers' time that each account has had lately. Older time counts for less."""

    def __init__(self) -> None:
        self._seconds: dict[str, tuple[float, float]] = {}
        self._trials: set[tuple[int, str]] = set()

    def of(self, account: str, now: float) -> float:
        seconds, then = self._seconds.get(account, (0, now))
        return float(seconds * 0.5 ** ((now - then) / HALF_LIFE_SECONDS))

    def add(self, account: str, seconds: float, now: float) -> None:
        self._seconds[account] = (self.of(account, now) + seconds, now)

    def add_trials(self, uploads: Uploads, now: float) -> None:
        """Add the time of each trial that has ended since the last call."""
        today = datetime.now(UTC)
        trials = uploads.trials_ended_since(today - timedelta(seconds=_FORGOTTEN_SECONDS))
        for number, owner, seconds, ended_at in trials:
            if (number, ended_at) not in self._trials:
                age = (today - datetime.fromisoformat(ended_at)).total_seconds()
                self.add(_owners_account(owner), seconds * 0.5 ** (age / HALF_LIFE_SECONDS), now)
        self._trials = {(number, ended_at) for number, *_, ended_at in trials}


def _owners_account(owner: str) -> str:
    return f"owner {plain_letters(owner)}"


def account_of(entry: Entry) -> str:
    """Return who pays for a bot's matches: its owner, or the bot itself if it has none."""
    return _owners_account(entry.owner) if entry.owner else f"bot {entry.name}"


def next_turn(
    fields: Iterable[Field], accounts: Mapping[str, str], used: Mapping[str, float]
) -> Turn | None:
    """Return the bot and game to play next, or None if there is nothing to learn.

    `accounts` are by bot, and the seconds `used` are by account.
    """
    best: tuple[tuple[Precedence, float, int], Turn] | None = None
    for field in fields:
        for bot in field.bots:
            if not (need := field.need(bot)):
                continue
            seconds = used[accounts[bot]]
            precedence = Precedence.NONE
            if field.is_unranked(bot) and seconds < SECONDS_FOR_FIRST_BOARDS:
                precedence = Precedence.FIRST_BOARDS if field.is_new(bot) else Precedence.UNRANKED
            elif field.is_provisional(bot) and seconds < SECONDS_WHILE_PROVISIONAL:
                precedence = Precedence.PROVISIONAL
            place = (precedence, (seconds + 1) / need, field.matches[bot])
            if best is None or place < best[0]:
                best = place, Turn(precedence, accounts[bot], bot, field)
    return best[1] if best else None


# A new version waits this long for a worker, and then another's match is dropped for it.
_PATIENCE_SECONDS = dict.fromkeys(Precedence, 10) | {Precedence.FIRST_BOARDS: 40}


class _InHand(NamedTuple):
    fixture: Fixture
    bot: str
    account: str
    precedence: Precedence
    started: float


class Ladder(Format):
    """The schedule is just the matches played: each joins it in the transaction that stores it."""

    is_open_ended = is_live = True
    label = "ladder"
    notice = "This is a ladder, so its figures change as it plays."

    @classmethod
    def settings_for(cls, settings: Settings, unsized: Iterable[str]) -> Settings:
        """Return a file's settings with short matches, so that a new bot soon meets several."""
        shorter = _SHORTER / (SHORTER_FOR_SETTLING if settings.settle else 1)
        boards = {game: max(round(settings.boards[game] / shorter), 1) for game in unsized}
        boards = settings.boards | boards
        return replace(
            settings,
            boards=boards,
            rounds=1,
            settle=0,
            margin=None,
            ladder=True,
            format=ROUND_ROBIN,
            seeding="",
            top=0,
        )

    @classmethod
    def continued(cls, settings: Settings, earlier: Settings) -> Settings:
        return replace(settings, timed=False)

    @classmethod
    def judging(cls, settings: Settings) -> Judging:
        return Judging(has_newcomers=True)

    def draw(self, earlier: Results | None) -> list[Fixture]:
        """Return the played matches among the entries, with those that already count first."""
        if earlier is None:
            return []
        tournament = self.tournament
        entries = (*tournament.entries, *tournament.pins.house_bots())
        versions = {(entry.name, entry.version) for entry in entries}
        spare_sides = {
            game: max(len(tournament.game(game).sides) - len(tournament.bots_in(game)), 0)
            for game in tournament.settings.games
        }
        played = earlier.played_ids() - set(self._before_a_replacement(earlier))
        return [
            fixture
            for fixture in dict.fromkeys((*earlier.schedule(), *earlier.played_fixtures()))
            if fixture.id in played
            and not fixture.gauntlet
            and fixture.bots.count(HOUSE) == spare_sides.get(fixture.game)
            and versions.issuperset(zip(fixture.bots, fixture.versions, strict=True))
        ]

    def begin(self, run: RunState, schedule: Sequence[Fixture]) -> None:
        """Begin, and then wait for `follow`."""
        self.run = run
        self.passed_over: dict[str, float] = {}
        """The versions that cannot play, each with the time at which it is tried again."""
        self._in_hand: dict[str, _InHand] = {}
        self._built: set[str] = set()
        self._chance = random.Random()
        self._failures: Counter[str] = Counter()
        self._made_room_for: set[tuple[str, str, str]] = set()
        self._waiting_since: float | None = None
        self._is_urgent = False

    def follow(self, results: Results, margin: float, usage: Usage) -> None:
        """Take up the stored ladder, at first and whenever its entries change."""
        self.run.results, self.tournament = results, results.tournament
        self._margin, self._usage = margin, usage
        present = Names(self.tournament.pins.renamed).entry
        self._accounts = {e.name: account_of(present(e)) for e in self.tournament.entries}
        self._versions = {entry.name: entry.version for entry in self.tournament.entries}
        self._survey()

    @property
    def is_over(self) -> bool:
        return False  # It only rests, when there is nothing to learn.

    def next_fixture(self) -> Fixture | None:
        while self._has_room() and (turn := self._next_turn()):
            fixture = turn.field.fixture_for(turn.bot, self._chance)
            if all(map(self._is_built, fixture.bots, fixture.versions)):
                turn.field.add(fixture)
                self._in_hand[fixture.id] = _InHand(
                    fixture, turn.bot, turn.account, turn.precedence, self.run.clock()
                )
                self._waiting_since = None
                return fixture
        return None

    def note_result(self, fixture: Fixture) -> None:
        if fixture.id not in self._in_hand:  # One of its bots was passed over just as it ended.
            return
        self.run.results.extend_schedule([fixture])
        self._is_urgent |= self._release(fixture).precedence == Precedence.FIRST_BOARDS
        for version in fixture.versions:
            self._failures.pop(version, None)

    def takes_failure(self, fixture: Fixture, cause: ArenaError) -> bool:
        """Pass over the bot whose matches the host fails most, so that the others can play."""
        match = self._release(fixture)
        self._fields[fixture.game].remove(fixture)
        self._built.difference_update(fixture.versions)  # A damaged build is made again.
        self._failures.update(fixture.versions)
        entries = [bot for bot in fixture.bots if bot in self._versions]
        bot = max(entries, key=lambda bot: (self._failures[self._versions[bot]], bot == match.bot))
        if self._failures[self._versions[bot]] >= _MOST_FAILURES:
            self._failures.clear()
            self._pass_over(bot, cause)
        return True

    def meanwhile(self) -> None:
        now = self.run.clock()
        if any(until < now for until in self.passed_over.values()):
            self.passed_over = {each: at for each, at in self.passed_over.items() if at >= now}
            self._survey()
        self._make_room()

    def seconds_between_standings(self, cost: float) -> float:
        if self._is_urgent:
            return cost * (_URGENT_STANDINGS_SHARE - 1)
        return max(_STANDINGS_SECONDS, cost * (_STANDINGS_SHARE - 1))

    def note_standings(self, standings: Standings) -> None:
        for field in self._fields.values():
            field.learn(standings, (match.fixture for match in self._in_hand.values()))
        self.needs_standings = self._is_urgent = False

    def most_rounds(self) -> int:
        return MAX_OPEN_ROUNDS

    def check(self, header: Header, results: Callable[[], Sequence[MatchResult]]) -> Checked:
        note = (
            "It is a ladder, which has no fixed schedule, so there is no way to check for missing "
            "matches."
        )
        return Checked(header.settings.rounds, [note])

    def _before_a_replacement(self, earlier: Results) -> Iterator[str]:
        """Yield the matches that a bot played before another version of it did.

        They never count again, or an owner could send copies and then go back to the luckiest.
        """
        present = {entry.name: entry.version for entry in self.tournament.entries}
        replaced: set[str] = set()
        for fixture in earlier.latest_first():
            seated = zip(fixture.bots, fixture.versions, strict=True)
            replaced.update(bot for bot, version in seated if present.get(bot, version) != version)
            if not replaced.isdisjoint(fixture.bots):
                yield fixture.id

    def _survey(self) -> None:
        """Count the matches of the bots that can play, and drop those in hand that cannot count."""
        tournament, schedule = self.tournament, self.run.results.schedule()
        barred = {each.bot for each in self.run.results.disqualified()}
        self.needs_standings = True
        self._fields, (standings, _) = {}, self.run.results.stored_standings()
        begun: dict[str, set[str]] = defaultdict(set)
        for each in self.run.results.played_fixtures():
            begun[each.game].update(each.versions)
        stored = self.run.results.played_ids()
        for game in tournament.settings.games:
            entries = (e for e in tournament.entries if game in e.games and e.name not in barred)
            bots = [entry.name for entry in entries if entry.version not in self.passed_over]
            played = (f for f in schedule if f.game == game and barred.isdisjoint(f.bots))
            self._fields[game] = Field(
                tournament, game, bots, self._margin, played, standings, begun[game], stored
            )
        for fixture, *_ in list(self._in_hand.values()):
            field = self._fields.get(fixture.game)
            if field and field.can_count(fixture):
                field.add(fixture)
            else:
                self.run.executor.drop(fixture.id)
                self._release(fixture)

    def _next_turn(self) -> Turn | None:
        now = self.run.clock()
        self._usage.add_trials(Uploads(self.run.database, are_trials=True), now)
        used = {account: self._usage.of(account, now) for account in self._accounts.values()}
        for match in self._in_hand.values():
            # The extra second makes the next free worker look to another owner.
            used[match.account] = used.get(match.account, 0) + now - match.started + 1
        return next_turn(self._fields.values(), self._accounts, used)

    def _has_room(self) -> bool:
        """Return whether a worker is free. Each trial takes the place of one, as do the checks."""
        trials = Uploads(self.run.database, are_trials=True).queued()
        workers = max(self.run.executor.workers - sum(t.state == "checking" for t in trials), 1)
        queued = Uploads(self.run.database).queued() if workers > 1 else []
        is_checking = any(upload.state == "checking" for upload in queued)
        since = self._waiting_since
        is_overdue = since is not None and self.run.clock() - since > min(
            _PATIENCE_SECONDS.values()
        )
        return len(self._in_hand) + (is_checking and not is_overdue) < workers

    def _is_built(self, bot: str, version: str) -> bool:
        if version in self._built:
            return True
        try:
            refusal = self.run.executor.build([Entry(bot, "", version, ())], self.tournament)
        except HostError as error:
            refusal = Unplayable(bot, error)
        if refusal is None:
            self._built.add(version)
        elif bot in self._accounts:
            self._pass_over(*refusal)
        else:  # No match with spare sides can do without the house.
            raise refusal.cause
        return refusal is None

    def _pass_over(self, bot: str, cause: ArenaError) -> None:
        name = self.run.results.present_name(bot)
        self.run.warn(cause.about(f"the ladder continues without {name}"))
        self.passed_over[self._versions[bot]] = self.run.clock() + _PASSED_OVER_SECONDS
        self._survey()

    def _make_room(self) -> None:
        """Drop a long match for a version with no boards in a game, but only once for that."""
        turn = None if self._has_room() else self._next_turn()
        if turn is None or turn.precedence != Precedence.FIRST_BOARDS:
            self._waiting_since = None
            return
        now = self.run.clock()
        if self._waiting_since is None:
            self._waiting_since = now
        claim = (turn.bot, self._versions[turn.bot], turn.field.game)
        others = [
            match
            for match in self._in_hand.values()
            if match.account != turn.account
            and now - self._waiting_since > _PATIENCE_SECONDS[match.precedence]
        ]
        if others and not self.run.executor.has_room and claim not in self._made_room_for:
            self._made_room_for.add(claim)
            fixture = max(others, key=lambda match: (match.precedence, match.started)).fixture
            self.run.executor.drop(fixture.id)
            self._release(fixture)
            self._fields[fixture.game].remove(fixture)

    def _release(self, fixture: Fixture) -> _InHand:
        match, now = self._in_hand.pop(fixture.id), self.run.clock()
        self._usage.add(match.account, now - match.started, now)
        return match
