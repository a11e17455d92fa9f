"""Each owner's source, written in the layout that plagiarism checkers read."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.bots.names import short_name_from
from arena.bots.snapshots import intact_files
from arena.contest.entrants import EntrantsBot, identical_entries
from arena.records.settings import Entry
from arena.store.home import Home
from arena.store.new_folder import copy_privately, new_folder
from arena.text import fold

# Windows keeps these for devices, and the others would make the folder look like a home.
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)|arena\.db", re.IGNORECASE)


class Written(NamedTuple):
    entry: Entry
    folder: Path | None
    """Its place in the folder that holds them all, or None if the snapshot is damaged."""
    identical_to: str


def write_sources(
    home: Home, bots: Mapping[str, Sequence[EntrantsBot]], folder: Path
) -> list[Written]:
    """Write a folder per owner. An owner's several bots each get a folder inside it."""
    chosen = {key: _worth_checking(own) for key, own in bots.items()}
    names = folder_names({key: own[0].owner or own[0].name for key, own in chosen.items()})
    identical = identical_entries(home, (entry for own in chosen.values() for entry in own))
    written = []
    with new_folder(folder, home) as staged:
        for key, own in chosen.items():
            inner = folder_names({entry.name: entry.name for entry in own})
            for entry in own:
                place = Path(names[key], inner[entry.name] if len(own) > 1 else "")
                snapshot = home.snapshots / entry.version
                files = intact_files(snapshot)
                for name in map(os.fsdecode, files or ()):
                    copy_privately(snapshot / name, staged / place / name)
                written.append(Written(entry, place if files else None, identical.get(entry, "")))
    return written


def _worth_checking(bots: Sequence[EntrantsBot]) -> list[Entry]:
    """Return an owner's bots, with those that were withdrawn unrated only if there is no other."""
    current = [bot for bot in bots if bot.is_rated or bot.is_frozen or not bot.is_withdrawn]
    return [bot.entry for bot in current or bots]


def folder_names(names: Mapping[str, str]) -> dict[str, str]:
    """Return a name under each key that is safe on any system, and distinct in any letter case."""
    stems = {key: short_name_from(name).rstrip(".") for key, name in names.items()}
    uses = Counter(map(fold, stems.values()))
    for key, stem in stems.items():
        if uses[fold(stem)] > 1 or _RESERVED.match(stem):
            # No stem holds a `+`, so nobody can choose a name that clashes with this one.
            stems[key] = f"{stem.replace('.', '-')}+{hashlib.sha256(key.encode()).hexdigest()[:12]}"
    return stems
