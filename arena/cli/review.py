"""This module holds the commands `boards`, `replay` and `logs`, which show what happened."""

import heapq
import sys
from collections.abc import Iterator
from itertools import islice
from typing import get_args

import click
from msgspec import UNSET

from arena.cli.common import bot_in, game_option, note, played_games, reading, table, warn
from arena.cli.transcript import LEGEND, Transcript
from arena.engine.cards import MAX_SEATS
from arena.errors import FaultKind, InputError, UnavailableGameError
from arena.protocol.wire import line_of
from arena.referee.replay import replayed_as_recorded, requests_sent
from arena.results.availability import as_recorded
from arena.results.boards import Listed, StoredBoard, find_board, matching_boards
from arena.results.logs import logs_in
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments

_tournament_option = click.option(
    "--tournament", metavar="TOURNAMENT", help="Default: the one run last."
)


@click.command()
@click.option("--bot", metavar="BOT", help="Only boards that this bot played.")
@game_option
@click.option(
    "--fault",
    type=click.Choice(["any", *get_args(FaultKind)], case_sensitive=False),
    is_flag=False,
    flag_value="any",
    help="Only boards with a fault, or with one of this kind. With --bot, its own.",
)
@click.option("--worst", is_flag=True, help="Lowest score first: the bot's, or else any seat's.")
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    default=20,
    help="How many to list for each game; 0 for all. Default: 20.",
)
@_tournament_option
@click.pass_obj
def boards(
    home: Home,
    bot: str | None,
    game: str | None,
    fault: str | None,
    worst: bool,
    limit: int,
    tournament: str | None,
) -> None:
    """Find boards, and their ids for `arena replay`."""
    found: list[Listed] = []
    with reading(home, tournament) as results:
        bot = None if bot is None else bot_in(results, bot)
        for each in played_games(results, game):
            matching = matching_boards(results, each, bot, fault)
            if worst:
                found += heapq.nsmallest(limit or sys.maxsize, matching, key=Listed.badness)
            else:
                found += islice(matching, limit or None)
    if not found:
        note("No board matches.")
        return
    of_one_seat = ("seat", "score", "at other tables")
    headers = ("id", "game", "seats", *(of_one_seat if bot or worst else ("scores",)), "faults")
    click.echo(table(headers, (_row(each, bool(bot or worst)) for each in found), of_one_seat))


@click.command()
@click.argument("board", metavar="ID")
@click.option("--seat", type=click.IntRange(0, MAX_SEATS - 1), help="Show only what this seat saw.")
@click.option(
    "--lines",
    is_flag=True,
    help="Print the exact lines sent to --seat, from its hello to this board's end, to pipe into "
    "a bot.",
)
@click.option("--tournament", metavar="TOURNAMENT", help="Default: the latest that has the board.")
@click.pass_obj
def replay(home: Home, board: str, seat: int | None, lines: bool, tournament: str | None) -> None:
    """Show a board: hands, auction, tricks, and how the points came about."""
    if lines and seat is None:
        raise InputError("--lines needs --seat, to say whose lines.")
    with open_database(home, create=False) as database, database.reading():
        found = find_board(Tournaments(database), board, tournament)
        if seat is not None and seat >= len(found.seats):
            raise InputError(f"--seat: this board has the seats 0 to {len(found.seats) - 1}.")
        if lines and seat is not None:
            _print_lines(found, seat)
        else:
            click.echo("\n".join(_told(found, seat)))


@click.command()
@click.argument("bot")
@game_option
@_tournament_option
@click.pass_obj
def logs(home: Home, bot: str, game: str | None, tournament: str | None) -> None:
    """Print a bot's faults and stderr, table by table."""
    is_silent = True
    with reading(home, tournament) as results:
        bot = bot_in(results, bot)
        for result in (r for each in played_games(results, game) for r in results.counting(each)):
            for log in logs_in(results, result, bot):
                click.echo(log.as_text())
                is_silent = False
    if is_silent:
        note(f"{bot} had no fault, and wrote nothing to stderr.")


def _row(listed: Listed, of_one_seat: bool) -> list[str]:
    board, seat, faults = listed
    if of_one_seat:
        scores = [str(seat), f"{board.scores[seat]:g}", f"{board.score_elsewhere(seat):z.1f}"]
    else:
        scores = [" ".join(f"{score:g}" for score in board.scores)]
    kinds = ", ".join(f"seat {fault.seat} {fault.kind}" for fault in faults)
    return [board.id, board.match.fixture.game, " ".join(board.seats), *scores, kinds]


def _told(found: StoredBoard, seat: int | None) -> Iterator[str]:
    record = found.record()
    heading = f"{found.game.heading}, board {found.id} of {found.results.tournament.name}."
    names = [f"{name} ({number})" for number, name in enumerate(found.seats)]
    try:
        board = replayed_as_recorded(found.game.load(), record)
    except UnavailableGameError as error:
        if seat is not None:
            raise
        warn(f"{error} The board is shown as it is stored.")
        yield from (heading, *as_recorded(record, names))
    else:
        yield f"{heading} {LEGEND}"
        yield from Transcript(board, names, seat, record.faults).news()
    others = found.at_every_table()
    yield ""
    yield f"The same cards: {', '.join(each.id for each in others if each.table != found.table)}"


def _print_lines(found: StoredBoard, seat: int) -> None:
    results, fixture = found.results, found.match.fixture
    game = replayed_as_recorded(found.game.load(), found.record()).game
    report = results.seats(fixture.id, found.table)[seat]
    requests = requests_sent(
        game,
        results.match_random(fixture.id),
        results.tournament.settings.limits,
        seat,
        lambda: islice(results.boards(fixture.id, found.table), found.number + 1),
        is_last=found.number + 1 == len(found.match.tables[found.table].scores),
        report=report,
    )
    hello = next(requests, None)
    if hello is None:
        spent = "its faults" if report.unstarted_from is UNSET else "`start_seconds`"
        raise InputError(f"nothing was sent: that seat had used up {spent} on earlier boards.")
    sys.stdout.buffer.write(line_of(hello))
    sys.stdout.buffer.writelines(map(line_of, requests))
    sys.stdout.flush()
