"""This module shortens the workers' log, whose records each start with their local time."""

import re
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

_TIME = re.compile(rb"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")


def bytes_before(log: Path, before: datetime) -> int:
    """Return how many bytes at the start of the log hold records from up to this time."""
    last = before.astimezone().replace(tzinfo=None).isoformat(" ", "seconds").encode()
    count = 0
    with suppress(FileNotFoundError), log.open("rb") as lines:
        for line in lines:
            if (time := _TIME.match(line)) and time[0] > last:
                break
            count += len(line)
    return count


def remove_before(log: Path, before: datetime) -> None:
    """Move the later records to the start of the same file, which running workers hold open."""
    if count := bytes_before(log, before):
        with log.open("rb", buffering=0) as later, log.open("r+b") as start:
            later.seek(count)
            shutil.copyfileobj(later, start)
            start.truncate()
