"""The command `debug`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path

import click

from arena.analysis.boards import StoredBoard, find_board
from arena.analysis.debugging import Function, Session
from arena.analysis.logs import lines_of, set_off
from arena.bots.bot_ref import BotRef, default_name
from arena.cli.authors.cards import TerminalCards
from arena.cli.authors.replay_move import RecordedMove, checked_deal, checked_seat
from arena.cli.common import sandbox_option, warn_if_unconfined
from arena.cli.terminal import LeftError, note, table, typed_line, warn
from arena.engine.cards import MAX_SEATS
from arena.errors import CheckError, FaultError, InputError
from arena.execution.runtime import open_runtime
from arena.records.match import Place
from arena.records.settings import Entry
from arena.referee.replay import Sent, replayed_as_recorded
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
    help="Default: the seat that made --move, or else the first that a bot of this name had.",
)
@click.option("--profile", is_flag=True, help="Say where a Python bot's time goes there.")
@click.option("--tournament", metavar="TOURNAMENT", help="Default: the latest that has the board.")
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
    """Bring a bot to a decision of a stored board, and ask it there with no clock.

    BOT is a path, a name or NAME@VERSION, and may have changed since. It is first sent all that the
    seat was sent before. At the decision, its prints are shown, and in Python a `breakpoint()`, an
    exception or Ctrl-C opens pdb.
    """
    with open_runtime(home, sandbox) as runtime:
        warn_if_unconfined(config := runtime.sandbox_config)
        found = find_board(Tournaments(runtime.database), board, tournament)
        wanted = _Wanted(found, deal, move)
        checked_seat(found, seat)
        limits = found.results.tournament.settings.limits
        entry, program = ready_bot(bot, found.game.name, limits, runtime, warn)
        seat = wanted.seat(seat, entry)
        earlier, asked = wanted.count(seat)
        note(
            f"{entry.name} takes the place of {found.seat_labels[seat]}"
            + (
                f", and first goes through {counted(earlier, 'earlier decision')}."
                if earlier
                else "."
            )
        )
        session = Session(terminal := _Terminal(home))
        with suppress(LeftError):
            try:
                with session.running(program, wanted.game, config, limits.memory_mb, profile):
                    _go_through(wanted, seat, session, terminal, profile)
                    if profile:
                        click.echo(_profile_text(session.profile(), asked, home))
            except FaultError as fault:
                raise _failure(entry.name, fault, terminal, session) from None


class _Wanted:
    """The decisions of a board that the user wants to see."""

    def __init__(self, found: StoredBoard, deal: int | None, move: int | None) -> None:
        self.found, self.record = found, found.record()
        self._deal, self._move = checked_deal(self.record, deal, move), move
        self._played = replayed_as_recorded(found.game.load(), self.record)
        self.game = self._played.game

    def includes(self, place: Place) -> bool:
        is_in_deal = place.board == self.found.number and self._deal in (None, place.deal)
        return is_in_deal and self._move in (None, place.move)

    def seat(self, given: int | None, entry: Entry) -> int:
        if self._deal is not None and self._move is not None:
            mover, _ = self.record.deals[self._deal].moves[self._move]
            if given not in (None, mover):
                raise InputError(f"that move is seat {mover}'s. {self._decisions_of(given or 0)}")
            return mover
        if given is not None:
            return given
        fixture, seating = (
            self.found.match.fixture,
            self.found.match.tables[self.found.table].seating,
        )
        same = (s for s, at in enumerate(seating) if fixture.versions[at] == entry.version)
        alike = (s for s, name in enumerate(self.found.seats) if _stem(name) == _stem(entry.name))
        if (seat := next(chain(same, alike), None)) is None:
            raise InputError(
                f"{entry.name} did not play this board. Give --move, or else --seat, one of: "
                f"{', '.join(self.found.seat_labels)}."
            )
        return seat

    def requests(self, seat: int) -> Iterator[Sent]:
        """Yield what the seat was sent, up to the last decision that is wanted."""
        limits = (self._deal, self._move)
        last = (self.found.number, *(float("inf") if each is None else each for each in limits))
        sent = (each for each in self.found.sent_to(seat) if each.message["type"] != "bye")
        return takewhile(lambda each: each.place is None or each.place <= last, sent)

    def count(self, seat: int) -> tuple[int, int]:
        """Return how many decisions come before those that are wanted, and how many those are."""
        places = [self.includes(each.place) for each in self.requests(seat) if each.place]
        if not any(places):
            what = "the seat was asked nothing there"
            if self._deal is not None and self._move is not None:
                what = f"that move was {self._recorded_move(self._deal, self._move).remark()}"
            raise InputError(f"{what}. {self._decisions_of(seat)}")
        return places.count(False), places.count(True)

    def heading(self, place: Place) -> Iterator[str]:
        if self._move is None:
            yield f"Deal {place.deal}, move {place.move}"
        else:
            recorded = self._recorded_move(place.deal, place.move)
            yield from recorded.in_words(self.found.seat_labels, None, "Recorded")

    def _recorded_move(self, deal: int, move: int) -> RecordedMove:
        return RecordedMove(self._played, self.record.faults, deal, move)

    def _decisions_of(self, seat: int) -> str:
        places = (each.place for each in self.found.sent_to(seat) if each.place)
        here = (self.found.number, self._deal or 0)
        moves = ", ".join(str(place.move) for place in places if place[:2] == here)
        return f"Seat {seat} was asked at these moves of deal {here[1]}: {moves or 'none'}."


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


def _go_through(
    wanted: _Wanted, seat: int, session: Session, terminal: _Terminal, profiles: bool
) -> None:
    cards, otherwise = TerminalCards(wanted.game), 0
    boards = enumerate(
        wanted.found.results.boards(wanted.found.match.fixture.id, wanted.found.table)
    )
    number, record = next(boards)
    for message, place in wanted.requests(seat):
        if place is None:
            session.greet(message)
            if profiles and not session.is_python:
                raise InputError("--profile works only for a bot in Python.")
            continue
        while number < place.board:
            number, record = next(boards)
        terminal.place, (_, recorded) = place, record.deals[place.deal].moves[place.move]
        if not wanted.includes(place):
            otherwise += session.ask(message) != recorded
            continue
        if not session.is_watched:
            if otherwise:
                note(f"It chose otherwise at {otherwise:,} of those. The recorded moves stand.")
            terminal.is_live = True
            session.watch()
        click.echo("\n".join(wanted.heading(place)))
        chosen = session.ask(message)
        if any(f.seat == seat and (f.deal, f.move) == place[1:] for f in record.faults):
            beside = "where it had a fault"
        else:
            beside = (
                "as recorded"
                if chosen == recorded
                else f"where the record has {cards.readable(recorded)}"
            )
        click.echo(f"  It now chose {cards.readable(chosen)}, {beside}.")


def _failure(name: str, fault: FaultError, terminal: _Terminal, session: Session) -> CheckError:
    place, told = terminal.place, f"{name} {printable(fault.detail)}"
    if terminal.is_live:
        return CheckError(f"{told}.")
    where = "as it started"
    if place:
        where = "on the way, on the table's board {}, at deal {}, move {}".format(*place)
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
        f"\nCPU time in {counted(decisions, 'decision')}. Profiling slows calls down, so trust the "
        f"shares and not the sums.\n{table(headings, rows, headings[:3])}"
    )
