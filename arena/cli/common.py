"""What several commands share."""

from collections.abc import Collection, Iterable, Sequence

import click
from tabulate import tabulate

from arena.sandbox.cores import usable_cores
from arena.tournament.pool import MAX_WORKERS

sandbox_option = click.option(
    "--sandbox",
    type=click.Choice(["on", "off"], case_sensitive=False),
    default="on",
    callback=lambda context, option, value: value == "on",
    help="off runs bots with all of your rights: only for code that you trust.",
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    default=lambda: min(usable_cores(), MAX_WORKERS),
    help="How many matches to play at once. Default: one for each core.",
)


def note(message: str) -> None:
    click.echo(message, err=True)


def warn(message: str) -> None:
    note(f"Warning: {message}")


def complain(message: str) -> None:
    note(f"Error: {message}")


def table(
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    numeric: Collection[str] = (),
    style: str = "simple",
) -> str:
    """Cells are shown as they are: a bot may be called 007 or 1e3."""
    cells = list(rows)
    aligned = ["right" if header in numeric else "left" for header in headers] if cells else None
    return tabulate(cells, headers, tablefmt=style, disable_numparse=True, colalign=aligned)
