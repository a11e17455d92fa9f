"""Each owner's bots, and which are the same as another owner's. No public page may show that."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from arena.bots.fingerprints import Fingerprint, fingerprint_of, handed_out
from arena.records.settings import Entry
from arena.store.home import Home
from arena.store.owners import holder_key
from arena.store.results import Results
from arena.store.roster import Roster
from arena.text import listed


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
