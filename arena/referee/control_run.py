"""The control of an audit: whether a bot plays worse once a record has overruled its choices."""

import math
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import chain
from random import Random

from arena.engine.board import Board
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.records.match import BoardRecord, Fault
from arena.referee.board import play_board
from arena.referee.lone_run import LoneRun, LoneSeat, Stop
from arena.referee.seat import Seat


def control_run(
    game: Game,
    keyed: KeyedRandom,
    guides: Iterable[BoardRecord | None],
    new_seat: Callable[[], LoneSeat],
    new_stop: Callable[[], Stop],
) -> LoneRun:
    """Let the bot play boards alone, and then ask it again at its own record of them.

    It heard nothing either time, so any gain or fault comes from having its choices overruled. The
    other seats keep as near to each board's guide as they can.
    """
    records: list[BoardRecord] = []
    with closing(new_seat()) as seat:
        free = _FreePlayer(seat, new_stop())
        for number, guide in enumerate(guides):
            stand_in = _StandIn(guide)
            free.stand_in = stand_in
            players = [free if each == seat.number else stand_in for each in game.seats]
            records.append(play_board(keyed.board(game, number), players))
            free.deals += len(records[-1].deals)
            if free.has_stopped(free.deals):
                break
    stop = new_stop()  # Pricing can take far longer than the bot's own play.
    again = LoneRun(new_seat(), lambda deal: deal >= free.end or stop(deal), 0)
    return again.follow(game, keyed, records)


class _StandIn:
    """A player that makes a guide's moves where it can, and else passes or plays at random."""

    def __init__(self, guide: BoardRecord | None) -> None:
        self._deals = guide.deals if guide else []
        self._random = Random(0)

    def join(self, board: Board) -> None:
        pass

    def choose(self, board: Board) -> str:
        deal, made = board.deal, len(board.moves)
        moves = self._deals[deal.number].moves if deal.number < len(self._deals) else []
        cards = [each for each in deal.legal if each in deal.game.pack.positions]
        for seat, action in chain(moves[made:], (each for each in moves if each[1] in cards)):
            if seat == deal.turn and action in deal.legal:
                return action
        return self._random.choice(cards) if cards else deal.legal[0]

    def charge(self, fault: Fault) -> None:
        pass


class _FreePlayer:
    """A bot whose choices stand. Once it has stopped, a stand-in finishes the board."""

    def __init__(self, seat: Seat, stop: Stop) -> None:
        self.stand_in = _StandIn(None)
        self.deals = 0
        self.end = math.inf
        self.join, self.charge = seat.join, seat.charge
        self._seat, self._stop = seat, stop
        self._last_deal = 0

    def has_stopped(self, deal: int) -> bool:
        if self._last_deal < deal < self.end and self._stop(deal):
            self.end = deal
        self._last_deal = deal
        return deal >= self.end

    def choose(self, board: Board) -> str:
        has_stopped = self.has_stopped(self.deals + len(board.finished))
        return (self.stand_in if has_stopped else self._seat).choose(board)
