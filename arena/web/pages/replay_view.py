"""All that a page shows of one board: its frames, and what is marked on them or listed below."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypedDict

from arena.analysis.boards import StoredBoard, as_recorded
from arena.analysis.logs import BoardPrints, Printed
from arena.analysis.review.reviewing import Costly
from arena.engine.board import Board
from arena.engine.deal import choosers_in, restarted
from arena.engine.faces import RED, CardText, faces_of
from arena.errors import FaultKind, UnavailableGameError
from arena.records.match import STARTING, BoardRecord, Fault, SeatReport, board_id
from arena.referee.replay import replayed_as_recorded
from arena.reports.review import lines_on
from arena.web.pages.replay_frames import (
    Narrator,
    Told,
    cards_named,
    face_of,
    frames_of,
    is_by_referee,
    position_of,
)

_CAUSES: Mapping[FaultKind, str] = {
    "crash": "Its program stopped running.",
    "timeout": "It ran out of time.",
    "malformed": "Its reply did not follow the protocol.",
    "illegal": "It chose an action that was not legal.",
    "memory": "It went over its limit of memory.",
    "limit": "It went over its limit of disk space or threads.",
}


class _Table(NamedTuple):
    stored: StoredBoard
    record: BoardRecord
    played: Board


def view_of(
    board: StoredBoard, prints: BoardPrints | None = None, advice: Sequence[Costly] = ()
) -> dict[str, Any]:
    """Return what `viewer.html` needs. It is all public, except for any `prints`."""
    record, names = board.record(), board.seat_labels
    try:
        own = _Table(board, record, replayed_as_recorded(board.game.load(), record))
    except UnavailableGameError as error:
        lines = list(as_recorded(record, names, is_public=True))
        return {"board": board, "lines": lines, "unavailable": str(error), "differences": {}}
    game, narrator = own.played.game, Narrator(own.played.game, names)
    tables, emblems = list(_tables(own)), faces_of(game)
    faces = {card: face_of(card, emblems) for card in game.pack.cards}
    differences = {
        other.stored.table: list(_differences(own, other, narrator))
        for other in tables
        if other is not own
    }
    return {
        "board": board,
        "unavailable": None,
        "emblems": emblems,
        "faces": faces,
        "differences": differences,
        "sheets": [(each.stored, list(_sheet(each))) for each in tables],
        "prints": prints,
        "data": {
            "names": names,
            "clockwise": game.is_clockwise,
            "cards": {card: face.name for card, face in faces.items()},
            "reds": "".join(suit.symbol for suit in emblems.suits.values() if suit.colour == RED),
            "frames": frames_of(own.played, record, narrator),
            "faults": [_fault_mark(own, fault) for fault in record.faults],
            "differences": [each for found in differences.values() for each in found],
            "prints": [_print_mark(record, each) for each in (prints.printed if prints else ())],
            "advice": [
                _advice_mark(own, each) for each in advice if each.decision.board == board.id
            ],
        },
    }


def _tables(own: _Table) -> Iterator[_Table]:
    """Yield the board at each table, but for any that is damaged or no longer fits the rules."""
    for other in own.stored.at_every_table():
        if other.table == own.stored.table:
            yield own
            continue
        with other.results.skipping_damage(), suppress(UnavailableGameError):
            record = other.record()
            yield _Table(other, record, replayed_as_recorded(own.played.game, record))


class _SheetRow(NamedTuple):
    contract: str
    outcome: str
    points: Sequence[float]


def _sheet(table: _Table) -> Iterator[_SheetRow]:
    text = CardText(table.played.game)
    for deal, recorded in zip(table.played.finished, table.record.deals, strict=True):
        contract = outcome = ""
        if declared := deal.declaration():
            contract = text.contract(declared, f"seat {declared.seat}")
            outcome = ("made" if declared.is_made else "failed") * declared.has_declarer
        yield _SheetRow(contract, outcome, recorded.points)


class _FaultMark(TypedDict):
    seat: int
    position: int
    when: str
    words: str
    earlier: str | None
    """For a seat that was not started again, the board of its last real fault."""


def _fault_mark(table: _Table, fault: Fault) -> _FaultMark:
    """Return who faulted, when and why, with none of a fault's private text."""
    stored, seat = table.stored, fault.seat
    report, name = stored.reports()[seat], stored.seat_labels[seat]
    earlier = last_fault(stored, report)
    words = f"Fault ({fault.kind}) by {name}. {_CAUSES[fault.kind]}"
    if earlier:
        words = f"{name} was not started again, after its faults on earlier boards of this table."
    position = position_of(table.record, fault.deal, fault.move)
    when = f"Deal {fault.deal}, move {fault.move}"
    if earlier or stored.number in report.failed_starts:
        position, when = 0, "Before the first move"
    return _FaultMark(seat=seat, position=position, when=when, words=words, earlier=earlier)


def last_fault(board: StoredBoard, report: SeatReport) -> str | None:
    """Return the board of a forfeiting seat's last real fault, unless that is this one."""
    numbers = [number for number, _ in report.first_faults]
    if not numbers or numbers[-1] >= board.number:
        return None
    return board_id(board.match.fixture.id, board.table, numbers[-1])


class _Difference(TypedDict):
    table: int
    position: int
    when: str
    player: str
    """Who made the move at the other table."""
    move: Told
    """The move, hidden from the other seats, since it gives away a card that is held here too."""


def _differences(own: _Table, other: _Table, narrator: Narrator) -> Iterator[_Difference]:
    """Yield the first move of each deal at which the other table did something else."""
    for finished, theirs in zip(own.played.finished, other.record.deals, strict=False):
        deal, number = restarted(finished), finished.number
        both = zip(own.record.deals[number].moves, theirs.moves, strict=False)
        for move, (ours, (seat, action)) in enumerate(both):
            if ours == (seat, action):
                deal.apply(action)
                continue
            if action in deal.legal:  # The rules may depend on the totals, which differ.
                is_forfeit = is_by_referee(other.record, deal.asked_seat, number, move)
                name, words = (
                    other.stored.seat_labels[deal.asked_seat],
                    narrator.move(seat, deal.apply(action)),
                )
                yield _Difference(
                    table=other.stored.table,
                    position=position_of(own.record, number, move),
                    when=f"Deal {number}, move {move}",
                    player=f"the referee, for {name}," if is_forfeit else name,
                    move=Told(seat=seat, own=words["own"], public="another move"),
                )
            break


def _print_mark(record: BoardRecord, printed: Printed) -> dict[str, object]:
    seat, deal, move, lines = printed
    when = "as it started" if move == STARTING else ""
    if deal >= len(record.deals):
        when, deal, move = "after the board", len(record.deals) - 1, len(record.deals[-1].moves) - 1
    position = position_of(record, deal, move)
    return {"seat": seat, "position": position, "when": when, "text": "\n".join(lines)}


def _advice_mark(table: _Table, costly: Costly) -> dict[str, object]:
    """Return a finding of a review, at the frame in which the seat has yet to choose."""
    decision, game = costly.decision, table.played.game
    move = len(decision.moves)
    return {
        "seat": choosers_in(table.played.finished[decision.deal])[move],
        "position": position_of(table.record, decision.deal, move - 1),
        "when": f"Deal {decision.deal}, move {move}",
        "words": next(lines_on(costly, game)),
        "chosen": cards_named(decision.chosen, game),
        "better": cards_named(decision.better, game),
    }
