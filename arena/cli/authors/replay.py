"""The command `replay`."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click
from msgspec import UNSET

from arena.analysis.boards import StoredBoard, as_recorded, find_board
from arena.analysis.logs import BoardPrints, Printed, prints_on
from arena.cli.authors.page_file import page_options, write_page
from arena.cli.authors.replay_move import RecordedMove, checked_deal, checked_seat
from arena.cli.authors.transcript import LEGEND, NUMBERS_LEGEND, Transcript
from arena.cli.terminal import note, warn
from arena.engine.cards import MAX_SEATS
from arena.errors import InputError, UnavailableGameError
from arena.protocol.wire import line_of
from arena.records.match import BoardRecord
from arena.referee.replay import replayed_as_recorded
from arena.store.database import read_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.submission.redaction import without_host_folders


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
@click.option("--logs", is_flag=True, help="Show what the bots printed beside each move.")
@page_options(
    "Write the board and its other tables as a web page. It holds every hand, even with --seat."
)
@click.option(
    "--tournament", metavar="TOURNAMENT", help="Default: the latest tournament that has the board."
)
@click.pass_obj
def replay(
    home: Home,
    board: str,
    deal: int | None,
    move: int | None,
    seat: int | None,
    python: bool,
    lines: bool,
    logs: bool,
    html: Path | None,
    opens: bool,
    tournament: str | None,
) -> None:
    """Show a board: hands, auction, tricks, and how the points came about.

    ID is one that `boards`, `compare`, `review` or `play` printed.
    """
    if lines and seat is None:
        raise InputError("--lines needs --seat, to say whose lines.")
    if lines and (python or deal is not None or move is not None):
        raise InputError("--lines gives the whole board, so leave out --deal, --move and --python.")
    if python and move is None:
        raise InputError("--python needs --deal and --move, to say which decision.")
    if (lines or python) and (logs or html or opens):
        raise InputError("--lines and --python print nothing else, so leave out --logs and --html.")
    with read_database(home) as database:
        found = find_board(Tournaments(database), board, tournament)
        checked_seat(found, seat)
        if lines and seat is not None:
            _print_lines(found, seat)
            return
        record = found.record()
        deal = checked_deal(record, deal, move)

        def prints_of(board: StoredBoard) -> BoardPrints | None:
            seats = range(len(board.seats)) if seat is None else [seat]
            return (
                prints_on(board, seats, partial(without_host_folders, home=home)) if logs else None
            )

        if html or opens:
            from arena.web.pages.lone_page import page_of_board

            write_page(
                page_of_board(found, prints_of, seat=seat, deal=deal, move=move), html, opens
            )
            return
        prints = prints_of(found)
        if python and deal is not None and move is not None:
            played = replayed_as_recorded(found.game.load(), record)
            text = RecordedMove(played, record.faults, deal, move).in_python(found, seat)
        else:
            text = _as_text(found, record, seat, deal, move, prints.printed if prints else [])
        click.echo("\n".join(text))
    if prints:
        for sentence in prints.lacks:
            note(sentence)
        if not prints.lacks and not prints.printed:
            note("No prints are stored for this board.")


def _as_text(
    found: StoredBoard,
    record: BoardRecord,
    seat: int | None,
    deal: int | None,
    move: int | None,
    printed: Sequence[Printed],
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
        transcript = Transcript(board, names, seat, record.faults, printed, is_numbered=True)
        yield from transcript.news() if deal is None else transcript.one_deal(deal, move)
        if deal is not None and move is not None:
            yield from RecordedMove(board, record.faults, deal, move).in_words(names, seat)
            yield from transcript.prints_at(deal, move)
    if others := [each.id for each in found.at_every_table() if each.table != found.table]:
        yield ""
        yield f"The same cards: {', '.join(others)}"


def _print_lines(found: StoredBoard, seat: int) -> None:
    replayed_as_recorded(found.game.load(), found.record())
    requests = (sent.message for sent in found.sent_to(seat))
    hello = next(requests, None)
    if hello is None:
        is_out_of_time = found.reports()[seat].unstarted_from is not UNSET
        spent = "`start_seconds`" if is_out_of_time else "its faults"
        raise InputError(f"nothing was sent: that seat had used up {spent} on earlier boards.")
    sys.stdout.buffer.write(line_of(hello))
    sys.stdout.buffer.writelines(map(line_of, requests))
    sys.stdout.flush()
