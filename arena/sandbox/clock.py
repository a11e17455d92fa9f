"""The time that a process is charged while it owes a reply."""

import time
from collections.abc import Callable

from arena.errors import FaultError
from arena.sandbox import usage

TICK = 0.01
FINE_TICK = 0.001

# However busy the host, a reply comes within the allowance times this, plus the margin.
_WALL_FACTOR = 20
_WALL_MARGIN = 30.0
# A longer gap between looks means that the referee itself was held up.
_LONGEST_TICK = 0.25
# A fine clock looks less often as a move goes on: it can then miss this share of the charge.
_SHARE_BETWEEN_LOOKS = 1 / 8


class Clock:
    """A clock that counts CPU time and time asleep or blocked, but not time queueing for a core.

    `start` is the CPU time of the last reply, so work done since then out of turn is charged too.
    """

    def __init__(self, pid: int, start: float, allowance: float) -> None:
        self._pid = pid
        self._start = self.cpu = start
        self._allowance = allowance
        self._idle = self._wall = self._delay = 0.0
        self._was_idle = False
        self._looked = time.monotonic()

    @property
    def used(self) -> float:
        return self.cpu - self._start + self._idle

    def until_look(self) -> float:
        """Return the seconds until the next sample.

        The schedule is fixed: a sample taken after each output would never see the bot asleep.
        """
        return self._looked + TICK - time.monotonic()

    def look(self, is_logging: bool) -> None:
        """Sample the process. While it `is_logging`, it may be waiting for us to empty a pipe."""
        now, cpu, delay = time.monotonic(), usage.cpu_seconds(self._pid), usage.own_delay()
        interval = min(now - self._looked, _LONGEST_TICK)
        is_idle = not usage.wants_to_run(self._pid)
        # Idle at one end alone may mean that it has just replied, after a long wait in the queue.
        if is_idle and self._was_idle:
            excused = delay - self._delay if is_logging else 0.0
            self._idle += max(0.0, interval - (cpu - self.cpu) - excused)
        self._wall += interval
        self._looked, self.cpu, self._delay, self._was_idle = now, cpu, delay, is_idle
        self._enforce()

    def stop(self) -> None:
        self.cpu = usage.cpu_seconds(self._pid)
        self._enforce()

    def _enforce(self) -> None:
        if self.used > self._allowance or (
            self._wall > self._allowance * _WALL_FACTOR + _WALL_MARGIN
        ):
            raise LateError(self._allowance, mostly_idle=self._idle > self.cpu - self._start)


class FineClock(Clock):
    """A clock that also counts short sleeps, which add up under a limit on the average.

    It counts sleep only around the moments at which it sees it. Wall time less the time in the run
    queue would be simpler, but would charge a bot for a disk, a CPU quota or a busy hypervisor.
    """

    _period = FINE_TICK

    def until_look(self) -> float:
        return self._looked + self._period - time.monotonic()

    def look_closely(self, is_waiting_for_us: Callable[[], bool]) -> None:
        """Sample the process. If it is asleep, the function says whether that is our doing."""
        interval = min(time.monotonic() - self._looked, _LONGEST_TICK)
        is_idle = not usage.wants_to_run(self._pid) and not is_waiting_for_us()
        self._count(interval, is_idle)

    def stop(self) -> None:
        self._count(min(time.monotonic() - self._looked, _LONGEST_TICK), is_idle=False)

    def _count(self, interval: float, is_idle: bool) -> None:
        cpu = usage.cpu_seconds(self._pid)
        if is_idle and cpu == self.cpu:
            self._idle += interval
        elif is_idle or self._was_idle:
            # It ran too, and may have queued for most of the interval.
            self._idle += max(0.0, min(FINE_TICK, interval - (cpu - self.cpu)))
        self._wall += interval
        self._looked, self.cpu, self._was_idle = time.monotonic(), cpu, is_idle
        longest = min(TICK, self.used * _SHARE_BETWEEN_LOOKS, self._allowance - self.used)
        self._period = FINE_TICK if is_idle else max(FINE_TICK, longest)
        self._enforce()


class LateError(FaultError):
    def __init__(self, allowance: float, mostly_idle: bool) -> None:
        super().__init__("timeout", f"gave no reply within {allowance:g} s")
        self.mostly_idle = mostly_idle
