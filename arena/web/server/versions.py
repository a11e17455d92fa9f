"""An owner's versions: the list on their page, their files, and their seats at a table."""

import os
import tempfile
import zipfile
from http import HTTPStatus
from typing import IO, NamedTuple

from arena.analysis.boards import StoredBoard
from arena.bots.snapshots import intact_files
from arena.errors import DamageError, InputError
from arena.records.rank_history import Standing, standings_by_bot
from arena.records.settings import Entry
from arena.store.database import Database
from arena.store.home import Home
from arena.store.owners import is_same_owner
from arena.store.renamed_results import as_present
from arena.store.results import Results
from arena.store.roster import Roster
from arena.submission.lookup import version_meant
from arena.text import quoted
from arena.web.server.admission import RefusalError

LISTED_VERSIONS = 50


class OwnVersion(NamedTuple):
    entry: Entry
    submitted_at: str
    note: str
    is_latest: bool
    tables: dict[str, Standing]
    """Its last standing: overall if it had one, or else in each game."""


def versions_of(
    database: Database, results: Results | None, owner: str
) -> dict[str, list[OwnVersion]]:
    """Return the versions of each of the owner's bots, the latest first."""
    roster, found = Roster(database), {}
    standings = results.stored_standings()[0] if results else None
    for latest in (bot.entry for bot in roster.all() if is_same_owner(bot.entry.owner, owner)):
        name, notes = latest.name, roster.notes(latest.name)
        points = results.history.of(name) if results else []
        last = {point.version: point.tables for point in points if point.tables}
        if results and standings and not last:  # An earlier release kept no history.
            rated = (each.version for each in results.tournament.entries if each.name == name)
            last = dict.fromkeys(rated, standings_by_bot(standings).get(name, {}))
        own: dict[str, OwnVersion] = {}
        for entry, at in roster.history(name):
            tables = last.get(entry.version, {})
            tables = {"overall": tables["overall"]} if "overall" in tables else tables
            version = OwnVersion(entry, at, notes.get(entry.version, ""), entry == latest, tables)
            own.setdefault(entry.version, version)
        found[name] = list(own.values())[:LISTED_VERSIONS]
    return found


def own_version(database: Database, owner: str, bot: str, prefix: str) -> Entry:
    roster = Roster(database)
    history = roster.history(roster.present_name(bot, owner))
    own = {entry.version: entry for entry, _ in history if is_same_owner(entry.owner, owner)}
    if not own:
        raise RefusalError(HTTPStatus.FORBIDDEN, f"you have no bot {quoted(bot)}.")
    try:
        return own[version_meant(bot, prefix.strip().lower(), own)]
    except InputError as error:
        raise RefusalError(HTTPStatus.NOT_FOUND, str(error)) from None


def zip_of(home: Home, version: str) -> IO[bytes]:
    """Return a temporary file that holds a version's files."""
    folder = home.snapshots / version
    if (files := intact_files(folder)) is None:
        raise DamageError(f"the files of version {version[:8]} are damaged. Tell the organiser.")
    packed = tempfile.TemporaryFile()  # noqa: SIM115 (the reply closes it)
    with zipfile.ZipFile(
        packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        for name in sorted(map(os.fsdecode, files)):
            archive.write(folder / name, name)
    packed.seek(0)
    return packed


def own_seats(board: StoredBoard, database: Database, owner: str) -> list[int]:
    """Return the seats at which a version of one of the owner's bots sat."""
    results, roster = as_present(board.results), Roster(database)
    entries = [*results.tournament.entries]
    for bot in roster.all():
        if is_same_owner(bot.entry.owner, owner):
            entries += (entry for entry, _ in roster.history(bot.entry.name))
    own = {(entry.name, entry.version) for entry in entries if is_same_owner(entry.owner, owner)}
    match = results.match(board.match.fixture.id)
    assert match is not None
    bots = list(zip(match.fixture.bots, match.fixture.versions, strict=True))
    return [seat for seat, at in enumerate(match.tables[board.table].seating) if bots[at] in own]
