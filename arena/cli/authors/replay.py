"""The command `replay`."""

import sys
from collections.abc import Iterator

import click
from msgspec import UNSET

from arena.analysis.boards import StoredBoard, as_recorded, find_board
from arena.cli.authors.replay_move import RecordedMove, messages_to, seat_report
from arena.cli.authors.transcript import LEGEND, NUMBERS_LEGEND, Transcript
from arena.cli.terminal import warn
from arena.engine.cards import MAX_SEATS
from arena.errors import InputError, UnavailableGameError
from arena.protocol.wire import line_of
from arena.records.match import BoardRecord
from arena.referee.replay import replayed_as_recorded
from arena.store.database import read_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments


@click.command()
@click.argument("board", metavar="ID")
@click.option("--deal", type=int, metavar="N", help="Show this deal alone. The first is 0.")
@click.option(
    "--move",
    type=int,
    metavar="M",
    help="Stop at this move of --deal, and show the choice. The first is 0.",
)
@click.option("--seat", type=click.IntRange(0, MAX_SEATS - 1), help="Show only what this seat saw.")
@click.option(
    "--python",
    is_flag=True,
    help="Print the Python that builds the view at --move, for a test. It lists every hand.",
)
@click.option(
    "--lines",
    is_flag=True,
    help="Print the exact lines sent to --seat, from its hello to this board's end, to pipe into "
    "a bot.",
)
@click.option("--tournament", metavar="TOURNAMENT", help="Default: the latest that has the board.")
@click.pass_obj
def replay(
    home: Home,
    board: str,
    deal: int | None,
    move: int | None,
    seat: int | None,
    python: bool,
    lines: bool,
    tournament: str | None,
) -> None:
    """Show a board: hands, auction, tricks, and how the points came about."""
    if lines and seat is None:
        raise InputError("--lines needs --seat, to say whose lines.")
    if lines and (python or deal is not None or move is not None):
        raise InputError("--lines gives the whole board, so leave out --deal, --move and --python.")
    if python and move is None:
        raise InputError("--python needs --deal and --move, to say which decision.")
    with read_database(home) as database:
        found = find_board(Tournaments(database), board, tournament)
        if seat is not None and seat >= len(found.seats):
            raise InputError(f"--seat: this board has the seats 0 to {len(found.seats) - 1}.")
        if lines and seat is not None:
            _print_lines(found, seat)
            return
        record = found.record()
        deal = _checked_deal(record, deal, move)
        if python and deal is not None and move is not None:
            played = replayed_as_recorded(found.game.load(), record)
            text = RecordedMove(played, record.faults, deal, move).in_python(found, seat)
        else:
            text = _as_text(found, record, seat, deal, move)
        click.echo("\n".join(text))


def _checked_deal(record: BoardRecord, deal: int | None, move: int | None) -> int | None:
    """Return the deal that is meant, or refuse a number that the board does not have."""
    last = len(record.deals) - 1
    deals = f"the deals 0 to {last}" if last else "only deal 0"
    if deal is None:
        if move is None:
            return None
        if last:
            raise InputError(f"--move needs --deal, since this board has {deals}.")
        deal = 0
    if not 0 <= deal <= last:
        raise InputError(f"--deal: this board has {deals}.")
    moves = len(record.deals[deal].moves)
    if move is not None and not 0 <= move < moves:
        raise InputError(f"--move: deal {deal} has the moves 0 to {moves - 1}.")
    return deal


def _as_text(
    found: StoredBoard, record: BoardRecord, seat: int | None, deal: int | None, move: int | None
) -> Iterator[str]:
    heading = f"{found.game.heading}, board {found.id} of {found.results.tournament.name}."
    names = found.seat_labels
    try:
        board = replayed_as_recorded(found.game.load(), record)
    except UnavailableGameError as error:
        if seat is not None:
            raise
        warn(f"{error} The board is shown as it is stored.")
        yield from (heading, *as_recorded(record, names))
    else:
        yield f"{heading} {LEGEND} {NUMBERS_LEGEND}"
        transcript = Transcript(board, names, seat, record.faults, is_numbered=True)
        yield from transcript.news() if deal is None else transcript.one_deal(deal, move)
        if deal is not None and move is not None:
            yield from RecordedMove(board, record.faults, deal, move).in_words(names, seat)
    others = found.at_every_table()
    yield ""
    yield f"The same cards: {', '.join(each.id for each in others if each.table != found.table)}"


def _print_lines(found: StoredBoard, seat: int) -> None:
    game = replayed_as_recorded(found.game.load(), found.record()).game
    requests = messages_to(found, game, seat)
    hello = next(requests, None)
    if hello is None:
        is_out_of_time = seat_report(found, seat).unstarted_from is not UNSET
        spent = "`start_seconds`" if is_out_of_time else "its faults"
        raise InputError(f"nothing was sent: that seat had used up {spent} on earlier boards.")
    sys.stdout.buffer.write(line_of(hello))
    sys.stdout.buffer.writelines(map(line_of, requests))
    sys.stdout.flush()
