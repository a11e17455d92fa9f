"""A board as it unfolds, in a column per seat."""

from collections.abc import Iterator, Sequence

from arena.analysis.logs import Printed, set_off
from arena.cli.authors.cards import TerminalCards
from arena.engine.board import Board
from arena.engine.deal import restarted
from arena.engine.events import Event, deal_ended
from arena.engine.scoring import in_words
from arena.records.match import STARTING, Fault

LEGEND = "In a trick, > marks the lead and * the winner."
NUMBERS_LEGEND = "Each move follows its number."

_MARGIN = 10
_NARROWEST_COLUMN = 18


class Transcript:
    """A board's events as lines of text. With a `seat`, only those that it saw."""

    def __init__(
        self,
        board: Board,
        names: Sequence[str],
        seat: int | None,
        faults: Sequence[Fault],
        printed: Sequence[Printed] = (),
        is_numbered: bool = False,
    ) -> None:
        self._board = board
        self._game = board.game
        self._cards = TerminalCards(board.game)
        self._names = names
        self._seat = seat
        self._faults = faults
        self._printed = printed
        self._is_numbered = is_numbered
        self._number = ""
        """What comes before the move that is being told."""
        self._width = max(_NARROWEST_COLUMN + is_numbered, *(len(name) + 2 for name in names))
        self._told = self._deal = self._hands_told = self._move = self._trick = 0
        self._row: dict[int, str] = {}
        self._notes: dict[int, str] = {}
        """The words that follow the cells of the present row."""
        self._row_is_trick = False
        self._lines_due: list[str] = []
        """The lines that follow the present row."""

    def news(self) -> Iterator[str]:
        """Yield the lines for what has happened since the last call."""
        events, self._told = self._board.events[self._told :], len(self._board.events)
        yield from self._tell_all(events)

    def one_deal(self, number: int, before_move: int | None = None) -> Iterator[str]:
        """Yield the lines of a finished deal alone: all of them, or those before one move."""
        deal = restarted(self._board.finished[number])
        events = [*deal.opening_events()]
        for _, action in self._board.moves_by_deal[number][:before_move]:
            events += deal.apply(action)
        if deal.points is not None:
            events.append(deal_ended(deal.points))
        for fault in self._faults:
            if fault.deal < number:
                name = self._names[fault.seat]
                yield f"The referee plays for {name}, after a fault in deal {fault.deal}."
        self._deal = number
        yield from self._tell_all(events)
        yield from self._end_row()

    def prints_at(self, deal: int, move: int | None) -> Iterator[str]:
        """Yield what was printed at a move, or with None at any moment of the deal."""
        for each in self._printed:
            if each.deal == deal and move in (each.move, None):
                when = {STARTING: "as it started", None: "after the board"}.get(
                    move, f"at move {move}"
                )
                yield f"  {self._names[each.seat]} printed {when}:"
                yield from map(set_off, each.lines)

    def _tell_all(self, events: Sequence[Event]) -> Iterator[str]:
        if self._seat is None:
            events = [event for event in events if not event.is_redacted]
        else:
            events = [event for event in events if self._seat in event.audience]
        for event, following in zip(events, [*events[1:], None], strict=False):
            yield from self._tell(event, following)
        if not self._row_is_trick:
            yield from self._end_row()

    def _tell(self, event: Event, following: Event | None) -> Iterator[str]:
        match event.body:
            case {"type": "deal", "dealer": dealer, "hand": hand}:
                yield from self._dealt(event.audience[0], dealer, hand)
            case {"type": "move", "seat": seat, "action": action}:
                yield from self._moved(seat, action, following)
            case {"type": "card", "seat": seat, "card": card}:
                yield from self._played(seat, card)
            case {"type": "announce", "seat": seat, "what": what} if seat in self._row:
                self._notes[seat] = f"{self._notes.get(seat, '')} {self._cards.readable(what)}"
            case {"type": "announce", "seat": seat, "what": what}:
                yield from self._aside(f"{self._names[seat]}: {self._cards.readable(what)}")
            case {"type": "pickup", "cards": cards}:
                name = self._names[event.audience[0]]
                yield from self._aside(f"{name} picks up {self._cards.hand(cards)}")
            case {"type": "trick", "winner": winner}:
                self._row[winner] += "*"
                yield from self._end_row()
            case {"type": "points", "points": points}:
                yield from self._settled(points)
            case {"type": "scores", "scores": scores}:
                yield from self._scored(scores)

    def _dealt(self, seat: int, dealer: int, hand: Sequence[str]) -> Iterator[str]:
        if not self._hands_told:
            yield ""
            yield f"Deal {self._deal}, dealt by {self._names[dealer]}"
        self._hands_told += 1
        yield f"  {self._names[seat]:<{self._width}}{self._cards.hand(hand)}"
        if self._hands_told == len(self._names):
            _, blind, stock = self._board.finished[self._deal].layout
            if cards := self._cards.hand(blind) or self._cards.readable(" ".join(stock)):
                yield f"  {f'the {self._game.stock_name}':<{self._width}}{cards}"

    def _moved(self, seat: int, action: str, following: Event | None) -> Iterator[str]:
        if not self._move:
            yield from self.prints_at(self._deal, STARTING)
            yield ""
            yield self._line("", self._names)
        words = self._cards.readable(action)
        self._number = f"{self._move:>2}: " if self._is_numbered else ""
        if action in self._game.pack.positions:
            yield from self._played(seat, action)
        elif following and following.body["type"] == "card":
            if not self._row_is_trick:
                yield from self._end_row()
            self._notes[seat] = f" {words}"
        elif self._row_is_trick:
            yield from self._aside(f"{self._number}{self._names[seat]}: {words}")
        else:
            # Calls read from left to right, and a trick takes one row wherever it starts.
            if seat <= max(self._row, default=-1):
                yield from self._end_row()
            self._row[seat] = self._number + words
        self._lines_due += self.prints_at(self._deal, self._move)
        for fault in self._faults:
            if (fault.deal, fault.move) == (self._deal, self._move):
                # The detail of an illegal action lists the legal ones, and so shows cards.
                detail = f": it {fault.detail}" if self._seat in (None, fault.seat) else ""
                self._lines_due += [
                    f"  Fault ({fault.kind}) by {self._names[fault.seat]}{detail}.",
                    "  The referee plays that seat from here, and the board is forfeited.",
                ]
        self._move += 1

    def _played(self, seat: int, card: str) -> Iterator[str]:
        if self._row and not self._row_is_trick:
            yield from self._end_row()
        self._row[seat] = self._number + (" " if self._row else ">") + self._cards.readable(card)
        self._row_is_trick = True

    def _aside(self, text: str) -> Iterator[str]:
        """Yield a line of its own, or keep it until the trick that is under way has ended."""
        self._lines_due.append(self._line("", [text]))
        if not self._row_is_trick:
            yield from self._end_row()

    def _end_row(self) -> Iterator[str]:
        if self._row:
            self._trick += self._row_is_trick
            cells = [self._row.get(s, "") + self._notes.get(s, "") for s in self._game.seats]
            yield self._line(f"trick {self._trick}" if self._row_is_trick else "", cells)
        yield from self._lines_due
        self._row, self._notes, self._row_is_trick, self._lines_due = {}, {}, False, []

    def _settled(self, points: Sequence[float]) -> Iterator[str]:
        yield from self._end_row()
        deal = self._board.finished[self._deal]
        yield from (f"  {line}" for line in in_words(deal.breakdown, self._game.sides, self._names))
        yield self._line("points", [f"{each:g}" for each in points])
        if self._deal:
            totals = (before + won for before, won in zip(deal.totals, points, strict=True))
            yield self._line("totals", [f"{total:g}" for total in totals])
        self._deal += 1
        self._hands_told = self._move = self._trick = 0

    def _scored(self, scores: Sequence[float]) -> Iterator[str]:
        reasons = self._board.deal.explain_end(tuple(scores), [each.seat for each in self._faults])
        yield ""
        yield from (f"  {line}" for line in in_words(reasons, self._game.sides, self._names))
        yield self._line("", self._names)
        yield self._line("score", [f"{score:+g}" if score else "0" for score in scores])
        yield from self.prints_at(self._deal, None)

    def _line(self, label: str, cells: Sequence[str]) -> str:
        columns = "".join(f"{cell} ".ljust(self._width) for cell in cells)
        return f"  {label:<{_MARGIN}}{columns}".rstrip()
