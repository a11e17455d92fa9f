"""A bot's check: it plays each of its games from every seat, against stand-ins."""

import math
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from arena.bots.manifest import how_to_name
from arena.checks.diagnosis import Failure, explain
from arena.engine.board import Board
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.engine.scale import scale_of
from arena.errors import FaultError
from arena.protocol import wire
from arena.rating.gains import standard_errors
from arena.records.match import SeatReport
from arena.records.settings import Conditions, Limits
from arena.referee.bank import Bank
from arena.referee.control_run import control_run
from arena.referee.lone_run import LoneSeat, Stop, stop_after
from arena.referee.seat import Seat
from arena.sandbox.log import CappedLog
from arena.sandbox.process import Process
from arena.sandbox.program import Program, SandboxConfig
from arena.text import counted

_BOARDS_PER_SEAT = 2
_MOST_BOARDS_PER_SEAT = 10
# A slow bot plays less: this long in each game once it has met every phase, and else the second.
# Only what it is charged in play counts, so that a slow start or a busy host shortens no check.
_ENOUGH_SECONDS = 10
_MOST_SECONDS = 120

_CLOSE = 0.8

# The most deals and seconds of each control run, and the standard errors at which a bot fails it.
_CONTROLS = ((100, 1, 1.0), (1000, 5, 3.0))


class Passed(NamedTuple):
    game: str
    decisions: int
    slowest_seconds: float
    unreached: tuple[str, ...]
    """The phases that the bot's own bidding kept it out of."""
    repeats: bool
    """Whether a fresh process made the same choices from the same lines."""
    mean_seconds: float
    later_mean_seconds: float
    """The mean without each process's first decision, which a real table has only once."""
    slowest_start_seconds: float
    outruns_the_bank: bool
    """Whether it takes more than the average, even when it is allowed no more."""
    obstacle_to_audit: str = ""
    """What it does once a record has overruled one of its choices, if that rules out an audit."""


class _RecordedSeat(Seat):
    def __init__(
        self,
        number: int,
        program: Program,
        limits: Limits,
        sandbox_config: SandboxConfig,
        bank: Bank | None = None,
    ) -> None:
        super().__init__(number, program, limits, sandbox_config, bank=bank)
        self.sent: list[bytes] = []
        self.reply = b""
        self.chosen: list[str] = []
        self.left_at = 0.0
        self.report: SeatReport | None = None
        self.charges: list[float] = []
        """The seconds charged for the start, and then for each decision."""
        self.is_short_of_time = False
        """Whether the bank allowed the last decision less than `move_seconds`."""

    def choose(self, board: Board) -> str:
        self.chosen.append(super().choose(board))
        return self.chosen[-1]

    def leave(self) -> SeatReport:
        self.left_at = time.time()
        self.report = super().leave()
        return self.report

    def chooses_the_same_again(self, trial: "_Trial") -> bool:
        """Send a fresh process the same lines, until the trial has had enough."""
        limits = self._limits
        with closing(
            Process(self._program, self._sandbox_config, limits.memory_mb, CappedLog())
        ) as process:
            try:
                process.exchange(self.sent[0], limits.start_seconds)
                for number, chosen in enumerate(self.chosen, start=1):
                    if trial.has_had_enough():
                        break
                    reply = process.exchange(self.sent[number], limits.move_seconds)
                    wire.read_action(reply, number, legal=[chosen])
                    trial.count(number, process.last_reply_seconds)
            except FaultError:
                return False
        return True

    def obstacle_to_audit(self, game: Game) -> str:
        """Try briefly what an audit does to a bot that varies, and say how it failed, if it did."""
        assert self.report is not None
        same = (self.number, self._program, self._limits, self._sandbox_config, self.report)
        for deals, seconds, errors in _CONTROLS:
            keyed = KeyedRandom(b"check").derive(game.name, "control", deals)
            new_stop = partial(_stop_after_play, seconds, deals)
            run = control_run(game, keyed, repeat(None), lambda: LoneSeat(*same), new_stop)
            if faults := [each.fault for each in run.faults if each.was_overruled]:
                return f"has a fault ({faults[0]})"
            if standard_errors(run.gains(game)) < errors:
                return ""
        return "plays clearly worse"

    def _ask(self, process: Process, request: bytes, seconds: float) -> bytes:
        self.is_short_of_time = bool(self.sent) and seconds < self._limits.move_seconds
        self.sent.append(request)
        try:
            self.reply = process.exchange(request, seconds)
        except FaultError:
            self.reply = process.unfinished_line()
            raise
        self.charges.append(process.last_reply_seconds)
        return self.reply


