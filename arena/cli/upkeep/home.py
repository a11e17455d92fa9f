"""The commands `tournaments`, `prune` and `backup`."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from arena.cli import epilogs
from arena.cli.terminal import note, table, warn
from arena.errors import DamageError
from arena.store.database import Database, read_database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.rulings import StoredTerms, Terms
from arena.store.sizes import size_of, tournament_size
from arena.store.tournaments import Tournaments
from arena.text import printable
from arena.tournament.formats import format_of
from arena.upkeep.backup import back_up
from arena.upkeep.pruning import Pruning

_DEFAULT_DAYS = 14
_MAX_DAYS = 10_000


@click.command()
@click.pass_obj
def tournaments(home: Home) -> None:
    """List the tournaments with their state and size, the most recently run first."""
    with read_database(home) as database:
        names = Tournaments(database).names()
        rows = [_row_of(database, home, name) for name in names]
        rows += [
            (printable(name), ", ".join(["not run yet", *_rulings(terms)]), "", "", "")
            for name, terms in StoredTerms(database).all().items()
            if name not in names
        ]
    if rows:
        headers = ("tournament", "state", "bots", "matches", "size")
        click.echo(table(headers, rows, headers[2:]) + "\n")
    else:
        note("This home has no tournament yet. Start one with `arena run`.")
    parts = {
        "the database": size_of(*home.path.glob(f"{home.database.name}*")),
        "snapshots": size_of(home.snapshots),
        "builds": size_of(home.builds),
        "packages": size_of(home.path / "packages"),
    }
    total = max(size_of(home.path), sum(parts.values()))
    parts["logs and other files"] = total - sum(parts.values())
    shares = ", ".join(f"{part} {_in_units(size)}" for part, size in parts.items())
    click.echo(f"The home takes {_in_units(total)}: {shares}.")


@click.command(epilog=epilogs.PRUNE)
@click.option(
    "--older-than",
    "days",
    metavar="DAYS",
    type=click.IntRange(0, _MAX_DAYS),
    default=_DEFAULT_DAYS,
    help=f"Remove logs and refused uploads that are older than this. Default: {_DEFAULT_DAYS}.",
)
@click.option("--yes", "-y", is_flag=True, help="Remove without asking.")
@click.option("--dry-run", is_flag=True, help="Only list what would be removed.")
@click.pass_obj
def prune(home: Home, days: int, yes: bool, dry_run: bool) -> None:
    """Remove old logs, unneeded builds and refused uploads, after listing them and asking.

    Results, replays and every entered version stay. It is safe while a server or a tournament is
    running.
    """
    pruning = Pruning(home, datetime.now(UTC) - timedelta(days=days), warn)
    if not pruning.items:
        click.echo("Nothing would go.")
        if days:
            note(f"Logs and refused uploads stay for {days} days. --older-than changes that.")
        return
    rows = [(what, amount, _in_units(size)) for what, amount, size in pruning.items]
    rows.append(("in all", "", _in_units(sum(item.size for item in pruning.items))))
    click.echo(table(("would go", "amount", "size"), rows, ("size",)))
    if dry_run or not (yes or _is_confirmed()):
        note(f"Nothing was removed.{'' if dry_run else ' Add --yes to remove it without asking.'}")
        return
    before = size_of(home.path)
    unused = pruning.carry_out()
    click.echo(
        f"Removed. The home took {_in_units(before)}, and takes {_in_units(size_of(home.path))}."
    )
    if unused:
        note(
            f"New records will fill the {_in_units(unused)} that is free inside the database. The "
            "file shrinks only if you prune while no server or tournament is running."
        )


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.pass_obj
def backup(home: Home, folder: Path) -> None:
    """Copy the home to DIR, which is a new or empty folder.

    It is safe while a server or a tournament is running. Tournament files are not in the home, so
    copy those yourself.
    """
    damage = back_up(home, folder)
    click.echo(f"{printable(str(folder))}: written, {_in_units(size_of(folder))}.")
    note(f"It opens as a home: {Home(folder).command_line('tournaments')}")
    for each in damage:
        warn(each)
    if damage:
        raise DamageError("the home is damaged, and so is this copy. Keep your earlier ones.")


def _row_of(database: Database, home: Home, name: str) -> tuple[str, ...]:
    size = _in_units(tournament_size(database, name))
    with database.skipping_damage():
        results = Tournaments(database).named(name)
        played, scheduled = results.counting_count(), results.scheduled_count()
        settings = results.tournament.settings
        is_unfinished = played < scheduled and not format_of(settings).stops_by_clock(settings)
        matches = f"{played:,} of {scheduled:,}" if is_unfinished else f"{played:,}"
        state = ", ".join(_states(results, home, is_unfinished))
        return printable(name), state, f"{len(results.tournament.entries):,}", matches, size
    return printable(name), "damaged", "", "", size


def _states(results: Results, home: Home, is_unfinished: bool) -> list[str]:
    states = [label] if (label := format_of(results.tournament.settings).label) else []
    if results.is_closed():
        states.append("closed")
    elif home.is_running(results.tournament.name):
        states.append("running")
    elif not states:
        states.append("unfinished" if is_unfinished else "finished")
    return [*states, *_rulings(results.terms())]


def _rulings(terms: Terms) -> list[str]:
    return ["frozen"] * bool(terms.frozen_at) + ["published"] * terms.is_published


def _is_confirmed() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and click.confirm("Remove these?", err=True)


def _in_units(size: int) -> str:
    for unit, scale in (("GB", 2**30), ("MB", 2**20), ("kB", 2**10)):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size} B"
