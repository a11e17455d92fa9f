"""What goes to the referee for one match, and what comes back."""

import gzip
import io
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from arena.engine.cards import Layout
from arena.errors import FaultKind
from arena.records.games import GameInfo
from arena.records.settings import Fixture, Limits
from arena.sandbox.program import MEGABYTE, Program, SandboxConfig

Number = int | float
Seating = tuple[int, ...]
"""For each seat, the index of its bot in the fixture."""
Allowance = tuple[int, int, int]
"""A board's number, a request's id, and the milliseconds that the request allowed."""

STARTING = -1
"""The move of a place at which a process was not ready yet."""


class Place(NamedTuple):
    """A moment at a table. Once a board is over, `deal` is past its last."""

    board: int
    deal: int
    move: int


class LogMark(NamedTuple):
    """Where the part of a log starts that was written at one place."""

    start: int
    board: int
    deal: int
    move: int
    is_gap: bool
    """Whether the part only says that all from this place to the next mark's is left out."""


class MatchSpec(msgspec.Struct, frozen=True):
    fixture: Fixture
    game: GameInfo
    programs: tuple[Program, ...]
    seatings: tuple[Seating, ...]
    boards: int
    key: bytes
    """The key that gives this match's deals, and no other's."""
    limits: Limits
    sandbox_config: SandboxConfig
    keeps_points: bool = False
    """Whether the result also holds what rating by points needs."""
    most_seconds: float = math.inf
    """A seat that takes longer at a table, to start or to think, causes an `OverrunError`."""


class Fault(msgspec.Struct, frozen=True):
    seat: int
    kind: FaultKind
    deal: int
    move: int
    detail: str


class DealRecord(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    dealer: int
    hands: tuple[tuple[str, ...], ...]
    blind: tuple[str, ...] = msgspec.field(default=(), name="cego")  # Its key in format 1.
    stock: tuple[str, ...] = ()
    moves: list[tuple[int, str]]
    points: tuple[Number, ...]

    @property
    def layout(self) -> Layout:
        return Layout(self.hands, self.blind, self.stock)


class BoardRecord(msgspec.Struct, frozen=True):
    deals: list[DealRecord]
    scores: tuple[Number, ...]
    faults: list[Fault]


class SeatReport(msgspec.Struct, frozen=True):
    """How one seat's processes behaved at one table."""

    log: str
    first_faults: list[tuple[int, Fault]]
    """Each fault with its board's number. The forfeits after the last are not listed."""
    decisions: int
    seconds: float
    slowest_seconds: float
    failed_starts: list[int] = []
    """The boards on which a process faulted before it was ready, and so was sent only hello."""
    start_seconds: float = 0.0
    """The time that its processes were charged in all for starting."""
    allowances: list[Allowance] | msgspec.UnsetType = msgspec.UNSET
    """Under a bank, each process's first allowance and every change to it."""
    unstarted_from: int | msgspec.UnsetType = msgspec.UNSET
    """The board from which on it was sent nothing, having used up `start_seconds`."""
    log_marks: list[LogMark] | msgspec.UnsetType = msgspec.UNSET
    """A log from before schema 10 has none."""


class TableResult(msgspec.Struct, frozen=True, omit_defaults=True):
    seating: Seating
    scores: list[tuple[Number, ...]]
    """The scores by board, and then by seat."""
    faults: tuple[int, ...]
    """The number of each seat's faults."""
    sums_before_forfeits: dict[int, Number] = {}
    """By number, each board that has the forfeit score, unless its sum is zero."""
    points: list[list[tuple[Number, ...]]] = []
    """The points by board, deal and seat, kept only for rating by points."""
    faulted: dict[int, list[int]] = {}
    """The seats that faulted, by the number of each board that had faults."""


class MatchResult(msgspec.Struct, frozen=True):
    """All that the rankings need of a match."""

    fixture: Fixture
    rules: int
    tables: tuple[TableResult, ...]
    confined: bool


class TableRecord(msgspec.Struct, frozen=True):
    boards: bytes
    """The boards, packed so that a long match does not fill the memory of each process."""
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
    """The numbers of a table and a board, and the fault there."""
    start_seconds: float = 0.0

    def add(self, more: "Summary") -> None:
        self.decisions += more.decisions
        self.seconds += more.seconds
        self.start_seconds += more.start_seconds
        self.slowest_seconds = max(self.slowest_seconds, more.slowest_seconds)
        self.has_log |= more.has_log
        self.first_fault = self.first_fault or more.first_fault
        for fault, count in more.faults.items():
            self.faults[fault] = self.faults.get(fault, 0) + count
        for kind, tally in more.contracts.items():
            so_far = self.contracts.setdefault(kind, ContractTally())
            so_far.bid += tally.bid
            so_far.made += tally.made
            so_far.points += tally.points


class MatchRecord(msgspec.Struct, frozen=True):
    result: MatchResult
    tables: tuple[TableRecord, ...]
    key: bytes
    summaries: dict[str, Summary]


def pack_boards(boards: Iterable[BoardRecord]) -> bytes:
    packed = io.BytesIO()
    file = gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3, mtime=0)
    # Each turn of the compressor has to fetch its tables again, so it gets few and long ones.
    with io.BufferedWriter(file, MEGABYTE) as lines:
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
