"""One move of a stored board: in words, or as the Python that builds its view for a test."""

import json
from collections.abc import Iterator, Mapping, Sequence

from arena.analysis.boards import StoredBoard
from arena.cli.authors.cards import TerminalCards
from arena.engine.board import Board
from arena.engine.cards import Play
from arena.engine.deal import Deal, choosers_in, restarted
from arena.errors import InputError
from arena.records.match import BoardRecord, Fault
from arena.sdk.testing import MOVE_SECONDS

_MOVES_PER_LINE = 8


class RecordedMove:
    """One move of a finished board, with its deal as it stood just before."""

    def __init__(self, board: Board, faults: Sequence[Fault], deal: int, move: int) -> None:
        self._board, self._number = board, move
        self._earlier = board.moves_by_deal[deal][:move]
        _, self._action = board.moves_by_deal[deal][move]
        self._deal = restarted(board.finished[deal])
        for _, action in self._earlier:
            self._deal.apply(action)
        self._seat = self._deal.asked_seat
        self._fault = next(
            (f for f in faults if f.seat == self._seat and (f.deal, f.move) <= (deal, move)), None
        )

    def in_words(
        self, names: Sequence[str], viewer: int | None, verb: str = "Chose"
    ) -> Iterator[str]:
        """Yield the position and the choice, as far as the viewer, if there is one, saw them."""
        deal, action, cards = self._deal, self._action, TerminalCards(self._board.game)
        facts = cards.table(deal, names)
        if viewer in (None, self._seat):
            facts += cards.choice(deal, names)
            remark = self.remark()
        else:
            assert viewer is not None
            facts.append(("Own hand", cards.hand(deal.hands[viewer])))
            action = action if action in deal.game.pack.positions else deal.public_action(action)
            # That a move was forced would tell of the other's cards.
            remark = self.remark() if self._fault else ""
        facts.append((verb, cards.readable(action) + (remark and f" ({remark})")))
        yield ""
        yield f"Move {self._number} ({deal.phase}): {names[self._seat]} is to move."
        yield from (f"  {label + ':':<9} {value}" for label, value in facts)

    def in_python(self, found: StoredBoard, viewer: int | None) -> Iterator[str]:
        """Yield the Python that builds the view of the seat that made the move."""
        deal, seat, results = self._deal, self._seat, found.results
        if viewer not in (None, seat):
            seats = choosers_in(self._board.finished[deal.number])
            own = ", ".join(str(number) for number, each in enumerate(seats) if each == viewer)
            raise InputError(
                f"--python gives the view of the seat that is to move, which is {seat} at move "
                f"{self._number}. Seat {viewer}'s moves in this deal are: {own or 'none'}."
            )
        limits = results.tournament.settings.limits
        seeds = results.match_random(found.match.fixture.id).seeds(deal.game, found.number)
        keywords = {
            "seed": seeds[seat],
            "move_seconds": None if limits.move_seconds == MOVE_SECONDS else limits.move_seconds,
            "average_seconds": limits.average_seconds or None,
            "allowed_seconds": self._allowed_seconds(found) if limits.average_seconds else None,
        }
        yield f"# Board {found.id}, deal {deal.number}, move {self._number}."
        yield from _position_source(deal, self._earlier, keywords)
        remark = self.remark()
        yield f"# Seat {seat} chose {_literal(self._action)}{remark and f' ({remark})'}."

    def remark(self) -> str:
        """Return why the move was not the bot's own choice, if it was not."""
        if fault := self._fault:
            place = f"deal {fault.deal}, move {fault.move}"
            return f"made by the referee, after a fault ({fault.kind}) at {place}"
        return "forced, so the bot was not asked" if len(self._deal.legal) == 1 else ""

    def _allowed_seconds(self, found: StoredBoard) -> float | None:
        """Return what the bank allowed for this move, or None if the bot was not asked."""
        place = (found.number, self._deal.number, self._number)
        asked = (sent.message for sent in found.sent_to(self._seat) if sent.place == place)
        return next(asked, {}).get("allowed_seconds")


def _position_source(
    deal: Deal, moves: Sequence[Play], keywords: Mapping[str, object]
) -> list[str]:
    """Return the lines of a call of `make_view`, for a deal in which these moves were made."""
    hands, blind, stock = deal.layout
    given = {
        "dealer": deal.dealer,
        "blind": " ".join(blind + stock) or None,
        "totals": list(deal.totals) if any(deal.totals) else None,
        "deal_number": deal.number or None,
        "options": dict(deal.game.house_rules) or None,
        **keywords,
    }
    return [
        "from arena.sdk import make_view",
        "",
        "view = make_view(",
        f"    {_literal(deal.game.name)},",
        "    hands={",
        *(f"        {seat}: {_literal(' '.join(hand))}," for seat, hand in enumerate(hands)),
        "    },",
        *(
            ["    moves=[", *(f"        {row}," for row in _rows(deal, moves)), "    ],"]
            * bool(moves)
        ),
        *(f"    {key}={_literal(value)}," for key, value in given.items() if value is not None),
        ")",
    ]


def _literal(value: object) -> str:
    """Return a value as Python source, with a string in double quotes."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _rows(deal: Deal, moves: Sequence[Play]) -> Iterator[str]:
    """Yield the moves as items of a list: a string per trick, and one per run of other moves."""
    cards, seats = deal.game.pack.positions, len(deal.hands)
    row: list[str] = []
    for seat, action in moves:
        # A string would be split at a comma, or between two cards, and a pair never is.
        is_awkward = "," in action or (" " in action and cards.keys() >= {*action.split()})
        is_card = action in cards
        is_full = len(row) == (seats if is_card else _MOVES_PER_LINE)
        if row and (is_awkward or is_full or is_card != (row[0] in cards)):
            yield _literal(", ".join(row))
            row = []
        if is_awkward:
            yield f"({seat}, {_literal(action)})"
        else:
            row.append(action)
    if row:
        yield _literal(", ".join(row))


def checked_deal(record: BoardRecord, deal: int | None, move: int | None) -> int | None:
    """Return the deal that is meant, or refuse a number that the board does not have."""
    last = len(record.deals) - 1
    deals = f"the deals 0 to {last}" if last else "only deal 0"
    if deal is None:
        if move is None:
            return None
        if last:
            raise InputError(f"--move needs --deal, since this board has {deals}.")
        deal = 0
    if not 0 <= deal <= last:
        raise InputError(f"--deal: this board has {deals}.")
    moves = len(record.deals[deal].moves)
    if move is not None and not 0 <= move < moves:
        raise InputError(f"--move: deal {deal} has the moves 0 to {moves - 1}.")
    return deal


def checked_seat(found: StoredBoard, seat: int | None) -> None:
    if seat is not None and seat >= len(found.seats):
        raise InputError(f"--seat: this board has the seats 0 to {len(found.seats) - 1}.")
