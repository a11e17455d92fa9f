"""The commands `export` and `verify`."""

import re
import sys
from typing import IO

import click

from arena.analysis.export import export_lines
from arena.analysis.verification import verify as verified
from arena.cli import epilogs
from arena.cli.common import format_option, reading
from arena.cli.sheets import RANKING_STYLES, print_rankings, wide_option
from arena.cli.terminal import note, warn
from arena.errors import InputError
from arena.reports.rankings import Report
from arena.store.home import Home
from arena.text import counted, printable
from arena.tournament.formats import format_of


@click.command()
@click.argument("tournament", required=False)
@click.option(
    "--private/--public",
    default=False,
    help="--private adds the details of faults, which quote what bots printed. Default: --public.",
)
@click.pass_obj
def export(home: Home, tournament: str | None, private: bool) -> None:
    """Print every board of a tournament, as JSON lines.

    TOURNAMENT is a tournament's name. Default: the most recently run.
    """
    with reading(home, tournament) as results:
        sys.stdout.buffer.writelines(export_lines(results, private))
        sys.stdout.flush()


@click.command(epilog=epilogs.VERIFY)
@click.argument("file", type=click.File("rb"))
@click.option(
    "--secret",
    help="The secret that `arena close` printed. Checks it against its hash, and checks every "
    "deal.",
)
@click.option(
    "--plan",
    metavar="HEX",
    help="The hash that `arena run` printed before play. Checks that the export has exactly "
    "that plan, and is complete.",
)
@format_option(*RANKING_STYLES)
@wide_option
def verify(file: IO[bytes], secret: str | None, plan: str | None, style: str, wide: bool) -> None:
    """Check every move and score in an export, and print the rankings that follow from them.

    It needs no home. FILE may be - for stdin.
    """
    secret = _hex(secret, "--secret", "`arena close` printed")
    plan = _hex(plan, "--plan", "`arena run` printed as the hash of the plan")
    key = None if secret is None else bytes.fromhex(secret)
    found = verified(file, key, plan)
    header, standings = found.header, found.standings
    name = printable(header.name)
    note(
        f"{name}: verified. Every move and score is correct on {counted(found.boards, 'board')} "
        f"in {counted(len(header.matches), 'match')}, and each match's tables had the same cards."
    )
    for warning in found.schedule.warnings:
        warn(warning)
    for each in found.schedule.notes:
        note(each)
    its_format = format_of(header.settings)
    if not plan:
        note("With --plan, its settings and entries would be checked against the plan's hash.")
    elif its_format.stops_by_clock(header.settings) and not header.settled:
        whole = counted(found.schedule.whole_rounds, "whole round")
        unplayed = counted(header.scheduled - len(header.matches), "match")
        note(
            f"It is the plan with that hash, stopped by its time limit after {whole}, with "
            f"{unplayed} unplayed in the rounds begun. An export cannot prove that no more was "
            "played."
        )
    else:
        note("It is the plan with that hash, finished.")
    note(
        "Every deal is the one that the secret gives.\n"
        if found.deals_checked
        else "With --secret, the deals would be checked against the hash too.\n"
    )
    hashed = printable(header.secret_hash)
    report = Report(
        *(name, hashed, None, standings, standings.games, standings.overall, {}, found.games),
        shows_hash=header.settings.seed is None,
        notice=its_format.notice,
    )
    print_rankings(report, style, wide)


def _hex(given: str | None, option: str, source: str) -> str | None:
    if given is not None and not re.fullmatch(r"[0-9a-fA-F]{64}", given.strip()):
        raise InputError(f"{option} takes the 64 hex digits that {source}.")
    return given and given.strip().lower()
