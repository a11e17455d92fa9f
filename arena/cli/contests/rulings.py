"""The organiser's rulings: `publish`, `extend` and `disqualify`."""

from datetime import UTC, datetime

import click

from arena.bots.names import valid_owner
from arena.cli.common import warn_of_frozen
from arena.cli.terminal import note, warn
from arena.contest.owner_changes import known_owner
from arena.errors import InputError
from arena.records.settings import Entry
from arena.store.database import Database, open_database
from arena.store.home import Home
from arena.store.owners import is_same_owner
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, Extensions, StoredTerms
from arena.store.tournaments import Tournaments
from arena.submission.lookup import origin_of, submitted_bot
from arena.text import listed, printable, quoted
from arena.tournament.deadline import deadline_in, time_in_words
from arena.tournament.formats import format_of
from arena.tournament.keeper import StandingsKeeper

_MAX_REASON = 500


@click.command()
@click.argument("tournament")
@click.option("--undo", is_flag=True, help="Take it off the site again.")
@click.pass_obj
def publish(home: Home, tournament: str, undo: bool) -> None:
    """Show another tournament, such as a final, on the live site."""
    with open_database(home, create=False) as database, database.writing():
        name = Tournaments(database).named(tournament).tournament.name
        StoredTerms(database).change(name, is_published=not undo)
    state = ("no longer published") if undo else "published on this home's site"
    click.echo(f"{name}: {state}.")


@click.command()
@click.argument("owner", required=False)
@click.argument("time", required=False)
@click.option("--undo", is_flag=True, help="Cancel the owner's extension.")
@click.pass_obj
def extend(home: Home, owner: str | None, time: str | None, undo: bool) -> None:
    """Let OWNER upload until TIME, after the deadline. With no OWNER, list the extensions.

    Write TIME as 2031-06-02T18:00+02:00. With no offset, it is this machine's local time.
    """
    if (owner is None and undo) or (owner is not None and undo == (time is not None)):
        raise InputError("give an owner and a time, or an owner and --undo.")
    until = None if time is None else deadline_in(time)
    with open_database(home, create=False) as database:
        extensions = Extensions(database)
        if owner is None:
            lines = [f"{each}: until {time_in_words(at)}" for each, at in extensions.all().items()]
            click.echo("\n".join(map(printable, lines)) or "No owner has an extension.")
            return
        with database.writing():
            owner = known_owner(database, home, valid_owner(owner))
            extensions.set(owner, until)
        if until:
            warn_of_frozen(database)
    state = f"may upload until {time_in_words(until)}" if until else "has no extension"
    click.echo(f"{printable(owner)}: {state}.")
    if until and until < datetime.now(UTC):
        warn("that time has passed.")


@click.command()
@click.argument("name")
@click.option("--reason", metavar="TEXT", help="The site and the export show this.")
@click.option("--undo", is_flag=True, help="Put the bot back, with its results.")
@click.pass_obj
def disqualify(home: Home, name: str, reason: str | None, undo: bool) -> None:
    """Take a bot and its variants out of all rankings, and refuse its owner's uploads.

    Its records are kept. After the next run, exports leave its boards out.
    """
    reason = printable(" ".join((reason or "").split()))
    if undo == bool(reason):
        raise InputError('give --reason "TEXT", which is public, or else --undo.')
    if len(reason) > _MAX_REASON:
        raise InputError(f"--reason: it is longer than the limit of {_MAX_REASON} characters.")
    with open_database(home, create=False) as database:
        rulings = Disqualifications(database)
        with database.writing():
            entry = submitted_bot(name, Roster(database)).entry
            variants = _variants_of(entry, database, home)
            if not undo:
                rulings.add(entry, reason, variants)
            elif rulings.find(entry):
                rulings.remove(entry)
            else:
                raise InputError(f"{entry.name} is not disqualified.")
        absent_from = _rate_again(entry.name, variants, database, home)
    if undo:
        click.echo(f"{entry.name}: no longer disqualified.")
        if absent_from:
            note(f"It comes back at the next run of: {', '.join(absent_from)}.")
    else:
        uploads = f" Uploads of {quoted(entry.owner)} are refused." if entry.owner else ""
        click.echo(f"{entry.name}: disqualified. Its records are kept.{uploads}")
        if variants:
            click.echo(f"Out with it: {listed(sorted({each.name for each in variants}))}.")


def _variants_of(bot: Entry, database: Database, home: Home) -> set[Entry]:
    """Return the entries, played or frozen, that are this bot under another name."""
    entries = {entry for frozen in StoredTerms(database).frozen().values() for entry in frozen}
    tournaments = Tournaments(database)
    for name in tournaments.names():
        with database.skipping_damage():
            entries.update(tournaments.named(name).tournament.unbundled_entries())
    others = (e for e in entries if e.name != bot.name and is_same_owner(e.owner, bot.owner))
    return {entry for entry in others if origin_of(entry, home, database) == bot}


def _rate_again(bot: str, variants: set[Entry], database: Database, home: Home) -> list[str]:
    """Store new standings where the bot is an entry, so that no page has to compute them.

    Return the tournaments that were last run without it, apart from ladders.
    """
    absent_from, tournaments = [], Tournaments(database)
    for name in tournaments.names():
        with database.skipping_damage():
            tournament = tournaments.named(name).tournament
            is_entry = any(entry.name == bot or entry in variants for entry in tournament.entries)
            if is_entry or bot in tournament.pins.left_out:
                StandingsKeeper(home).refreshed(database, name)
            if (
                not is_entry
                and bot in tournament.pins.left_out
                and not format_of(tournament.settings).is_live
            ):
                absent_from.append(name)
    return absent_from
