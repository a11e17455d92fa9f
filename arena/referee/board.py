"""This module referees one board, whether bots, a person or a record sit at it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from arena.engine import events
from arena.engine.board import Board
from arena.engine.cards import Play
from arena.engine.deal import Deal
from arena.errors import FaultError
from arena.records.match import BoardRecord, DealRecord, Fault
from arena.referee.forfeits import after_forfeits

MAX_FAULTS = 3


class Player(Protocol):
    """`join` and `choose` may raise `FaultError`, and `charge` is then called."""

    def join(self, board: Board) -> None: ...

    def choose(self, board: Board) -> str: ...

    def charge(self, fault: Fault) -> None: ...


def play_board(
    board: Board, players: Sequence[Player], on_fault: Callable[[Fault], None] = lambda fault: None
) -> BoardRecord:
    faults: dict[int, Fault] = {}

    def charge(seat: int, error: FaultError) -> None:
        faults[seat] = Fault(seat, error.kind, len(board.finished), len(board.moves), error.detail)
        players[seat].charge(faults[seat])
        on_fault(faults[seat])

    for seat, player in enumerate(players):
        try:
            player.join(board)
        except FaultError as error:
            charge(seat, error)

    while board.next_decision():
        turn, action = board.deal.turn, board.deal.legal[0]
        if turn not in faults:
            try:
                action = players[turn].choose(board)
            except FaultError as error:
                charge(turn, error)
        board.apply(action)

    assert board.scores is not None
    scores = after_forfeits(board.game, board.scores, faults)
    board.events[-1] = events.board_ended(scores)  # The seats are told the scores that count.
    deals = list(map(_record_of, board.finished, board.moves_by_deal))
    return BoardRecord(deals, scores, list(faults.values()))


def _record_of(deal: Deal, moves: list[Play]) -> DealRecord:
    hands, blind, stock = deal.layout
    assert deal.points is not None
    return DealRecord(
        dealer=deal.dealer,
        hands=hands,
        blind=blind,
        stock=stock,
        moves=moves,
        points=deal.points,
    )
