"""The database's tables, as the steps that lead from each schema to the next.

A new database takes every step too. A released step is never changed: add another.
"""

import sqlite3
import zlib
from contextlib import suppress
from typing import Any

from msgspec.json import decode, encode
from msgspec.structs import replace

from arena.records.match import SeatReport
from arena.records.settings import HOUSE, Entry, Fixture, Pins
from arena.store.damage import UNREADABLE, checksum, require_checksum

# Columns of type BLOB hold the JSON of a record, unless a comment says otherwise.
_FIRST = """
CREATE TABLE bots (
    key TEXT PRIMARY KEY,  -- the name, folded
    withdrawn INTEGER NOT NULL
);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL REFERENCES bots,
    entry BLOB NOT NULL,
    source TEXT NOT NULL,  -- the name of its file or folder
    submitted_at TEXT NOT NULL
);
CREATE INDEX submissions_by_bot ON submissions (key);
CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,  -- the path that it was last run from
    secret BLOB NOT NULL,  -- 32 bytes
    settings BLOB NOT NULL,
    entries BLOB NOT NULL,
    run_order INTEGER,  -- highest for the one run last, and null for a comparison
    closed INTEGER NOT NULL DEFAULT 0,
    standings BLOB,
    standings_are_current INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE schedule (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    position INTEGER NOT NULL,
    match TEXT NOT NULL,
    game TEXT NOT NULL,
    fixture BLOB NOT NULL,
    PRIMARY KEY (tournament, position)
) WITHOUT ROWID;
CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    match TEXT NOT NULL,
    fixture BLOB NOT NULL,
    finished_at TEXT NOT NULL,
    luck BLOB NOT NULL,  -- the key to its deals
    result BLOB NOT NULL,
    UNIQUE (tournament, match)
);
CREATE TABLE tables (
    match INTEGER NOT NULL REFERENCES matches,
    number INTEGER NOT NULL,
    seats BLOB NOT NULL,  -- JSON, compressed with zlib
    boards BLOB NOT NULL,  -- JSON lines, compressed with gzip
    PRIMARY KEY (match, number)
);
CREATE TABLE summaries (
    match INTEGER NOT NULL REFERENCES matches,
    bot TEXT NOT NULL,
    fault_kinds TEXT NOT NULL,  -- those in the summary, joined by spaces, to search by
    summary BLOB NOT NULL,
    PRIMARY KEY (match, bot)
) WITHOUT ROWID;
CREATE TABLE invitations (
    owner TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE
);
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL REFERENCES invitations,
    token_hash TEXT NOT NULL,  -- of the token that it came with
    file_name TEXT NOT NULL,
    bot TEXT,  -- the name asked for, if any
    received_at TEXT NOT NULL,
    state TEXT NOT NULL,  -- waiting, checking, accepted or refused
    report TEXT NOT NULL
);
CREATE INDEX uploads_by_owner ON uploads (owner);
CREATE TABLE upload_queue (
    upload INTEGER PRIMARY KEY REFERENCES uploads,
    content BLOB NOT NULL  -- the file as it came
)
"""


