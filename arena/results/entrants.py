"""This module lists each owner's bots, at the versions that count in a tournament."""

from collections import defaultdict
from typing import NamedTuple

from arena.records.settings import Entry
from arena.store.owners import holder_key
from arena.store.results import Results
from arena.store.roster import Roster


class EntrantsBot(NamedTuple):
    entry: Entry
    """This is the version that was rated, or else the one that was frozen, or else the latest."""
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