def _stop_after_play(seconds: float, deals: int) -> Stop:
    """Return a stop whose time runs from when it is first asked, so after the bot's start."""
    started = cache(partial(stop_after, seconds, most_deals=deals))
    return lambda deal: started()(deal)


class _Trial:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.unreached = set(game.phases)
        self._seconds = 0.0
        self._chance = random.Random(0)

    def count(self, decision: int, seconds: float) -> None:
        if decision > 1:  # A process's first may still load or compile.
            self._seconds += seconds

    def has_had_enough(self) -> bool:
        return self._seconds > _ENOUGH_SECONDS

    def is_over(self) -> bool:
        return self._seconds > _MOST_SECONDS if self.unreached else self.has_had_enough()

    def play_table(self, seat: _RecordedSeat) -> None:
        keyed = KeyedRandom(b"check").derive(self.game.name, seat.number)
        for number in range(_MOST_BOARDS_PER_SEAT):
            if self.is_over() or (number >= _BOARDS_PER_SEAT and not self.unreached):
                return
            # Passive stand-ins leave it the contracts, and wild ones show it the rare bids.
            self._play_board(keyed.board(self.game, number), seat, wild=number % 2 == 0)

    def _play_board(self, board: Board, seat: _RecordedSeat, wild: bool) -> None:
        seat.join(board)
        while board.next_decision():
            deal = board.deal
            if deal.asked_seat == seat.number:
                if seat.decisions and self.is_over():
                    return
                action = seat.choose(board)
                self.count(seat.decisions, seat.charges[-1])
                self.unreached.discard(deal.phase)
            elif wild and (deal.phase == "play" or self._chance.random() < 0.5):
                action = self._chance.choice(deal.legal)
            else:
                action = deal.legal[0]
            board.apply(action)


def check_bot(
    program: Program,
    games: Sequence[Game],
    limits: Limits,
    sandbox_config: SandboxConfig,
    transcript: Path,
) -> list[Passed]:
    """Return a result per game, or at a fault save the lines to `transcript` and raise."""
    played = [_play_game(game, program, limits, sandbox_config, transcript) for game in games]
    passed: list[Passed] = []
    for game, (result, seats) in reversed(list(zip(games, played, strict=True))):
        if game is games[0]:
            # A bot that seeds itself from the time of day would repeat within the same second.
            time.sleep(max(0.0, math.ceil(seats[0].left_at) - time.time()))
        again = _Trial(game)
        asked = (seat for seat in seats if seat.chosen and not again.has_had_enough())
        repeats = all(seat.chooses_the_same_again(again) for seat in asked)
        obstacle = "" if repeats else seats[0].obstacle_to_audit(game)
        passed.insert(0, result._replace(repeats=repeats, obstacle_to_audit=obstacle))
    return passed


def _play_game(
    game: Game, program: Program, limits: Limits, sandbox_config: SandboxConfig, transcript: Path
) -> tuple[Passed, list[_RecordedSeat]]:
    trial = _Trial(game)
    seats = [_RecordedSeat(number, program, limits, sandbox_config) for number in game.seats]
    for seat in seats:
        with closing(seat):
            try:
                trial.play_table(seat)
            except FaultError as fault:
                seat.close_after_fault()
                transcript.write_bytes(b"".join(seat.sent))
                pace = _mean(seat.charges[1:]) if seat.is_short_of_time else None
                failure = Failure(game.name, fault, seat.sent, seat.reply, seat.log.text(), pace)
                raise explain(failure, program, transcript) from None
            seat.leave()
    decisions = sum(seat.decisions for seat in seats)
    slowest = max(seat.slowest_seconds for seat in seats)
    unreached = tuple(sorted(trial.unreached))
    mean, later_mean = (
        _mean([charge for seat in seats for charge in seat.charges[first:]]) for first in (1, 2)
    )
    start = max(seat.charges[0] for seat in seats if seat.charges)
    is_slow = later_mean > (limits.average_seconds or math.inf)
    outruns = is_slow and not _copes_with_an_empty_bank(game, program, limits, sandbox_config)
    times = (mean, later_mean, start, outruns)
    return Passed(game.name, decisions, slowest, unreached, False, *times), seats


