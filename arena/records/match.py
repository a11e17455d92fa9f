"""What goes to the referee for one match, and what comes back."""

import gzip
import io
from collections.abc import Iterable, Iterator

import msgspec

from arena.engine.cards import Layout
from arena.errors import FaultKind
from arena.records.settings import Fixture, Limits
from arena.sandbox.program import MEGABYTE, Program, SandboxConfig

Number = int | float
Seating = tuple[int, ...]
"""For each seat, the index of its bot in the fixture."""


class MatchSpec(msgspec.Struct, frozen=True):
    fixture: Fixture
    programs: tuple[Program, ...]
    seatings: tuple[Seating, ...]
    boards: int
    key: bytes
    """The key to this match's deals, and to no other's."""
    limits: Limits
    sandbox_config: SandboxConfig


class Fault(msgspec.Struct, frozen=True):
    seat: int
    kind: FaultKind
    deal: int
    move: int
    detail: str


class DealRecord(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    dealer: int
    hands: tuple[tuple[str, ...], ...]
    cego: tuple[str, ...] = ()
    moves: list[tuple[int, str]]
    points: tuple[Number, ...]

    @property
    def layout(self) -> Layout:
        return Layout(self.hands, self.cego)


class BoardRecord(msgspec.Struct, frozen=True):
    deals: list[DealRecord]
    scores: tuple[Number, ...]
    faults: list[Fault]


class SeatReport(msgspec.Struct, frozen=True):
    """How one seat's processes behaved at one table."""

    log: str
    first_faults: list[tuple[int, Fault]]
    """With their boards' numbers. The forfeits that follow the last one are not listed."""
    decisions: int
    seconds: float
    slowest_seconds: float


class TableResult(msgspec.Struct, frozen=True):
    seating: Seating
    scores: list[tuple[Number, ...]]
    """By board, then seat."""
    faults: tuple[int, ...]
    """How many each seat has."""


class MatchResult(msgspec.Struct, frozen=True):
    """All that the rankings need of a match."""

    fixture: Fixture
    rules: int
    tables: tuple[TableResult, ...]
    confined: bool


class TableRecord(msgspec.Struct, frozen=True):
    boards: bytes
    """Packed, or a long match would fill the memory of each process that it crosses."""
    seats: tuple[SeatReport, ...]


class ContractTally(msgspec.Struct):
    bid: int = 0
    made: int = 0
    points: Number = 0


class Summary(msgspec.Struct):
    """One bot's part in one match, so that a page need not unpack its boards."""

    decisions: int = 0
    seconds: float = 0.0
    slowest_seconds: float = 0.0
    has_log: bool = False
    contracts: dict[str, ContractTally] = {}
    faults: dict[FaultKind, int] = {}
    first_fault: tuple[int, int, Fault] | None = None
    """With the numbers of its table and its board."""


class MatchRecord(msgspec.Struct, frozen=True):
    result: MatchResult
    tables: tuple[TableRecord, ...]
    key: bytes
    summaries: dict[str, Summary]


def pack_boards(boards: Iterable[BoardRecord]) -> bytes:
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3, mtime=0) as lines:
        for board in boards:
            lines.write(msgspec.json.encode(board) + b"\n")
    return packed.getvalue()


def unpack_boards(packed: bytes) -> Iterator[BoardRecord]:
    with gzip.open(io.BytesIO(packed)) as lines:
        yield from map(msgspec.json.Decoder(BoardRecord).decode, lines)


def check_packing(packed: bytes) -> None:
    """Raise if the bytes are damaged, which unpacking would notice only after the last board."""
    with gzip.open(io.BytesIO(packed)) as content:
        while content.read(MEGABYTE):
            pass


def board_id(match: str, table: int, number: int) -> str:
    return f"{match}-{table}-{number}"
