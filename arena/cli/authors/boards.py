"""The commands `boards` and `logs`, which find what a bot did."""

import heapq
import sys
from itertools import islice
from typing import get_args

import click

from arena.analysis.boards import Listed, boards_of
from arena.analysis.logs import logs_in
from arena.analysis.selection import entry_name, select
from arena.cli.common import announce_source, game_option, played_games
from arena.cli.terminal import note, table
from arena.errors import FaultKind, InputError
from arena.store.database import read_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments


@click.command()
@click.option("--bot", metavar="BOT", help="Only boards that this bot played.")
@click.option("--against", metavar="BOT", help="Only boards on which this bot was an opponent.")
@game_option
@click.option(
    "--fault",
    type=click.Choice(["any", *get_args(FaultKind)], case_sensitive=False),
    is_flag=False,
    flag_value="any",
    help="Only boards with a fault, or with this kind of fault. With --bot, only its faults.",
)
@click.option(
    "--worst",
    is_flag=True,
    help="List the lowest scores first: those of --bot, or otherwise of any seat.",
)
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    default=20,
    help="How many to list for each game; 0 for all. Default: 20.",
)
@click.option(
    "--tournament", metavar="TOURNAMENT", help="Default: the most recently run tournament."
)
@click.pass_obj
def boards(
    home: Home,
    bot: str | None,
    against: str | None,
    game: str | None,
    fault: str | None,
    worst: bool,
    limit: int,
    tournament: str | None,
) -> None:
    """Find boards, and their ids for `arena replay`.

    An id names one board at one table. With --bot or --worst, a row has one seat's score, and then
    the mean score of whoever held the same cards at the other tables.
    """
    found: list[Listed] = []
    with read_database(home) as database:
        named = against if bot is None else bot
        chosen = None if named is None else select(database, named, tournament, game, latest=False)
        results = chosen.results if chosen else Tournaments(database).named(tournament)
        found_as = chosen.bot if chosen else None
        if bot is None:
            opponent = found_as
        else:
            bot, opponent = found_as, against and entry_name(results, against, database)
        if bot and bot == opponent:
            raise InputError(f"--bot and --against both mean {bot}. Give two different bots.")
        if tournament is None:
            announce_source(results, database)
        for each in played_games(results, game):
            matches = chosen.matches(each) if chosen else results.counting(each)
            matches = (match for match in matches if not opponent or opponent in match.fixture.bots)
            matching = (board for m in matches for board in boards_of(results, m, bot, fault))
            if worst:
                found += heapq.nsmallest(limit or sys.maxsize, matching, key=Listed.badness)
            else:
                found += islice(matching, limit or None)
    if not found:
        note("No board matches.")
        return
    of_one_seat = ("seat", "score", "same cards at other tables")
    headers = ("id", "game", "seats", *(of_one_seat if bot or worst else ("scores",)), "faults")
    click.echo(table(headers, (_row(each, bool(bot or worst)) for each in found), of_one_seat))


def _row(listed: Listed, of_one_seat: bool) -> list[str]:
    board, seat, faults = listed
    if of_one_seat:
        scores = [str(seat), f"{board.scores[seat]:g}", f"{board.score_elsewhere(seat):z.3g}"]
    else:
        scores = [" ".join(f"{score:g}" for score in board.scores)]
    kinds = ", ".join(f"seat {fault.seat} {fault.kind}" for fault in faults)
    return [board.id, board.match.fixture.game, " ".join(board.seats), *scores, kinds]


@click.command()
@click.argument("bot")
@game_option
@click.option(
    "--tournament",
    metavar="TOURNAMENT",
    help="Default: the tournament or comparison that last had the bot.",
)
@click.option("--faults", is_flag=True, help="Only its faults, and what it wrote at those moves.")
@click.pass_obj
def logs(home: Home, bot: str, game: str | None, tournament: str | None, faults: bool) -> None:
    """Print a bot's faults and stderr, table by table.

    To see what it wrote beside each move, use `arena replay ID --logs`.
    """
    is_silent = True
    with read_database(home) as database:
        chosen = select(database, bot, tournament, game, latest=True)
        results = chosen.results
        announce_source(results, database)
        for match in (m for each in played_games(results, game) for m in chosen.matches(each)):
            for log in logs_in(results, match, chosen.bot, only_faults=faults):
                click.echo(log.as_text())
                is_silent = False
    if is_silent:
        note(f"{chosen.bot} had no fault{'' if faults else ', and wrote nothing to stderr'}.")
