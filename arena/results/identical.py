"""This module finds entries that are the same as another owner's. No public page may show that."""

from collections import defaultdict
from collections.abc import Iterable

from arena.bots.fingerprints import Fingerprint, fingerprint_of, handed_out
from arena.records.settings import Entry
from arena.store.home import Home
from arena.store.owners import holder_key
from arena.text import listed


def identical_entries(home: Home, entries: Iterable[Entry]) -> dict[Entry, str]:
    """Return what each entry is identical to, in words. Those that match nothing are left out."""
    by_version: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_version[entry.version].append(entry)
    groups: dict[Fingerprint, list[Entry]] = defaultdict(list)
    for version, same in by_version.items():
        groups[fingerprint_of(home.snapshots / version) or frozenset([version.encode()])] += same
    flags = {}
    for fingerprint, group in groups.items():
        for entry in group:
            if flag := handed_out().get(fingerprint) or _others_in_words(entry, group):
                flags[entry] = flag
    return flags


def _others_in_words(entry: Entry, group: Iterable[Entry]) -> str:
    others: dict[str, set[str]] = {"same version": set(), "same source": set()}
    for other in group:
        if holder_key(other) != holder_key(entry):
            kind = "same version" if other.version == entry.version else "same source"
            others[kind].add(other.owner or other.name)
    return "; ".join(f"{listed(sorted(names))} ({kind})" for kind, names in others.items() if names)
