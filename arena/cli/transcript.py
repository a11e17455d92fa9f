"""Tells a board as it unfolds, in a column for each seat."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.cli.cards import readable, readable_hand
from arena.engine.board import Board
from arena.engine.cards import SEATS
from arena.engine.events import seen_by
from arena.games.explanations import explanation_of
from arena.records.match import Fault

LEGEND = "In a trick, > marks the lead and * the winner."

_MARGIN = 10
_NARROWEST_COLUMN = 18


class Transcript:
    """With a `seat`, it is told from that seat's events, and so holds only what it saw."""

    def __init__(
        self, board: Board, names: Sequence[str], seat: int | None, faults: Sequence[Fault]
    ) -> None:
        self._board = board
        self._names = names
        self._seat = seat
        self._faults = faults
        self._width = max(_NARROWEST_COLUMN, *(len(name) + 2 for name in names))
        self._cards = frozenset(board.game.pack.cards)
        self._told = self._deal = self._hands_told = self._move = self._trick = 0
        self._row: dict[int, str] = {}
        self._row_is_trick = False
        self._faults_due: list[Fault] = []
        self._totals: list[float] = [0] * 4

    def news(self) -> Iterator[str]:
        """The lines for what has happened since the last call."""
        events, self._told = self._board.events[self._told :], len(self._board.events)
        if self._seat is None:
            # A face-down move goes out twice: in full to its seat, and bare to the other three.
            bodies = [body for audience, body in events if len(audience) != len(SEATS) - 1]
        else:
            bodies = seen_by(self._seat, events)
        for body in bodies:
            yield from self._tell(dict(body))
        if not self._row_is_trick:
            yield from self._end_row()

    def _tell(self, event: dict[str, Any]) -> Iterator[str]:
        match event:
            case {"type": "deal", "dealer": dealer, "hand": hand}:
                yield from self._dealt(dealer, hand)
            case {"type": "move", "seat": seat, "action": action}:
                yield from self._moved(seat, action)
            case {"type": "announce", "seat": seat, "what": what}:
                self._row[seat] += f" {what}"
            case {"type": "pickup", "cards": cards}:
                yield from self._end_row()
                yield f"  Picks up the cego: {readable_hand(cards)}"
            case {"type": "trick", "winner": winner}:
                card, space, announcement = self._row[winner][1:].partition(" ")
                self._row[winner] = f"{self._row[winner][0]}{card}*{space}{announcement}"
                yield from self._end_row()
            case {"type": "points", "points": points}:
                yield from self._settled(points)
            case {"type": "scores", "scores": scores}:
                yield ""
                yield self._line("", self._names)
                yield self._line("score", [f"{score:+g}" if score else "0" for score in scores])

    def _dealt(self, dealer: int, hand: Sequence[str]) -> Iterator[str]:
        seat = self._hands_told if self._seat is None else self._seat
        if not self._hands_told:
            yield ""
            yield f"Deal {self._deal}, dealt by {self._names[dealer]}"
        self._hands_told += 1
        yield f"  {self._names[seat]:<{self._width}}{readable_hand(hand)}"
        if self._hands_told == len(SEATS):
            blind = self._board.finished[self._deal].layout.blind
            yield from [f"  {'the cego':<{self._width}}{readable_hand(blind)}"] * bool(blind)

    def _moved(self, seat: int, action: str) -> Iterator[str]:
        is_card = action in self._cards
        if not self._move:
            yield ""
            yield self._line("", self._names)
        # Bids read from left to right, and a trick takes one row wherever it starts.
        if not self._row_is_trick and (is_card or seat <= max(self._row, default=-1)):
            yield from self._end_row()
        self._faults_due += [
            f for f in self._faults if (f.deal, f.move) == (self._deal, self._move)
        ]
        self._move += 1
        self._row_is_trick = is_card
        lead = (" " if self._row else ">") if is_card else ""
        self._row[seat] = lead + readable(action)

    def _end_row(self) -> Iterator[str]:
        if self._row:
            self._trick += self._row_is_trick
            label = f"trick {self._trick}" if self._row_is_trick else ""
            yield self._line(label, [self._row.get(seat, "") for seat in SEATS])
        for fault in self._faults_due:
            # The detail of an illegal action lists the legal ones, and so shows cards.
            detail = f": it {fault.detail}" if self._seat in (None, fault.seat) else ""
            yield f"  Fault ({fault.kind}) by {self._names[fault.seat]}{detail}."
            yield "  The referee plays that seat from here, and the board is forfeited."
        self._row, self._row_is_trick, self._faults_due = {}, False, []

    def _settled(self, points: Sequence[float]) -> Iterator[str]:
        yield from self._end_row()
        game = self._board.game
        dealer, layout, moves, _ = self._board.finished[self._deal]
        deal = game.new_deal(dealer, layout)
        for _, action in moves:
            deal.apply(action)
        yield from (f"  {line}" for line in explanation_of(game.name, deal, self._names))
        yield self._line("points", [f"{each:g}" for each in points])
        self._totals = [total + each for total, each in zip(self._totals, points, strict=True)]
        if self._deal:
            yield self._line("totals", [f"{total:g}" for total in self._totals])
        self._deal += 1
        self._hands_told = self._move = self._trick = 0

    def _line(self, label: str, cells: Sequence[str]) -> str:
        return f"  {label:<{_MARGIN}}{''.join(cell.ljust(self._width) for cell in cells)}".rstrip()
