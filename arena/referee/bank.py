"""The account of the time that a seat may spend under `average_seconds`."""

from collections.abc import Iterable

from arena.records.match import Allowance, SeatReport
from arena.records.settings import Limits


class Bank:
    """The time of one seat at one table. A new process does not refill it."""

    def __init__(self, limits: Limits, is_empty: bool = False) -> None:
        assert limits.average_seconds
        self.allowances: list[Allowance] = []
        self.start_seconds = limits.start_seconds
        """The time that is left for starting processes."""
        self._move_seconds = limits.move_seconds
        self._balance = 0.0 if is_empty else limits.move_seconds
        self._average_seconds = limits.average_seconds
        self._whole_start_seconds = limits.start_seconds

    @property
    def unspent(self) -> float:
        return self._balance + self.start_seconds

    def open_decision(self, board: int, request: int) -> tuple[float, float]:
        """Add a decision's gain, and return the seconds to tell the bot and those to hold it to."""
        self._balance += self._average_seconds
        allowed = min(self._balance, self._move_seconds)
        milliseconds = int(allowed * 1000 + 1e-6)  # In binary, 1.001 * 1000 is under 1001.
        if request == 1 or milliseconds != self.allowances[-1][2]:
            self.allowances.append((board, request, milliseconds))
        return milliseconds / 1000, allowed

    def pay_for_decision(self, seconds: float) -> None:
        self._balance = max(0.0, self._balance - seconds)

    def pay_for_start(self, seconds: float) -> None:
        self.start_seconds = max(0.0, self.start_seconds - seconds)

    def late_decision(self) -> str:
        """Return the detail of a timeout in the open decision, before it is paid for."""
        if self._balance >= self._move_seconds:
            return f"gave no reply within move_seconds ({self._move_seconds:g} s)"
        return f"used up the time that average_seconds ({self._average_seconds:g} s) gives it"

    def late_start(self) -> str:
        return f"used up start_seconds ({self._whole_start_seconds:g} s)"


class RecordedBank(Bank):
    """A bank that tells a bot what it was told at a table, whatever it spends now."""

    def __init__(self, limits: Limits, allowances: Iterable[Allowance]) -> None:
        super().__init__(limits)
        self._changes = {(board, request): ms for board, request, ms in allowances}
        self._milliseconds = 0

    def open_decision(self, board: int, request: int) -> tuple[float, float]:
        self._milliseconds = self._changes.get((board, request), self._milliseconds)
        return self._milliseconds / 1000, self._move_seconds

    def pay_for_decision(self, seconds: float) -> None:
        pass


def recorded_bank(limits: Limits, report: SeatReport) -> RecordedBank | None:
    """Return the bank that gives a seat its recorded lines, or None if it played with none."""
    return RecordedBank(limits, report.allowances or ()) if limits.average_seconds else None
