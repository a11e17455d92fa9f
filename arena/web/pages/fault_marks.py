"""This module says who faulted in a replay, when and why, with none of a fault's private text."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from arena.errors import FaultKind
from arena.records.match import BoardRecord
from arena.web.pages.frames import position_of

_CAUSES: Mapping[FaultKind, str] = {
    "crash": "Its program stopped running.",
    "timeout": "It ran out of time.",
    "malformed": "Its reply did not follow the protocol.",
    "illegal": "It chose an action that was not legal.",
    "memory": "It went over its limit of memory.",
    "limit": "It went over its limit of disk space or threads.",
}


class FaultMark(TypedDict):
    seat: int
    position: int
    when: str
    words: str


def fault_marks(record: BoardRecord, names: Sequence[str]) -> list[FaultMark]:
    marks = []
    for fault in record.faults:
        position = position_of(record, fault.deal, fault.move)
        when = f"Deal {fault.deal}, move {fault.move}"
        mover, _ = record.deals[fault.deal].moves[fault.move]
        if mover != fault.seat:  # A seat faults out of turn only as the board begins.
            position, when = position - 1, "Before the first move"
        words = f"Fault ({fault.kind}) by {names[fault.seat]}. {_CAUSES[fault.kind]}"
        marks.append(FaultMark(seat=fault.seat, position=position, when=when, words=words))
    return marks
