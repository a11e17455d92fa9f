"""Renaming a team, and removing an owner, wherever the home knows of them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.bot_ref import BotRef, local_name
from arena.bots.names import name_from_file, valid_name
from arena.contest.class_import.team_outcomes import absentees, forget_team, rename_team
from arena.errors import InputError
from arena.records.names import Names
from arena.records.settings import Entry, Renamed
from arena.store.database import Database
from arena.store.home import Home
from arena.store.owners import Invitations, is_same_owner
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, Extensions, StoredTerms
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads
from arena.submission.submitter import is_reserved, names_after
from arena.text import fold, listed, printable, quoted, suggestion


class Renaming(NamedTuple):
    """A change of an owner's name and of one bot's. Either may be absent, and is then empty."""

    old_owner: str
    new_owner: str
    old_bot: str = ""
    new_bot: str = ""
    versions: frozenset[str] = frozenset()
    """Those of a bot with no owner, which tell it from a namesake that is given by path."""

    def applied(self, entry: Entry) -> Entry:
        """Return an entry under its new names, which for most are those that it has."""
        if not is_same_owner(entry.owner, self.old_owner):
            return entry
        is_by_path = not entry.owner and (
            entry.name == local_name(self.old_bot) or entry.version not in {"", *self.versions}
        )
        if BotRef(entry.name).name == self.old_bot and not is_by_path:
            entry = replace(entry, name=self.new_bot + entry.name.removeprefix(self.old_bot))
        return replace(entry, owner=self.new_owner)


def rename(database: Database, home: Home, old: str, new: str) -> tuple[Renaming, list[Results]]:
    """Rename a team, or a bot with no owner. Return that, and the tournaments that it is in."""
    with database.writing():
        renaming = _renaming(database, home, old, new)
        changed = [each for each in _tournaments(database) if _rename_in(each, renaming, database)]
        Roster(database).rename(renaming.applied)
        Disqualifications(database).rename(renaming.applied)
        StoredTerms(database).rename(renaming.applied)
        if renaming.old_owner:
            old, new = renaming.old_owner, renaming.new_owner
            Extensions(database).rename(old, new)
            Uploads(database).rename_bot(old, renaming.old_bot, renaming.new_bot)
            Invitations(database).rename(old, new)
            # Last, since files cannot be rolled back.
            rename_team(home, old, new, _report_names(renaming, Roster(database)))
    return renaming, changed


def forget(database: Database, home: Home, given: str) -> tuple[str, list[str], int]:
    """Remove an owner on whom no result depends.

    Return the owner, their withdrawn bots, and the number of their uploads.
    """
    with database.writing():
        owner, roster = known_owner(database, home, given), Roster(database)
        _require_no_part_in_play(database, home, owner)
        bots = [bot.entry.name for bot in roster.all() if is_same_owner(bot.entry.owner, owner)]
        for bot in bots:
            roster.remove(bot)
        Extensions(database).set(owner, None)
        uploads = Uploads(database).remove_all_of(owner)
        Invitations(database).remove(owner)
        forget_team(home, owner, filter(None, (*bots, _name_if_entered(owner, roster))))
    return owner, bots, uploads


def known_owner(database: Database, home: Home, given: str) -> str:
    """Return the home's spelling of an owner, or refuse one that it does not know."""
    known = _owners(database, home)
    if owner := next((each for each in known if is_same_owner(each, given)), None):
        return owner
    if (bot := Roster(database).find(given)) and bot.entry.owner:
        cure = f"That is a bot of the owner {quoted(bot.entry.owner)}."
    elif known:
        cure = suggestion(given, list(map(printable, known)))
    else:
        cure = "Nobody has been invited to this home."
    raise InputError(f"unknown owner {quoted(given)}. {cure}")


def _owners(database: Database, home: Home) -> list[str]:
    imported = (owner for owner, _ in absentees(home))
    return list(dict.fromkeys(filter(None, (*Roster(database).owners(), *imported))))


def _tournaments(database: Database) -> Iterator[Results]:
    for name in Tournaments(database).names():
        with database.skipping_damage():
            yield Tournaments(database).named(name)


def _entries_in_play(database: Database) -> Iterator[tuple[str, Entry]]:
    """Yield each entry that is played or frozen, with its tournament's name."""
    for results in _tournaments(database):
        yield from ((results.tournament.name, entry) for entry in results.tournament.entries)
    for name, entries in StoredTerms(database).frozen().items():
        yield from ((name, entry) for entry in entries)


# Choosing the names


