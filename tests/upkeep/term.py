"""A small played term, and ways to add to a copy of its home without running a bot."""

import csv
import io
import sqlite3
from contextlib import closing

from arena.bots.bot_store import BotStore
from arena.records.settings import Entry
from arena.sandbox.program import SandboxConfig
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import Invitation, Invitations, hash_of
from arena.store.roster import Roster
from arena.store.uploads import Sending, Uploads
from tests.support.sources import bot

ZOE, FORMULA = "Zoë Équipe", "=1+1"
CUP = 'games = "coch"\nboards = 6\nseed = 1\nbaselines = ["random"]\n'
LONG_AGO = "2001-02-03T04:05:06+00:00"


def chatty(mark):
    """A bot whose stderr holds the mark, and cannot be compressed away."""
    return bot(start=f"import helper; say('{mark}', os.urandom(20000).hex())")


def write_bot(arena, name, source):
    """It has two files, so it gets a build."""
    arena.write(f"{name}/bot.py", source)
    arena.write(f"{name}/helper.py", "")
    arena.write(f"{name}/bot.toml", 'games = ["coch"]')
    return name


def enter(arena, name, owner, files):
    """Enter a bot unchecked, and return its entry."""
    for file, content in files.items():
        arena.write(f"unchecked/{name}/{file}", content)
    home = Home(arena.home)
    with open_database(home, create=True) as database, home.workspace() as workspace:
        store = BotStore(home.snapshots, home.builds, SandboxConfig(str(workspace)))
        version = store.take(arena.folder / "unchecked" / name).version
        entry = Entry(name, owner, version, ("coch",))
        Roster(database).add(entry, name, lambda: None)
    return entry


def upload(arena, owner, outcome, at=None):
    """Store an upload that is still queued (None), was refused, or became this entry."""
    with open_database(Home(arena.home), create=True) as database:
        uploads = Uploads(database)
        sender = Invitation(owner, hash_of(Invitations(database).issue(owner)))
        number = uploads.add(sender, Sending("bot.py", None))
        if isinstance(outcome, Entry):
            uploads.accept(number, outcome, "accepted", 1)
        elif outcome:
            uploads.finish(number, outcome, "it crashed")
        if at:
            database.execute("UPDATE uploads SET received_at = ? WHERE id = ?", (at, number))
    return number


def sql(arena, statement, *arguments):
    with closing(sqlite3.connect(arena.home / "arena.db", isolation_level=None)) as database:
        return database.execute(statement, arguments).fetchall()


def entry_of(arena, name):
    with open_database(Home(arena.home), create=False) as database:
        return Roster(database).find(name).entry


def sheet_of(done):
    assert done.stdout.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(done.stdout[1:])))


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
