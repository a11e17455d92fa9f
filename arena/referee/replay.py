"""Recorded boards played again, through the same referee."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec import UNSET

from arena.engine.board import Board
from arena.engine.cards import Layout
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import FaultError, UnavailableGameError
from arena.protocol.requests import Message, RequestBuilder
from arena.records.match import BoardRecord, Fault, Place, SeatReport
from arena.records.settings import Limits
from arena.referee.bank import Bank, recorded_bank
from arena.referee.board import MAX_FAULTS, play_board
from arena.text import quoted


class RecordError(Exception):
    """A record that cannot have come from the referee."""


class RecordedPlayer:
    """A player that does what the record says that the seat did."""

    def __init__(self, seat: int, record: BoardRecord, has_started: bool = False) -> None:
        """Raise a fault from before the first move on joining, unless the seat `has_started`."""
        self._record = record
        self._fault = next((fault for fault in record.faults if fault.seat == seat), None)
        self._has_started = has_started

    def join(self, board: Board) -> None:
        if not self._has_started:
            self._raise_any_fault(board)

    def choose(self, board: Board) -> str:
        self._raise_any_fault(board)
        deal, move = len(board.finished), len(board.moves)
        moves = self._record.deals[deal].moves if deal < len(self._record.deals) else []
        if move >= len(moves):
            raise RecordError(f"deal {deal} stops at move {move}, before its end")
        action = moves[move][1]
        if action not in board.deal.legal:
            raise RecordError(f"deal {deal}, move {move}: {quoted(action)} is not legal there")
        return action

    def charge(self, fault: Fault) -> None:
        pass

    def _raise_any_fault(self, board: Board) -> None:
        fault = self._fault
        if fault and (fault.deal, fault.move) == (len(board.finished), len(board.moves)):
            raise FaultError(fault.kind, fault.detail)


class Sent(NamedTuple):
    message: Message
    place: Place | None = None
    """The decision that it asks for, if any."""


class _Listener(RecordedPlayer):
    """A recorded player that also keeps the requests that the seat was sent."""

    def __init__(
        self,
        record: BoardRecord,
        number: int,
        builder: RequestBuilder,
        bank: Bank | None,
        has_started: bool,
    ) -> None:
        super().__init__(builder.seat, record, has_started)
        self.requests: list[Sent] = []
        self._number = number
        self._builder = builder
        self._bank = bank

    def join(self, board: Board) -> None:
        super().join(board)
        self._builder.follow(board)

    def choose(self, board: Board) -> str:
        told = None
        if self._bank:
            told, _ = self._bank.open_decision(self._number, self._builder.requests + 1)
        place = Place(self._number, len(board.finished), len(board.moves))
        self.requests.append(Sent(self._builder.act(told), place))
        return super().choose(board)


def replayed(game: Game, record: BoardRecord) -> tuple[Board, BoardRecord]:
    """Return the finished board, and the record that the referee makes of it now."""

    def layout_of(deal: int) -> Layout:
        if deal >= len(record.deals):
            raise RecordError(f"the board stops after {deal} deals, before its end")
        return record.deals[deal].layout

    layout_of(0)
    board = Board(game, record.deals[0].dealer, layout_of, seeds=[0] * len(game.seats))
    return board, play_board(board, [RecordedPlayer(seat, record) for seat in game.seats])


def replayed_as_recorded(game: Game, record: BoardRecord) -> Board:
    """Return the finished board, or raise if the game's code no longer gives what is stored."""
    with suppress(RecordError):
        board, now = replayed(game, record)
        if (now.deals, now.scores) == (record.deals, record.scores):
            return board
    raise changed_without_notice(game)


def changed_without_notice(game: Game) -> UnavailableGameError:
    return UnavailableGameError(
        f"the installed {game.name} referees a stored board differently, though its rules are "
        f"still called {game.rules}. It needs the code that it was played with."
    )


def requests_sent(
    game: Game,
    keyed: KeyedRandom,
    limits: Limits,
    seat: int,
    records: Callable[[], Iterable[BoardRecord]],
    is_last: bool,
    report: SeatReport,
) -> Iterator[Sent]:
    """Yield all that one process was sent, from its hello to the end of the last of these boards.

    `records` gives the table's boards from the first, and `is_last` says that it had no more.
    """
    *earlier, ends_in_fault = (any(f.seat == seat for f in each.faults) for each in records())
    faulted = [number for number, has_fault in enumerate(earlier) if has_fault]
    is_unstarted = report.unstarted_from is not UNSET and len(earlier) >= report.unstarted_from
    if len(faulted) >= MAX_FAULTS or is_unstarted:
        return
    builder, bank = RequestBuilder(seat), recorded_bank(limits, report)
    average = limits.average_seconds or None
    yield Sent(builder.hello(game, limits.move_seconds, limits.memory_mb, average))
    for number, record in islice(enumerate(records()), max(faulted, default=-1) + 1, None):
        listener = _Listener(record, number, builder, bank, number not in report.failed_starts)
        players = [
            listener if each == seat else RecordedPlayer(each, record) for each in game.seats
        ]
        play_board(keyed.board(game, number), players)
        yield from listener.requests
    if is_last and not ends_in_fault:
        yield Sent(builder.bye())
