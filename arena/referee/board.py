"""Referees one board, whoever sits at it: bots, a person, or a record being replayed."""

from collections.abc import Callable, Sequence
from typing import Protocol

from arena.engine import events
from arena.engine.board import Board
from arena.errors import FaultError
from arena.records.match import BoardRecord, DealRecord, Fault
from arena.referee.forfeits import after_forfeits

MAX_FAULTS = 3
NOT_RESTARTED = f"was not started again after {MAX_FAULTS} faults"

_WHILE_STARTING = " (before it was ready)"


class Player(Protocol):
    """`join` and `choose` may raise `FaultError`, and `charge` is then called."""

    def join(self, board: Board) -> None: ...

    def choose(self, board: Board) -> str: ...

    def charge(self, fault: Fault) -> None: ...


def play_board(
    board: Board, players: Sequence[Player], on_fault: Callable[[Fault], None] = lambda fault: None
) -> BoardRecord:
    faults: dict[int, Fault] = {}

    def charge(seat: int, error: FaultError, when: str = "") -> None:
        detail = error.detail + when
        faults[seat] = Fault(seat, error.kind, len(board.finished), len(board.moves), detail)
        players[seat].charge(faults[seat])
        on_fault(faults[seat])

    for seat, player in enumerate(players):
        try:
            player.join(board)
        except FaultError as error:
            charge(seat, error, "" if error.detail == NOT_RESTARTED else _WHILE_STARTING)

    while board.scores is None:
        turn, legal = board.deal.turn, board.deal.legal
        action = legal[0]
        if len(legal) > 1 and turn not in faults:
            try:
                action = players[turn].choose(board)
            except FaultError as error:
                charge(turn, error)
        board.apply(action)

    scores = after_forfeits(board.game, board.scores, faults)
    board.events[-1] = events.board_ended(scores)  # The seats are told the scores that count.
    deals = [
        DealRecord(dealer=dealer, hands=layout.hands, cego=layout.blind, moves=moves, points=points)
        for dealer, layout, moves, points in board.finished
    ]
    return BoardRecord(deals, scores, list(faults.values()))


def error_on_joining(fault: Fault) -> FaultError | None:
    """What `join` raised, if that is where the fault came from."""
    if not fault.detail.endswith((_WHILE_STARTING, NOT_RESTARTED)):
        return None
    return FaultError(fault.kind, fault.detail.removesuffix(_WHILE_STARTING))
