"""This module prints CSV that is meant to be opened in a spreadsheet."""

import csv
import errno
import os
import stat
import sys
from collections.abc import Iterable, Sequence

from arena.cli.formats import spreadsheet_cell


def print_sheet(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write the whole sheet to stdout, or raise `OSError`. Its BOM tells Excel that it is UTF-8."""
    if sys.stdout is None:
        raise OSError(errno.EBADF, "stdout is closed")
    descriptor = sys.stdout.fileno()
    with open(descriptor, "w", encoding="utf-8-sig", newline="", closefd=False) as sheet:
        csv.writer(sheet).writerows([headers, *(map(spreadsheet_cell, row) for row in rows)])
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.fsync(descriptor)  # A network disk may report a failure only now.
