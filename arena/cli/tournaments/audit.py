"""The command `audit`."""

import json
from collections.abc import Iterator, Sequence

import click

from arena.analysis.audit import USUAL_TABLES, Audited, audit_bot
from arena.analysis.selection import entry_name, house_entries
from arena.cli.common import (
    format_option,
    reading,
    sandbox_option,
    warn_if_unconfined,
    warn_of_unavailable_games,
)
from arena.cli.terminal import progress_bar, table, warn
from arena.execution.runtime import open_runtime
from arena.records.settings import HOUSE
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.store.tournaments import Tournaments

_MEANINGS = {
    "repeats": "alone, it made the recorded choices at the tables tried.",
    "varies": "its lone runs differ from each other, so the audit can say nothing of it. It has "
    "its own randomness, or thinks until a clock runs out.",
    "suspect": "its lone runs agree with each other, and differ from the record. That is a reason "
    "to read its code, and no proof.",
}


@click.command()
@click.argument("tournament", required=False)
@click.option("--bot", "bots", multiple=True, metavar="BOT", help="Default: every bot but house.")
@click.option(
    "--tables",
    type=click.IntRange(1, 10**9),
    help=f"How many to try per bot and game. Default: {USUAL_TABLES}, or fewer for a slow bot.",
)
@format_option("table", "json")
@sandbox_option
@click.pass_obj
def audit(
    home: Home,
    tournament: str | None,
    bots: tuple[str, ...],
    tables: int | None,
    style: str,
    sandbox: Sandbox,
) -> None:
    """Send each bot its recorded lines again, alone, and see whether it chooses the same.

    A bot that used only its messages does. TOURNAMENT is a name. Default: the one run last.
    """
    with reading(home, tournament) as results:  # So that a mistake makes no home.
        name = results.tournament.name
    with open_runtime(home, sandbox, alone=True) as runtime:
        results = Tournaments(runtime.database).named(name)
        wanted = {entry_name(results, bot, runtime.database) for bot in bots}
        entries = [each for each in results.tournament.entries if each.name in wanted or not bots]
        warn_of_unavailable_games(results, "The audit leaves it out.")
        if HOUSE in wanted:
            entries += house_entries(results)
        warn_if_unconfined(runtime.sandbox_config)
        layout = "{n_fmt} of {total_fmt} bots, {remaining} left"
        with progress_bar(entries, bar_format=layout, leave=False) as bar:
            audits = [audit_bot(entry, results, runtime, tables) for entry in bar]
    for each in audits:
        if not each.tables:
            warn(f"{each.entry.name} has no recorded choice, so its verdict says nothing.")
    if style == "json":
        click.echo(json.dumps({"tournament": name, "bots": list(map(_as_data, audits))}, indent=2))
    else:
        click.echo("\n".join(_as_text(audits, name, home)))


def _as_data(audited: Audited) -> dict[str, object]:
    data: dict[str, object] = {
        "bot": audited.entry.name,
        "verdict": audited.verdict,
        "version": audited.entry.version,
        "tables": audited.tables,
        "decisions": audited.decisions,
    }
    if audited.evidence:
        place, difference = audited.evidence
        data |= {**difference._asdict(), "board": audited.board, "seat": place.seat}
    return data


def _as_text(audits: Sequence[Audited], tournament: str, home: Home) -> Iterator[str]:
    rows = ([a.entry.name, a.verdict, f"{a.tables:,}", f"{a.decisions:,}"] for a in audits)
    yield table(("bot", "verdict", "tables", "decisions"), rows, ("tables", "decisions"))
    yield ""
    for verdict, meaning in _MEANINGS.items():
        if any(each.verdict == verdict for each in audits):
            yield f"{verdict}: {meaning}"
    for each in audits:
        if each.evidence and each.board:
            (_, _, seat), difference = each.evidence
            recorded = f"played {difference.recorded}" if difference.recorded else "started"
            alone = (
                f"plays {difference.chosen}"
                if difference.chosen
                else f"has a fault ({difference.fault})"
            )
            yield (
                f"\n{each.entry.name}: on board {each.board}, deal {difference.deal}, move "
                f"{difference.move}, it {recorded} in seat {seat}, but alone it {alone}."
            )
            words = ("replay", each.board, "--seat", str(seat), "--tournament", tournament)
            yield f"  {home.command_line(*words)}"
