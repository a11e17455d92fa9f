"""A seat's stderr, with the decision at which each part of it was written."""

import zlib
from collections import deque
from collections.abc import Callable, Iterator
from itertools import pairwise

from arena.records.match import LogMark, Place
from arena.sandbox.log import KEPT_AT_EACH_END, CappedLog, as_text, gap_of

MOST_BYTES = 512 * 1024
"""What is kept of one seat's stderr at one table, if it compresses as ordinary text does."""

_MOST_STORED_BYTES = 2 * KEPT_AT_EACH_END


class Prints(CappedLog):
    """A log that asks for the seat's place only when the bot writes, so silence costs nothing."""

    def __init__(self, place: Callable[[], Place]) -> None:
        super().__init__(MOST_BYTES - KEPT_AT_EACH_END)
        self._place = place
        self._last_place: Place | None = None
        self._head_starts: list[tuple[int, Place]] = []
        self._tail_starts: deque[tuple[int, Place]] = deque()

    def write(self, chunk: bytes) -> None:
        if chunk and (place := self._place()) != self._last_place:
            self._last_place, later = place, self._tail_starts
            is_in_head = self.written <= self._head_bytes
            (self._head_starts if is_in_head else later).append((self.written, place))
            while len(later) > 1 and later[1][0] <= self.written - KEPT_AT_EACH_END:
                later.popleft()
        super().write(chunk)

    def marked_text(self) -> tuple[str, list[LogMark]]:
        """Return what is kept, and where each place's part of it starts."""
        texts, marks, length = [], [], 0
        for place, content, is_gap in self._parts():
            marks.append(LogMark(length, *place, is_gap))
            texts.append(as_text(content))
            length += len(texts[-1])
        return "".join(texts), marks

    def _parts(self) -> Iterator[tuple[Place, bytes, bool]]:
        kept = bytes(self._head + self._tail)
        head, tail = kept[:-KEPT_AT_EACH_END], kept[-KEPT_AT_EACH_END:]
        # Noise takes no more of the organiser's disk than its two ends would.
        while len(head) > KEPT_AT_EACH_END and len(zlib.compress(head + tail)) > _MOST_STORED_BYTES:
            head = head[: max(len(head) // 2, KEPT_AT_EACH_END)]
        tail_start = self.written - len(tail)
        if tail_start == len(head):
            head, tail, tail_start = kept, b"", self.written
        starts = [*self._head_starts, *self._tail_starts, (self.written, Place(0, 0, 0))]
        for (start, place), (end, _) in pairwise(starts):
            if start < len(head):
                yield place, head[start:end], False
            if start <= len(head) < min(end, tail_start):
                yield place, gap_of(tail_start - len(head)), True
            if end > tail_start:
                yield place, tail[max(start - tail_start, 0) : end - tail_start], False
