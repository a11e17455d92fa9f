"""One whole game: deal after deal until the game's rules give the scores."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.engine import events
from arena.engine.cards import SEATS, Layout, Play, Points
from arena.engine.game import Game


class FinishedDeal(NamedTuple):
    dealer: int
    layout: Layout
    moves: list[Play]
    points: Points


class Board:
    """Play goes on in `deal` until `scores` is set. `events` holds all that has happened."""

    def __init__(
        self, game: Game, dealer: int, layout_of: Callable[[int], Layout], seeds: Sequence[int]
    ) -> None:
        self.game = game
        self.totals: Points = (0, 0, 0, 0)
        self.scores: Points | None = None
        self.finished: list[FinishedDeal] = []
        self.events = [events.board_began(seat, seeds[seat]) for seat in SEATS]
        self._layout_of = layout_of
        self._begin_deal(dealer)

    def apply(self, action: str) -> None:
        deal = self.deal
        seat = deal.turn
        self.events += deal.apply(action)
        self.moves.append((seat, action))
        if deal.points is not None:
            self._end_deal(deal.points)

    def _begin_deal(self, dealer: int) -> None:
        self._layout = self._layout_of(len(self.finished))
        self.deal = self.game.new_deal(dealer, self._layout)
        self.moves: list[Play] = []
        self.events += [events.dealt(seat, dealer, self._layout.hands[seat]) for seat in SEATS]

    def _end_deal(self, points: Points) -> None:
        self.finished.append(FinishedDeal(self.deal.dealer, self._layout, self.moves, points))
        self.totals = tuple(total + won for total, won in zip(self.totals, points, strict=True))
        self.events.append(events.deal_ended(points))
        self.scores = self.game.board_scores(len(self.finished), self.totals, self.deal)
        if self.scores is None:
            self._begin_deal(self.deal.eldest)
        else:
            self.events.append(events.board_ended(self.scores))
