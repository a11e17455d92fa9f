"""The head and the tail of a program's output."""

KEPT_AT_EACH_END = 32 * 1024


class CappedLog:
    def __init__(self, head_bytes: int = KEPT_AT_EACH_END) -> None:
        self.written = 0
        self._head_bytes = head_bytes
        self._head = bytearray()
        self._tail = b""

    def write(self, chunk: bytes) -> None:
        self.written += len(chunk)
        room = self._head_bytes - len(self._head)
        self._head += chunk[:room]
        self._tail = (self._tail + chunk[room:])[-KEPT_AT_EACH_END:]

    def last(self, size: int) -> bytes:
        return bytes(self._head[-size:] + self._tail)[-size:] if size else b""

    def text(self) -> str:
        dropped = self.written - len(self._head) - len(self._tail)
        return as_text(self._head + gap_of(dropped) + self._tail)


def gap_of(dropped: int) -> bytes:
    return f"\n[... {dropped:,} bytes left out ...]\n".encode() if dropped else b""


def as_text(output: bytes | bytearray) -> str:
    return output.decode(errors="backslashreplace")