_SECOND = """
ALTER TABLE tournaments ADD COLUMN pins BLOB;
ALTER TABLE tournaments ADD COLUMN checksum INTEGER;  -- of secret, settings, entries and pins
ALTER TABLE tournaments ADD COLUMN standings_checksum INTEGER;
ALTER TABLE matches ADD COLUMN checksum INTEGER;  -- of fixture, luck and result
CREATE TABLE redone (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    match TEXT NOT NULL,
    kept_as TEXT NOT NULL,  -- the id that the earlier record now has in matches
    bots TEXT NOT NULL  -- those whose faults were the reason, joined by spaces
)
"""
_FIFTH = """
CREATE TABLE setups (
    version TEXT PRIMARY KEY,
    setup BLOB,  -- null for a version from before schema 5
    checksum INTEGER
)
"""
_SIXTH = """
CREATE TABLE terms (
    tournament TEXT PRIMARY KEY,  -- its name, since it need not have been run
    terms BLOB NOT NULL,
    checksum INTEGER NOT NULL
);
CREATE TABLE extensions (
    owner TEXT PRIMARY KEY,
    deadline TEXT NOT NULL
);
CREATE TABLE disqualifications (
    key TEXT PRIMARY KEY REFERENCES bots,
    bot TEXT NOT NULL,
    owner TEXT NOT NULL,
    reason TEXT NOT NULL,
    decided_at TEXT NOT NULL
);
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    bot TEXT NOT NULL,
    point BLOB NOT NULL
);
CREATE INDEX history_by_bot ON history (tournament, bot);
CREATE TABLE sessions (
    id_hash TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL,
    started_at TEXT NOT NULL
);
ALTER TABLE invitations ADD COLUMN revoked_at TEXT;
ALTER TABLE uploads ADD COLUMN content_hash TEXT;
ALTER TABLE uploads ADD COLUMN entered_as TEXT;  -- the bot's name, once it is accepted
ALTER TABLE uploads ADD COLUMN version TEXT
"""
_SEVENTH = """
-- The name and version of each entry that was made from the bot.
ALTER TABLE disqualifications ADD COLUMN variants BLOB NOT NULL DEFAULT '[]'
"""
_EIGHTH = """
CREATE INDEX schedule_by_match ON schedule (tournament, match);
CREATE TABLE totals (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    game TEXT NOT NULL,
    bot TEXT NOT NULL,
    totals BLOB NOT NULL,
    PRIMARY KEY (tournament, game, bot)
);
CREATE TABLE totals_heads (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments,  -- with no row here, it has no totals
    checksum INTEGER NOT NULL,
    head BLOB NOT NULL
);
CREATE TABLE check_times (
    version TEXT NOT NULL,
    game TEXT NOT NULL,
    move_seconds REAL NOT NULL,
    start_seconds REAL NOT NULL,
    PRIMARY KEY (version, game)
) WITHOUT ROWID;
ALTER TABLE tournaments ADD COLUMN closed_standings BLOB;
ALTER TABLE tournaments ADD COLUMN closed_checksum INTEGER
"""
_NINTH = """
CREATE TABLE audits (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    bot TEXT NOT NULL,  -- empty, like the version, for the findings between bots
    version TEXT NOT NULL,
    audit BLOB NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (tournament, bot, version)
)
"""
_TENTH = """
ALTER TABLE submissions ADD COLUMN note TEXT NOT NULL DEFAULT '';
ALTER TABLE uploads ADD COLUMN note TEXT NOT NULL DEFAULT '';
ALTER TABLE uploads ADD COLUMN snapshot TEXT;  -- the stored version that it brings, with no file
ALTER TABLE uploads ADD COLUMN trial BLOB;  -- null for an upload that is to be entered
ALTER TABLE uploads ADD COLUMN seconds REAL;  -- what a trial took
ALTER TABLE uploads ADD COLUMN ended_at TEXT;  -- of a trial
CREATE INDEX trials_by_end ON uploads (ended_at) WHERE ended_at IS NOT NULL
"""
_BUNDLED_WITH_SCHEMA_1 = ("greedy", "heuristic", "passive", "random", "search")


def _to_schema_1(connection: sqlite3.Connection) -> None:
    _execute(connection, _FIRST)


def _to_schema_2(connection: sqlite3.Connection) -> None:
    _execute(connection, _SECOND)
    for number, entries in connection.execute("SELECT id, entries FROM tournaments").fetchall():
        pins = encode(Pins(_bundled_in(connection, number, entries)))
        connection.execute("UPDATE tournaments SET pins = ? WHERE id = ?", (pins, number))
    connection.create_function("checksum_of", -1, checksum)
    connection.execute("UPDATE matches SET checksum = checksum_of(fixture, luck, result)")
    # Schema 1's standings had wrong means beside a Cego bot that faulted.
    connection.execute(
        "UPDATE tournaments SET checksum = checksum_of(secret, settings, entries, pins), "
        "standings_checksum = checksum_of(standings), standings_are_current = 0"
    )


def _to_schema_3(connection: sqlite3.Connection) -> None:
    """Record which faults came before a bot was ready, which only their details said until now.

    From this schema on, settings may also hold house rules, which an earlier release would ignore.
    """
    faulted = "SELECT match FROM summaries WHERE fault_kinds != ''"
    rows = connection.execute(f"SELECT rowid FROM tables WHERE match IN ({faulted})").fetchall()
    for (row,) in rows:
        with suppress(*UNREADABLE):  # Reading the match reports that.
            (seats,) = connection.execute(
                "SELECT seats FROM tables WHERE rowid = ?", (row,)
            ).fetchone()
            reports = decode(zlib.decompress(seats), type=list[SeatReport])
            for report in reports:
                report.failed_starts.extend(
                    board
                    for board, fault in report.first_faults
                    if fault.detail.endswith(" (before it was ready)")
                )
            seats = zlib.compress(encode(reports))
            connection.execute("UPDATE tables SET seats = ? WHERE rowid = ?", (seats, row))


def _to_schema_4(connection: sqlite3.Connection) -> None:
    """Drop the stored standings, which have no groups or times. A closed one's are its table.

    From this schema on, settings may also hold keys that an earlier release would ignore.
    """
    connection.execute("UPDATE tournaments SET standings = NULL WHERE NOT closed")
    connection.execute("UPDATE tournaments SET standings_are_current = 0")


