"""Refereeing one board, whether bots, a person or a record sit at it, and what a fault costs."""

from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from arena.engine import events
from arena.engine.board import Board
from arena.engine.cards import Play, Points
from arena.engine.deal import Deal
from arena.engine.game import Game
from arena.errors import FaultError
from arena.records.match import BoardRecord, DealRecord, Fault

MAX_FAULTS = 3


class Player(Protocol):
    """Whoever plays a seat. If `join` or `choose` raises `FaultError`, `charge` is called."""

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
        seat, action = board.deal.asked_seat, board.deal.legal[0]
        if seat not in faults:
            try:
                action = players[seat].choose(board)
            except FaultError as error:
                charge(seat, error)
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


def after_forfeits(game: Game, scores: Points, faulted: Collection[int]) -> Points:
    """Return the scores that count for a board that the referee played out.

    A side with a fault gets no more than the forfeit score. Of two sides, the other has then won.
    """
    if not faulted:
        return scores
    forfeit, forfeiting = game.forfeit, {each for seat in faulted for each in game.side_of(seat)}

    def counted(seat: int, score: float) -> float:
        if seat in forfeiting:
            return min(score, forfeit)
        return max(score, -forfeit) if len(game.sides) == 2 else score

    return tuple(counted(seat, score) for seat, score in enumerate(scores))
