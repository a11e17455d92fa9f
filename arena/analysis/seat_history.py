"""All that one seat was sent up to the end of a board: from the home, or in a file from a site."""

import hashlib
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.analysis.boards import StoredBoard
from arena.errors import InputError
from arena.protocol.requests import Message
from arena.records.games import GameInfo
from arena.records.match import BoardRecord, Place
from arena.records.settings import Limits
from arena.sandbox.program import MEGABYTE
from arena.text import decoded, quoted

FORMAT = 1
MAX_DECISIONS = 100_000
MAX_FILE_MB = 256


class Asked(NamedTuple):
    place: Place
    request: Message
    recorded: str


class SeatHistory(msgspec.Struct):
    """It holds nothing that the seat's bot was not sent, or that a replay does not show."""

    match_and_table: str
    number: int
    game: GameInfo
    limits: Limits
    record: BoardRecord
    seat: int
    seat_labels: list[str]
    hello: Message | None
    asked: list[Asked]


class _File(msgspec.Struct):
    format: int
    sha256: str
    history: msgspec.Raw


def history_of(board: StoredBoard, seat: int) -> SeatHistory:
    sent = board.sent_to(seat)
    hello, asked = next(sent, None), list[Asked]()
    records = enumerate(board.results.boards(board.match.fixture.id, board.table))
    number, record = next(records)
    for request, place in islice(sent, MAX_DECISIONS + 2):
        if place:
            while number < place.board:
                number, record = next(records)
            asked.append(Asked(place, request, record.deals[place.deal].moves[place.move][1]))
    if len(asked) > MAX_DECISIONS:
        raise InputError(f"that seat had over {MAX_DECISIONS:,} decisions by then, the limit.")
    record = board.record()
    return SeatHistory(
        board.id.rpartition("-")[0],
        board.number,
        board.game,
        board.results.tournament.settings.limits,
        replace(record, faults=[replace(fault, detail="") for fault in record.faults]),
        seat,
        board.seat_labels,
        hello.message if hello else None,
        asked,
    )


def as_file(history: SeatHistory) -> bytes:
    content = msgspec.json.encode(history)
    return msgspec.json.encode(_File(FORMAT, _digest(content), msgspec.Raw(content)))


def read_history(path: Path) -> SeatHistory:
    name = quoted(str(path))
    if path.stat().st_size > MAX_FILE_MB * MEGABYTE:
        raise InputError(f"{name} is over {MAX_FILE_MB} MB, the limit.")
    try:
        file = msgspec.json.decode(decoded(path.read_bytes()), type=_File)
        if file.format > FORMAT:
            raise InputError(f"{name} is from a later Trick Arena. Install the site's wheel.")
        if file.sha256 == _digest(bytes(file.history)):
            return msgspec.json.decode(file.history, type=SeatHistory)
    except (ValueError, RecursionError):
        pass
    raise InputError(f"{name} is not a seat's file from a replay page, or it has been changed.")


def _digest(content: bytes) -> str:
    """Hash JSON without its spacing, which a browser may change as it saves the file."""
    return hashlib.sha256(msgspec.json.format(content, indent=-1)).hexdigest()
