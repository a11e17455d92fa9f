"""The head and the tail of a program's output."""

KEPT_AT_EACH_END = 32 * 1024


class CappedLog:
    def __init__(self) -> None:
        self.written = 0
        self._head = b""
        self._tail = b""

    def write(self, chunk: bytes) -> None:
        self.written += len(chunk)
        room = KEPT_AT_EACH_END - len(self._head)
        self._head += chunk[:room]
        self._tail = (self._tail + chunk[room:])[-KEPT_AT_EACH_END:]

    def last(self, size: int) -> bytes:
        return (self._head + self._tail)[-size:] if size else b""

    def text(self) -> str:
        dropped = self.written - len(self._head) - len(self._tail)
        gap = f"\n[... {dropped:,} bytes left out ...]\n".encode() if dropped else b""
        return (self._head + gap + self._tail).decode(errors="backslashreplace")
