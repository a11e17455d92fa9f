"""How a tournament goes on after a rename: with the names in its file, and in its records."""

from collections.abc import Iterable
from itertools import count

from arena.bots.bot_ref import BotRef
from arena.records.names import Names
from arena.records.settings import Entry, Renamed
from arena.store.roster import Roster
from arena.text import fold
from arena.tournament.file import TournamentFile


def with_present_names(file: TournamentFile, roster: Roster) -> TournamentFile:
    """Return the file as if each bot that it lists by an earlier name had its present one."""
    renamed = roster.earlier_names()
    for variant in file.variants:
        renamed.pop(fold(variant.variant_name), None)
    if not renamed:
        return file

    def present(ref: BotRef) -> BotRef:
        name = renamed.get(fold(ref.name))
        return ref._replace(text=ref.text.replace(ref.name, name, 1)) if name else ref

    return file._replace(
        bots=None if file.bots is None else list(map(present, file.bots)),
        baselines=tuple(map(present, file.baselines)),
        variants=tuple(map(present, file.variants)),
    )


def names_for(entries: Iterable[Entry], earlier: dict[str, Renamed]) -> Names:
    """Return the translation from a tournament's records, once it has these entries.

    A newcomer with a name that the records use for a renamed bot is recorded as `NAME@2`.
    """
    owners = {entry.name: entry.owner for entry in entries}
    # Another owner can have the name only if the renamed bot was removed from the home.
    renamed = {r: now for r, now in earlier.items() if owners.get(now.name, now.owner) == now.owner}
    known = {now.name for now in renamed.values()}
    for name, owner in owners.items():
        if name not in known and fold(name) in map(fold, renamed):
            labels = (f"{name}@{number}" for number in count(2))
            free = next(label for label in labels if fold(label) not in map(fold, renamed))
            renamed[free] = Renamed(name, owner, owner)
    return Names(renamed)