def _copes_with_an_empty_bank(
    game: Game, program: Program, limits: Limits, sandbox_config: SandboxConfig
) -> bool:
    bank = Bank(limits, is_empty=True)
    with closing(_RecordedSeat(0, program, limits, sandbox_config, bank)) as seat:
        try:
            _Trial(game).play_table(seat)
        except FaultError:
            seat.close_after_fault()
            return False
    return True


def _mean(charges: Sequence[float]) -> float:
    return sum(charges) / max(1, len(charges))


def summary_of(checks: Sequence[Passed]) -> str:
    """Return what the check of a bot that passed has found."""
    decisions = counted(sum(each.decisions for each in checks), "decision")
    slowest = max(each.slowest_seconds for each in checks)
    games = ", ".join(each.game for each in checks)
    verdict = "is repeatable" if all(each.repeats for each in checks) else "is not repeatable"
    return f"checked in {games} ({decisions}, the slowest in {slowest:.3f} s), and {verdict}"


def gaps_in(checks: Sequence[Passed], name: str, conditions: Conditions) -> Iterator[str]:
    """Yield the warnings for a bot that passed."""
    limits = conditions.limits
    if conditions.games and not any(each.game in conditions.games for each in checks):
        yield (
            f"{name} plays none of the tournament's games, so it would be left out. "
            + how_to_name(conditions.games)
        )
    for each in checks:
        for phase in each.unreached:
            yield (
                f"{name} was not checked in the {phase} of {each.game}, because its bids never "
                "took it there."
            )
    if varied := [each.game for each in checks if not each.repeats]:
        yield (
            f"{name} does not repeat in {', '.join(varied)}: it chose differently when it was "
            "sent the same lines again. Take all randomness from each board's `seed`, and end a "
            "search after a fixed number of steps, not after a fixed time. Some contests require "
            "this."
        )
    if upset := [each for each in checks if each.obstacle_to_audit]:
        yield (
            f"{name} cannot be audited in {', '.join(each.game for each in upset)}. An audit "
            "asks for each move again, and then plays the recorded move even if the bot chose "
            f"another. When that happened, it {upset[0].obstacle_to_audit}. Read your own moves "
            "from `events` or `hand` instead of remembering your replies, or make the bot repeat."
        )
    if max(each.slowest_seconds for each in checks) > _CLOSE * limits.move_seconds:
        yield f"{name} came close to the limit of {limits.move_seconds:g} s per move."
    if limits.average_seconds:
        yield from _gaps_under_a_bank(checks, name, conditions, limits.average_seconds)
    elif max(each.slowest_start_seconds for each in checks) > _CLOSE * limits.start_seconds:
        yield (
            f"{name} came close to the limit of {limits.start_seconds:g} s to start, which "
            "includes its imports."
        )


def pace_of(checks: Sequence[Passed], limits: Limits) -> str:
    """Return how near a bot came to the limit on its start, and to the average of any bank."""
    seconds = max(each.slowest_start_seconds for each in checks)
    start = f"Slowest start: {seconds:.2f} s, of {limits.start_seconds:g} s."
    if not limits.average_seconds:
        return start
    means = ", ".join(f"{each.mean_seconds:.4f} s in {each.game}" for each in checks)
    return f"Mean time per move: {means}, of the {limits.average_seconds:g} s allowed. {start}"


def _gaps_under_a_bank(
    checks: Sequence[Passed], name: str, conditions: Conditions, average: float
) -> Iterator[str]:
    limits = conditions.limits
    for each in checks:
        mean = each.later_mean_seconds
        if each.outruns_the_bank:
            lasts = counted(math.ceil(limits.move_seconds / (mean - average)), "move")
            game = conditions.game(each.game)
            usual = game.default_boards * scale_of(game).decisions // len(game.seats)
            yield (
                f"{name} is too slow for {each.game}, and passed only because the check is short: "
                f"it takes {mean:.4f} s for each move after the first, and `average_seconds` is "
                f"{average:g}. It would time out and forfeit after about {lasts} at a table, "
                f"where {counted(game.default_boards, 'board')} take about {usual:,}."
            )
        elif _CLOSE * average < mean <= average:
            yield f"{name} came close to the average of {average:g} s per move in {each.game}."
    start = max(each.slowest_start_seconds for each in checks)
    if start > limits.start_seconds / 2:
        yield (
            f"{name} took {start:.2f} s to start, and has only {limits.start_seconds:g} s for all "
            "its starts at a table. After one fault it could not start again, and would forfeit "
            "the remaining boards there."
        )
