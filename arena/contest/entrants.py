"""Each owner's bots, and which are the same as another owner's. No public page may show that."""

import codecs
import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.bots.manifest import FILE_NAME, GAMES_COMMENT
from arena.bots.snapshots import intact_files
from arena.bundled import bundled_bots, starters_folder
from arena.languages.bot_files import ARGUMENTS_FILE
from arena.records.settings import Entry, Tournament
from arena.store.home import Home
from arena.store.owners import holder_key, owner_key
from arena.store.results import Results
from arena.store.roster import Roster
from arena.text import listed

Fingerprint = frozenset[bytes]
"""A hash per file, and so no file's name."""


class EntrantsBot(NamedTuple):
    entry: Entry
    """The version that was rated, or else the one that was frozen, or else the latest."""
    is_rated: bool
    is_frozen: bool
    is_withdrawn: bool
    latest_version: str


def bots_by_owner(roster: Roster, results: Results | None) -> dict[str, list[EntrantsBot]]:
    """Return the bots under their `holder_key`, without bundled bots and ownerless baselines."""

    def key_of(entry: Entry) -> tuple[str, str]:
        return holder_key(entry), entry.name

    submitted = {key_of(bot.entry): bot for bot in roster.all()}
    entries = {key: bot.entry for key, bot in submitted.items()}
    frozen, rated, yardsticks = {}, {}, set()
    if results:
        tournament = results.tournament
        frozen = {key_of(entry): entry for entry in results.terms().frozen_entries}
        rated = {key_of(entry): entry for entry in tournament.entries}
        yardsticks = {*tournament.pins.bundled, *tournament.settings.baselines}
    bots = defaultdict(list)
    for key, entry in sorted((entries | frozen | rated).items()):
        if entry.owner or entry.name not in yardsticks:
            known = submitted.get(key)
            is_withdrawn, latest = (known.withdrawn, known.entry) if known else (False, entry)
            bot = EntrantsBot(entry, key in rated, key in frozen, is_withdrawn, latest.version)
            bots[key[0]].append(bot)
    return dict(bots)


def identical_entries(home: Home, entries: Iterable[Entry]) -> dict[Entry, str]:
    """Return what each entry is identical to, in words. Those that match nothing are left out."""
    by_version: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_version[entry.version].append(entry)
    groups: dict[Fingerprint, list[Entry]] = defaultdict(list)
    for version, same in by_version.items():
        groups[_fingerprint_of(home, version)] += same
    flags = {}
    for fingerprint, group in groups.items():
        for entry in group:
            if flag := _handed_out().get(fingerprint) or _others_in_words(entry, group):
                flags[entry] = flag
    return flags


def is_handed_out(home: Home, entry: Entry) -> bool:
    """Return whether a bot is an untouched starter, or a copy of a bundled bot."""
    return _fingerprint_of(home, entry.version) in _handed_out()


def has_rival_owners(tournament: Tournament) -> bool:
    return len({owner_key(entry.owner) for entry in tournament.entries if entry.owner}) > 1


def _fingerprint_of(home: Home, version: str) -> Fingerprint:
    snapshot = home.snapshots / version
    intact = (snapshot / os.fsdecode(name) for name in intact_files(snapshot) or ())
    # A damaged snapshot is identical only to the same version.
    return _fingerprint(intact) or frozenset([version.encode()])


def _others_in_words(entry: Entry, group: Iterable[Entry]) -> str:
    others: dict[str, set[str]] = {"same version": set(), "same source": set()}
    for other in group:
        if holder_key(other) != holder_key(entry):
            kind = "same version" if other.version == entry.version else "same source"
            others[kind].add(other.owner or other.name)
    return "; ".join(f"{listed(sorted(names))} ({kind})" for kind, names in others.items() if names)


@cache
def _handed_out() -> dict[Fingerprint, str]:
    """Return, by fingerprint, a description of each bot that comes with Trick Arena."""
    folders = {
        **{f"the untouched {each.name} starter": each for each in starters_folder().iterdir()},
        **{f"the bundled bot {name}": folder for name, folder in bundled_bots().items()},
    }
    found = {_fingerprint(filter(Path.is_file, at.glob("*"))): what for what, at in folders.items()}
    return {fingerprint: what for fingerprint, what in found.items() if fingerprint}


def _fingerprint(files: Iterable[Path]) -> Fingerprint:
    contents = (_plain(file.read_bytes()) for file in files if not _is_beside_the_source(file))
    return frozenset(hashlib.sha256(content).digest() for content in contents if content)


def _is_beside_the_source(file: Path) -> bool:
    return file.name.lower() in (FILE_NAME, ARGUMENTS_FILE, "readme", "readme.md", "readme.txt")


def _plain(content: bytes) -> bytes:
    """Return the content without what an editor or another system changes, or the games named."""
    if comment := GAMES_COMMENT.match(content):
        content = content[comment.end() :]
    return (
        content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n").strip()
    )
