"""This module finds the first move at which each other table played a board differently."""

from typing import TypedDict

from arena.engine.board import Board
from arena.engine.deal import restarted
from arena.records.match import BoardRecord
from arena.results.boards import StoredBoard
from arena.web.pages.frames import is_by_referee, position_of
from arena.web.pages.narration import Narrator, Told


class Difference(TypedDict):
    table: int
    position: int
    when: str
    player: str
    """This names who made the move at the other table."""
    move: Told
    """Other seats are not told what it was, since it gives away a card that is held here too."""


def first_differences(
    stored: StoredBoard, record: BoardRecord, board: Board, narrator: Narrator
) -> dict[int, Difference | None]:
    """Return each other table's first difference, or None if it made the same moves.

    A table is left out if it is damaged, or if the game's code no longer allows its move.
    """
    found: dict[int, Difference | None] = {}
    for other in stored.at_every_table():
        if other.table == stored.table:
            continue
        with stored.results.skipping_damage():
            theirs = other.record()
            if (place := _first_other_move(record, theirs)) is None:
                found[other.table] = None
                continue
            number, move = place
            *earlier, (seat, action) = theirs.deals[number].moves[: move + 1]
            deal = restarted(board.finished[number])
            for _, each in earlier:
                deal.apply(each)
            if action in deal.legal:
                name = other.seat_labels[seat]
                words = narrator.move(seat, deal.apply(action))["own"]
                found[other.table] = Difference(
                    table=other.table,
                    position=position_of(record, *place),
                    when=f"Deal {number}, move {move}",
                    player=f"the referee, for {name}," if is_by_referee(theirs, *place) else name,
                    move=Told(seat=seat, own=words, public="another move"),
                )
    return found


def _first_other_move(ours: BoardRecord, theirs: BoardRecord) -> tuple[int, int] | None:
    for number, (our, their) in enumerate(zip(ours.deals, theirs.deals, strict=False)):
        for move, (one, other) in enumerate(zip(our.moves, their.moves, strict=False)):
            if one != other:
                return number, move
    return None
