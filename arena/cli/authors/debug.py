"""The command `debug`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path

import click

from arena.analysis.boards import StoredBoard, find_board
from arena.analysis.debugging import Function, Session
from arena.analysis.logs import lines_of, set_off
from arena.analysis.seat_history import SeatHistory, history_of, read_history
from arena.bots.bot_ref import BotRef, default_name
from arena.cli.authors.cards import TerminalCards
from arena.cli.authors.replay_move import RecordedMove, checked_deal, checked_seat
from arena.cli.common import sandbox_option, warn_if_unconfined
from arena.cli.terminal import LeftError, note, table, typed_line, warn
from arena.engine.cards import MAX_SEATS
from arena.engine.deal import choosers_in
from arena.errors import CheckError, FaultError, InputError
from arena.execution.runtime import open_runtime
from arena.records.match import Place
from arena.records.settings import Entry
from arena.referee.replay import replayed_as_recorded
from arena.sandbox.log import as_text
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.submission.lookup import ready_bot
from arena.submission.redaction import without_host_folders
from arena.text import counted, fold, printable

_LAST_WORDS_BYTES = 2000


@click.command()
@click.argument("board", metavar="ID")
@click.argument("bot")
@click.option("--deal", type=int, metavar="N", help="The deal. The first is 0.")
@click.option(
    "--move",
    type=int,
    metavar="M",
    help="The move, as `replay` numbers it. Default: each of the seat's decisions in turn.",
)
@click.option(
    "--seat",
    type=click.IntRange(0, MAX_SEATS - 1),
    help="The seat to put BOT in. Default: the seat that made --move, or otherwise one in "
    "which a bot of this name played.",
)
@click.option(
    "--profile", is_flag=True, help="Profile a Python bot's main thread during those decisions."
)
@click.option(
    "--tournament", metavar="TOURNAMENT", help="Default: the latest tournament that has the board."
)
@sandbox_option
@click.pass_obj
def debug(
    home: Home,
    board: str,
    bot: str,
    deal: int | None,
    move: int | None,
    seat: int | None,
    profile: bool,
    tournament: str | None,
    sandbox: Sandbox,
) -> None:
    """Ask a bot for one decision of a stored board again, with no time limit.

    ID is a board's id, or a file that you downloaded from a site's replay page. BOT is a path, a
    name or NAME@VERSION, and need not be the bot that played.

    The bot is first sent everything that the seat was sent before that decision. You then see what
    it prints and chooses. In Python, `breakpoint()`, an exception or Ctrl-C opens pdb.
    """
    with open_runtime(home, sandbox) as runtime:
        warn_if_unconfined(config := runtime.sandbox_config)
        source: SeatHistory | StoredBoard
        if os.path.isfile(board):
            source = read_history(Path(board))
            limits = source.limits
        else:
            source = find_board(Tournaments(runtime.database), board, tournament)
            limits = source.results.tournament.settings.limits
            checked_seat(source, seat)
            deal = checked_deal(source.record(), deal, move)
        source.game.load()
        entry, program = ready_bot(bot, source.game.name, limits, runtime, warn)
        if isinstance(source, StoredBoard):
            source = history_of(
                source, _seat_of(entry, source, deal, move) if seat is None else seat
            )
        elif seat not in (None, source.seat):
            raise InputError(f"--seat: that file is seat {source.seat}'s.")
        wanted = _Wanted(source, deal, move)
        earlier, asked = wanted.count()
        way = (
            f". It first replays that seat's {counted(earlier, 'earlier decision')} at this table"
            * bool(earlier)
        )
        note(f"{entry.name} takes the place of {wanted.labels[source.seat]}{way}.")
        session = Session(terminal := _Terminal(home))
        with suppress(LeftError):
            try:
                with session.running(program, wanted.game, config, limits.memory_mb, profile):
                    _go_through(wanted, session, terminal, profile)
                    if profile:
                        click.echo(_profile_text(session.profile(), asked, home))
            except FaultError as fault:
                raise _failure(entry.name, fault, source, terminal, session) from None


def _seat_of(entry: Entry, found: StoredBoard, deal: int | None, move: int | None) -> int:
    """Return the mover's seat, or else the bot's own: the first to fault, if any did."""
    record, seating = found.record(), found.match.tables[found.table].seating
    own = [s for s, at in enumerate(seating) if found.match.fixture.versions[at] == entry.version]
    own = own or [s for s, name in enumerate(found.seats) if _stem(name) == _stem(entry.name)]
    if deal is not None and move is not None:
        mover = choosers_in(replayed_as_recorded(found.game.load(), record).finished[deal])[move]
        if own and mover not in own:
            raise InputError(
                f"that move was made by {found.seat_labels[mover]}. "
                + " ".join(_decisions_in(history_of(found, seat), deal) for seat in own),
                hint=f"To put {entry.name} in that seat, add --seat {mover}.",
            )
        return mover
    if not own:
        raise InputError(
            f"{entry.name} did not play this board. Give --move, or else --seat, one of: "
            f"{', '.join(found.seat_labels)}."
        )
    return next((fault.seat for fault in record.faults if fault.seat in own), own[0])


def _decisions_in(history: SeatHistory, deal: int) -> str:
    places = (each.place for each in history.asked)
    moves = ", ".join(str(place.move) for place in places if place[:2] == (history.number, deal))
    return f"Seat {history.seat} was asked at these moves of deal {deal}: {moves or 'none'}."


class _Wanted:
    """The decisions of a board that the user wants to see."""

    def __init__(self, history: SeatHistory, deal: int | None, move: int | None) -> None:
        self.history, self.labels = history, list(map(printable, history.seat_labels))
        self._deal, self._move = checked_deal(history.record, deal, move), move
        self._played = replayed_as_recorded(history.game.load(), history.record)
        self.game = self._played.game
        last = (history.number, *(inf if each is None else each for each in (self._deal, move)))
        self.way = [each for each in history.asked if each.place <= last]
        """The seat's decisions, up to the last that is wanted."""

    def includes(self, place: Place) -> bool:
        is_in_deal = place.board == self.history.number and self._deal in (None, place.deal)
        return is_in_deal and self._move in (None, place.move)

    def count(self) -> tuple[int, int]:
        """Return how many decisions come before those that are wanted, and how many those are."""
        if wanted := sum(self.includes(each.place) for each in self.way):
            return len(self.way) - wanted, wanted
        what = "the seat was asked nothing there"
        if self._deal is not None and self._move is not None:
            mover = choosers_in(self._played.finished[self._deal])[self._move]
            what = f"that move is seat {mover}'s"
            if mover == self.history.seat:
                what = f"that move was {self._recorded_move(self._deal, self._move).remark()}"
        raise InputError(f"{what}. {_decisions_in(self.history, self._deal or 0)}")

    def heading(self, place: Place) -> Iterator[str]:
        if self._move is None:
            yield f"Deal {place.deal}, move {place.move}"
        else:
            recorded = self._recorded_move(place.deal, place.move)
            yield from recorded.in_words(self.labels, None, "Recorded")

    def _recorded_move(self, deal: int, move: int) -> RecordedMove:
        return RecordedMove(self._played, self.history.record.faults, deal, move)


