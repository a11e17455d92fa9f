"""This module holds the command `logs`."""

import click

from arena.cli.common import announce_source, game_option, note, played_games
from arena.results.logs import logs_in
from arena.results.selection import select
from arena.store.database import open_database
from arena.store.home import Home


@click.command()
@click.argument("bot")
@game_option
@click.option(
    "--tournament",
    metavar="TOURNAMENT",
    help="Default: the tournament or comparison that last had the bot.",
)
@click.pass_obj
def logs(home: Home, bot: str, game: str | None, tournament: str | None) -> None:
    """Print a bot's faults and stderr, table by table."""
    is_silent = True
    with open_database(home, create=False) as database, database.reading():
        chosen = select(database, bot, tournament, game, latest=True)
        results = chosen.results
        announce_source(results, database)
        for match in (m for each in played_games(results, game) for m in chosen.matches(each)):
            for log in logs_in(results, match, chosen.bot):
                click.echo(log.as_text())
                is_silent = False
    if is_silent:
        note(f"{chosen.bot} had no fault, and wrote nothing to stderr.")