def _to_schema_5(connection: sqlite3.Connection) -> None:
    """Store each version's setup. Those that are here already keep the basic recipe."""
    _execute(connection, _FIFTH)
    entries: list[Entry] = []
    for (entry,) in connection.execute("SELECT entry FROM submissions"):
        with suppress(*UNREADABLE):
            entries.append(decode(entry, type=Entry))
    for listed, pins in connection.execute("SELECT entries, pins FROM tournaments"):
        with suppress(*UNREADABLE):
            entries += decode(listed, type=tuple[Entry, ...])
            entries += decode(pins, type=Pins).bundled.values()
    versions = sorted({(entry.version,) for entry in entries})
    connection.executemany("INSERT INTO setups (version) VALUES (?)", versions)


def _to_schema_6(connection: sqlite3.Connection) -> None:
    _execute(connection, _SIXTH)


def _to_schema_7(connection: sqlite3.Connection) -> None:
    """Add the variants of a disqualified bot. From this schema on, an upload can be `replaced`."""
    _execute(connection, _SEVENTH)


def _to_schema_8(connection: sqlite3.Connection) -> None:
    """Keep each closed tournament's table, and drop all other standings, to be rated afresh."""
    _execute(connection, _EIGHTH)
    closed = connection.execute(
        "SELECT id, standings, standings_checksum, standings_are_current, "
        "(SELECT count(*) FROM schedule JOIN matches USING (tournament, match) "
        "WHERE tournament = tournaments.id) FROM tournaments WHERE closed"
    )
    for number, content, stored_checksum, are_current, matches in closed.fetchall():
        with suppress(*UNREADABLE):
            require_checksum(stored_checksum, content)
            standings = decode(content)
            if "rate_by" not in standings:  # Earlier steps took it for out of date.
                are_current = standings["matches_played"] == matches
                _add_groups(standings)
            if are_current:
                del standings["head_to_head"]
                content = encode(standings)
                connection.execute(
                    "UPDATE tournaments SET closed_standings = ?, closed_checksum = ? WHERE id = ?",
                    (content, checksum(content), number),
                )
    connection.execute("UPDATE tournaments SET standings = NULL, standings_are_current = 0")


def _to_schema_9(connection: sqlite3.Connection) -> None:
    _execute(connection, _NINTH)


def _to_schema_10(connection: sqlite3.Connection) -> None:
    """Add notes and trials. From this schema on, a seat's log may have marks."""
    _execute(connection, _TENTH)


STEPS = (
    *(_to_schema_1, _to_schema_2, _to_schema_3, _to_schema_4),
    *(_to_schema_5, _to_schema_6, _to_schema_7, _to_schema_8, _to_schema_9, _to_schema_10),
)
SCHEMA_VERSION = len(STEPS)


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Take the steps that the database lacks in one transaction, so that a kill changes nothing."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for step in STEPS[version_of(connection) :]:
            step(connection)
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _bundled_in(connection: sqlite3.Connection, number: int, entries: bytes) -> dict[str, Entry]:
    """Return the bundled bots that a tournament of schema 1 was being played with."""
    bundled: dict[str, Entry] = {}
    with suppress(*UNREADABLE):  # Reading the tournament reports that, and the others still open.
        for entry in decode(entries, type=tuple[Entry, ...]):
            if entry.name in _BUNDLED_WITH_SCHEMA_1:
                bundled[entry.name] = entry
        if "heuristic" in bundled:
            bundled[HOUSE] = replace(bundled["heuristic"], name=HOUSE)
        for (stored,) in connection.execute(
            "SELECT fixture FROM schedule WHERE tournament = ? AND game = 'cego' LIMIT 1", (number,)
        ).fetchall():
            fixture = decode(stored, type=Fixture)
            if fixture.bots[-1:] == (HOUSE,):
                bundled[HOUSE] = Entry(HOUSE, "", fixture.versions[-1], (fixture.game,))
    return bundled


def _add_groups(standings: dict[str, Any]) -> None:
    """Give standings from before schema 4 their groups, and drop their tables by mean score."""
    standings["games_by_score"] = {}
    for ranking in (*standings["games"].values(), standings["overall"]):
        group, close = 0, {pair["bots"][1] for pair in ranking["unsettled"]}
        for row in ranking["rows"]:
            row["group"] = group = group + (row["bot"] not in close)


def _execute(connection: sqlite3.Connection, script: str) -> None:
    # Not executescript, which would commit first.
    for statement in script.split(";"):
        connection.execute(statement)
