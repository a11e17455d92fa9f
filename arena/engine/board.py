"""One whole game: deal after deal, until the game's rules give the scores."""

from collections.abc import Callable, Sequence
from operator import add

from arena.engine import events
from arena.engine.cards import Layout, Play, Points
from arena.engine.deal import Deal, begin_deal
from arena.engine.game import Game
from arena.errors import GameError

MAX_MOVES_PER_DEAL = 1000
MAX_DEALS = 1000


class Board:
    """A board in play, which goes on in `deal` until `scores` is set. `events` is its history."""

    def __init__(
        self,
        game: Game,
        dealer: int,
        layout_of: Callable[[int], Layout],
        seeds: Sequence[int],
        is_one_deal: bool = False,
    ) -> None:
        """Begin the first deal. With `is_one_deal`, it is the last, and its points are scored."""
        self.game = game
        self._is_one_deal = is_one_deal
        self.totals: Points = (0,) * len(seats := game.seats)
        self.scores: Points | None = None
        self.finished: list[Deal] = []
        self.moves_by_deal: list[list[Play]] = []
        self.events = [*map(events.board_began, seats, seeds)]
        self._layout_of = layout_of
        self._begin_deal(dealer)

    def apply(self, action: str) -> None:
        deal = self.deal
        seat = deal.turn
        self.events += deal.apply(action)
        self.moves.append((seat, action))
        if deal.points is not None:
            self._end_deal(deal.points)
        elif len(self.moves) >= MAX_MOVES_PER_DEAL:
            raise GameError(
                f"a deal never ends: it is not over after "
                f"{MAX_MOVES_PER_DEAL:,} moves, the last of which was {action!r}."
            )

    def next_decision(self) -> bool:
        """Make each forced move, and return whether the board goes on with a seat's choice."""
        while len(legal := self.deal.legal) == 1:
            self.apply(legal[0])
        if not legal and self.scores is None:
            raise GameError(
                f"a deal never ends: after {len(self.moves)} moves, seat "
                f"{self.deal.turn} has no legal action, and `finish` has not been called."
            )
        return self.scores is None

    def _begin_deal(self, dealer: int) -> None:
        number = len(self.finished)
        self.deal = begin_deal(self.game, dealer, self._layout_of(number), number, self.totals)
        self.moves: list[Play] = []
        self.moves_by_deal.append(self.moves)
        self.events += self.deal.opening_events()

    def _end_deal(self, points: Points) -> None:
        self.finished.append(self.deal)
        if len(points) != len(self.totals):
            raise GameError(f"a deal's points are {points}, which is not one number per seat.")
        self.totals = tuple(map(add, self.totals, points))
        self.events.append(events.deal_ended(points))
        scores = points if self._is_one_deal else self.deal.board_scores(self.totals)
        if scores is not None:
            self.scores = tuple(scores)
            self.events.append(events.board_ended(self.scores))
        elif len(self.finished) < MAX_DEALS:
            self._begin_deal(self.deal.eldest)
        else:
            raise GameError(
                f"a board never ends: `board_scores` still returns None after {MAX_DEALS:,} deals."
            )
