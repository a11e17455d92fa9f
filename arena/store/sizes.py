"""What a home and its tournaments take on the disk."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from arena.store.database import Database

_ITS_MATCHES = "SELECT id FROM matches WHERE tournament = :id"
_TOURNAMENT = f"""
    SELECT (SELECT total(length(fixture) + length(result)) FROM matches WHERE tournament = :id)
        + (SELECT total(length(seats) + length(boards)) FROM tables WHERE match IN ({_ITS_MATCHES}))
        + (SELECT total(length(summary)) FROM summaries WHERE match IN ({_ITS_MATCHES}))
        + (SELECT total(length(fixture)) FROM schedule WHERE tournament = :id)
        + (SELECT total(length(point)) FROM history WHERE tournament = :id)
"""


def size_of(*paths: Path) -> int:
    """Return the bytes in these files and folders. A file's hard links share its size."""
    total, unvisited = 0.0, list(map(str, paths))
    while unvisited:
        path = unvisited.pop()
        # A running command may remove it, and a bot may have made it unreadable or too deep.
        with suppress(OSError):
            status = os.lstat(path)
            if stat.S_ISDIR(status.st_mode):
                unvisited += (os.path.join(path, name) for name in os.listdir(path))
            else:
                total += status.st_size / max(status.st_nlink, 1)
    return round(total)


def tournament_size(database: Database, name: str) -> int:
    """Return the bytes in a tournament's records, with the matches that no longer count."""
    (number,) = database.execute("SELECT id FROM tournaments WHERE name = ?", (name,)).fetchone()
    return int(database.execute(_TOURNAMENT, {"id": number}).fetchone()[0])


def unused_space(database: Database) -> int:
    """Return the bytes of the database's file that hold nothing, and that new records will fill."""
    query = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
    return int(database.execute(query).fetchone()[0])