def _stem(name: str) -> str:
    """Return what `mine`, `mine@3f2a` and `./mine.py` have in common."""
    return fold(default_name(Path(BotRef(name).name)))


class _Terminal:
    def __init__(self, home: Home) -> None:
        self.place: Place | None = None
        self.is_live = False
        self._home = home

    def lines(self, text: str) -> list[str]:
        lines = lines_of(text, lambda text: without_host_folders(text, self._home))
        return list(map(set_off, lines))

    def show(self, line: str) -> None:
        click.echo("\n".join(self.lines(line or " ")))

    def ask(self, prompt: str) -> str:
        try:
            typed = typed_line(set_off(printable(prompt)))
        except KeyboardInterrupt:
            raise LeftError from None
        if typed.strip() in ("q", "quit", "exit"):
            raise LeftError
        return typed


def _go_through(wanted: _Wanted, session: Session, terminal: _Terminal, profiles: bool) -> None:
    cards, otherwise, history = TerminalCards(wanted.game), 0, wanted.history
    assert history.hello is not None
    session.greet(history.hello)
    if profiles and not session.is_python:
        raise InputError("--profile works only for a bot in Python.")
    for place, message, recorded in wanted.way:
        terminal.place = place
        if not wanted.includes(place):
            otherwise += session.ask(message) != recorded
            continue
        if not session.is_watched:
            if otherwise:
                note(
                    f"It chose differently at {otherwise:,} of those, and the recorded moves were "
                    "played instead."
                )
            terminal.is_live = True
            session.watch()
        click.echo("\n".join(wanted.heading(place)))
        chosen = session.ask(message)
        if (history.seat, *place[1:]) in ((f.seat, f.deal, f.move) for f in history.record.faults):
            beside = "where it had a fault"
        else:
            beside = "as before" if chosen == recorded else f"instead of {cards.readable(recorded)}"
        click.echo(f"  It now chooses {cards.readable(chosen)}, {beside}.")


def _failure(
    name: str, fault: FaultError, history: SeatHistory, terminal: _Terminal, session: Session
) -> CheckError:
    place, told = terminal.place, f"{name} {printable(fault.detail)}"
    if terminal.is_live:
        return CheckError(f"{told}.")
    where = "as it started"
    if place:
        board = f"{printable(history.match_and_table)}-{place.board}"
        where = f"on the way, on board {board}, at deal {place.deal}, move {place.move}"
    last_words = terminal.lines(as_text(session.last(_LAST_WORDS_BYTES)))
    return CheckError("\n".join([f"{told}, {where}.", *last_words]))


def _profile_text(functions: Sequence[Function], decisions: int, home: Home) -> str:
    headings = ("ms in all", "ms of its own", "calls", "function")
    rows = (
        (
            f"{1000 * each.seconds:.2f}",
            f"{1000 * each.own_seconds:.2f}",
            f"{each.calls:,}",
            printable(without_host_folders(each.name, home)),
        )
        for each in functions
    )
    return (
        f"\nCPU time in {counted(decisions, 'decision')}. Profiling slows calls down, so compare "
        "the functions with each other, and ignore the absolute times.\n"
        f"{table(headings, rows, headings[:3])}"
    )
