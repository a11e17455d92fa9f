"""Detecting records that have changed on the disk, which SQLite does not notice."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from arena.errors import DamageError
from arena.text import printable

UNREADABLE = (ValueError, TypeError, EOFError, RecursionError, gzip.BadGzipFile, zlib.error)
"""What decoding or unpacking a damaged record raises. A lost or null row gives a TypeError."""
CURE_FOR_A_MATCH = "run the tournament again if it is not closed"


def checksum(*columns: object) -> int:
    return zlib.crc32(b"\0".join(each if isinstance(each, bytes) else b"" for each in columns))


def require_checksum(stored: object, *columns: object) -> None:
    if checksum(*columns) != stored:
        raise ValueError("the checksum differs")


@contextmanager
def decoding(record: str, cure: str = "", hint: str = "") -> Iterator[None]:
    """Turn a failure to decode into a `DamageError` that names the record."""
    try:
        yield
    except UNREADABLE:
        text = f"the record of {record} is damaged. Restore the home from a copy"
        raise DamageError(f"{text}, or {cure}." if cure else f"{text}.", hint) from None


def decoding_match(match: str) -> AbstractContextManager[None]:
    return decoding(f"the match {printable(str(match))}", CURE_FOR_A_MATCH)