def _renaming(database: Database, home: Home, old: str, new: str) -> Renaming:
    roster, owners = Roster(database), _owners(database, home)
    taken = {fold(bot.entry.name) for bot in roster.all()}
    taken |= {fold(BotRef(entry.name).name) for _, entry in _entries_in_play(database)}

    def is_free(name: str, own: str) -> bool:
        return not is_reserved(name) and (fold(name) == fold(own) or fold(name) not in taken)

    bot = roster.find(old)
    if bot and not bot.entry.owner and not any(is_same_owner(each, old) for each in owners):
        name, new = bot.entry.name, valid_name(new)
        _require_other(name, new)
        if not is_free(new, name):
            raise InputError(f"the name {quoted(new)} is reserved or taken. Choose another.")
        versions = frozenset(entry.version for entry, _ in roster.history(name))
        return Renaming("", "", name, new, versions)
    owner = known_owner(database, home, old)
    _require_other(owner, new)
    for other in owners:
        if fold(other) == fold(new) and not is_same_owner(other, owner):
            raise InputError(
                f"{quoted(other)} is already an owner, and two teams cannot be merged.",
                hint="If that one was made by mistake, remove it first: "
                + home.command_line("revoke", other, "--forget"),
            )
    return _with_its_bot(Renaming(owner, new), roster, is_free)


def _with_its_bot(
    renaming: Renaming, roster: Roster, is_free: Callable[[str, str], bool]
) -> Renaming:
    """Add the bot that an import or an upload has called after the owner, if there is one."""
    owner = renaming.old_owner
    own = {fold(b.entry.name): b.entry for b in roster.all() if is_same_owner(b.entry.owner, owner)}
    plain, longer = map(fold, names_after(owner))
    whole = fold(name_from_file(owner))
    numbered = (key for key in own if re.fullmatch(rf"{re.escape(whole)}_\d+", key))
    bot = next((own[key].name for key in (longer, plain, whole, *numbered) if key in own), None)
    if bot is None:
        return renaming
    names = names_after(renaming.new_owner)
    if name := next((each for each in names if is_free(each, bot)), None):
        return renaming._replace(old_bot=bot, new_bot=name)
    raise InputError(f"its bot cannot be called {quoted(names[0])}: that is reserved or taken.")


def _require_other(old: str, new: str) -> None:
    if old == new:
        raise InputError(f"{quoted(old)} already has that name.")


def _report_names(renaming: Renaming, roster: Roster) -> tuple[str, str] | None:
    """Return the old and the new name under which an import reports on the team."""
    if renaming.old_bot:
        return renaming.old_bot, renaming.new_bot
    old, new = (_name_if_entered(each, roster) for each in (renaming.old_owner, renaming.new_owner))
    return (old, new) if old and new else None


def _name_if_entered(owner: str, roster: Roster) -> str | None:
    return next((n for n in names_after(owner) if not (is_reserved(n) or roster.find(n))), None)


# In the tournaments


def _rename_in(results: Results, renaming: Renaming, database: Database) -> bool:
    """Note the new names beside a tournament's records, and return whether it has any of them."""
    tournament = results.recorded.tournament
    before = tournament.pins.renamed
    names, renamed = Names(before), dict(before)
    recorded = [Entry(name, now.earlier_owner, "", ()) for name, now in before.items()]
    recorded += [*tournament.entries, *_absent_bots(results, renaming, Roster(database))]
    for entry in {each.name: each for each in recorded}.values():
        if (now := renaming.applied(names.entry(entry))) == entry:
            renamed.pop(entry.name, None)
        else:
            renamed[entry.name] = Renamed(now.name, now.owner, entry.owner)
    if renamed != before:
        Tournaments(database).set_renamed(results, renamed)
    return renamed != before


def _absent_bots(results: Results, renaming: Renaming, roster: Roster) -> Iterator[Entry]:
    """Yield the bots that a tournament has played or left out, and that are no entry of it now."""
    tournament = results.recorded.tournament
    known = {*tournament.bots_in(), *tournament.pins.renamed}
    for bot in (each.entry for each in roster.all()):
        if bot.name not in known and renaming.applied(bot) != bot:
            versions = {entry.version for entry, _ in roster.history(bot.name)}
            played = results.recorded.versions_of(bot.name)
            if bot.name in tournament.pins.left_out or not versions.isdisjoint(played):
                yield bot


def _require_no_part_in_play(database: Database, home: Home, owner: str) -> None:
    def refusal(cause: str, cure: str) -> InputError:
        return InputError(f"{quoted(owner)} is not removed, since {cause}. {cure}")

    if bots := Roster(database).bots_of(owner):
        cure = "Withdraw the bot first with `arena withdraw`, or use `arena rename` to fix a name."
        raise refusal(f"they have entered {listed(bots)}", cure)
    if ruling := Disqualifications(database).of_owner(owner):
        raise refusal(f"{ruling.bot} is disqualified", "Undo that first.")
    entries = _entries_in_play(database)
    if names := sorted({name for name, entry in entries if is_same_owner(entry.owner, owner)}):
        cure = "A withdrawn bot leaves a tournament at its next run, unless it is frozen or closed."
        raise refusal(f"they have an entry in {listed(names)}", cure)
    checking = (each.owner for each in Uploads(database).queued() if each.state == "checking")
    if any(is_same_owner(each, owner) for each in checking) and home.takes_uploads():
        cure = "Try again when the check has ended."
        raise refusal("an upload of theirs is being checked", cure)
