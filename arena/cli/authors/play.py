"""The command `play`, which seats a person among bots."""

import secrets
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click
from msgspec.structs import replace

from arena.analysis.logs import lines_of, set_off
from arena.analysis.unlisted import unlisted_tournament
from arena.checks.preflight import require_loadable
from arena.cli.authors.cards import TerminalCards
from arena.cli.authors.transcript import LEGEND, Transcript
from arena.cli.common import SEED, sandbox_option, warn_if_unconfined
from arena.cli.terminal import LeftError, note, typed_line, warn
from arena.engine.board import Board
from arena.engine.cards import MAX_SEATS
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.engine.options import spelled_rules
from arena.errors import CheckError, FaultError, InputError
from arena.execution.runtime import Runtime, open_runtime
from arena.games import GAMES
from arena.records.match import Fault, MatchRecord, SeatReport, TableRecord, board_id, pack_boards
from arena.records.settings import Entry, Fixture, Limits
from arena.referee.board import play_board
from arena.referee.match import record_of
from arena.referee.rewinding import Script, Scripted
from arena.referee.seat import Seat
from arena.referee.summary import TableTally
from arena.sandbox.program import Program, Sandbox
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.submission.lookup import house_bot_for, ready_bot, ready_house_bot
from arena.submission.redaction import without_host_folders
from arena.text import one_of, printable, quoted
from arena.tournament.finding import contest_conditions
from arena.tournament.schedule import new_secret

_LIMITS = Limits()
_COMMANDS = "`undo` takes your last move back, `hint` or `hint BOT` asks a bot, and `quit` leaves."


class _UndoError(Exception):
    pass


class _Person:
    def __init__(
        self, transcript: Transcript, names: Sequence[str], script: Script, runtime: Runtime
    ) -> None:
        self._transcript, self._names = transcript, names
        self._script, self._runtime = script, runtime
        self.has_undone = False

    def join(self, board: Board) -> None:
        self._cards = TerminalCards(board.game)

    def charge(self, fault: Fault) -> None:
        raise AssertionError("a person is asked again")

    def catch_up(self) -> None:
        lines = list(self._transcript.news())
        if self.has_undone:  # Only the deal at hand is told again.
            start = max(at for at, line in enumerate(lines) if line.startswith("Deal "))
            lines, self.has_undone = ["", *lines[start:]], False
        for line in lines:
            click.echo(line)

    def choose(self, board: Board) -> str:
        self.catch_up()
        click.echo()
        for label, value in self._position(board):
            click.echo(f"    {label + ':':<9} {value}")
        while (action := self._obey(typed_line("    Your move: ").strip(), board)) is None:
            pass
        click.echo()
        return action

    def _obey(self, typed: str, board: Board) -> str | None:
        """Return the action that was typed, or else answer the person."""
        deal, (word, _, rest) = board.deal, typed.partition(" ")
        if typed.lower() in ("quit", "exit"):
            raise LeftError
        if typed.lower() == "undo":
            if self._script.rewind(deal.asked_seat):
                raise _UndoError
            answer = "You have made no move yet."
        elif word.lower() in ("hint", "ask"):
            answer = self._hint(rest.strip(), board)
        elif len(actions := self._cards.meant(typed, deal.legal)) == 1:
            return actions[0]
        elif actions:
            answer = f"Which one? {', '.join(map(self._cards.readable, actions))}"
        elif typed in ("", "?", "help"):
            answer = f"{self._cards.typing_help()} {_COMMANDS}"
        else:
            choices = self._cards.choices(deal.legal)
            answer = f"{quoted(typed)} is not allowed now. Choose from: {choices}"
        click.echo(f"    {answer}")
        return None

    def _hint(self, bot: str, board: Board) -> str:
        """Return what a bot does in the person's seat, once it is told all that they have seen."""
        game, runtime = board.game, self._runtime
        try:
            entry, program = ready_bot(bot or "search", game.name, _LIMITS, runtime, warn)
        except (InputError, CheckError) as error:
            return str(error)
        with closing(Seat(board.deal.asked_seat, program, _LIMITS, runtime.sandbox_config)) as seat:
            try:
                seat.join(board)
                answer = f"{entry.name} would choose {self._cards.readable(seat.choose(board))}."
            except FaultError as fault:
                answer = f"{entry.name} {printable(fault.detail)}."
        printed = lines_of(seat.log.text(), lambda text: without_host_folders(text, runtime.home))
        return "\n  ".join([answer, *map(set_off, printed)])

    def _position(self, board: Board) -> list[tuple[str, str]]:
        deal, cards = board.deal, self._cards
        position = cards.table(deal, self._names)
        if deal.phase == "play":
            plays = (f"{self._names[seat]} {cards.readable(card)}" for seat, card in deal.trick)
            position.append(("Trick", ", ".join(plays) or "your lead"))
        return [*position, *cards.choice(deal, self._names)]


@click.command()
@click.argument("game")
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="BOT",
    help="An opponent. Give one for all the other seats, or one for each in order. Default: "
    "a bundled bot that plays the game well.",
)
@click.option(
    "--seat", type=click.IntRange(0, MAX_SEATS - 1), default=0, help="Your seat. Default: 0."
)
@click.option("--seed", type=SEED, help="The same seed deals the same cards.")
@click.option("--tournament", metavar="TOURNAMENT", help="Use this tournament's house rules.")
@sandbox_option
@click.pass_obj
def play(
    home: Home,
    game: str,
    bots: tuple[str, ...],
    seat: int,
    seed: int | None,
    tournament: str | None,
    sandbox: Sandbox,
) -> None:
    """Play a board of a game yourself. You can undo, and ask a bot for a hint.

    GAME is one of those in `arena games`. A finished board is stored, for `replay` and `debug`.
    """
    rules = GAMES[one_of(game, GAMES, "game")]
    others = len(rules.seats) - 1
    if seat > others:
        raise InputError(f"--seat: {rules.title} has the seats 0 to {others}.")
    if len(bots) not in (0, 1, others):
        each = f", or once for each of the {others}" if others > 1 else ""
        raise InputError(f"give --bot once for all other seats{each}.")
    with open_runtime(home, sandbox) as runtime:
        warn_if_unconfined(runtime.sandbox_config)
        require_loadable(rules.name, runtime.sandbox_config)
        if tournament is not None:
            rules = contest_conditions(tournament, runtime)[0].game(rules.name)
            note(f"House rules: {', '.join(spelled_rules(rules.house_rules)) or 'none'}.")
        found = [ready_bot(bot, rules.name, _LIMITS, runtime, warn) for bot in bots]
        found = found or [_house(rules, runtime)]
        seed = secrets.randbits(63) if seed is None else seed
        table = _Table(rules, seed, seat, found * (others // len(found)), runtime)
        partner = "".join(
            f" Your partner is {table.names[each]}." for each in rules.side_of(seat) if each != seat
        )
        click.echo(f"{rules.title}.{partner} Cards are listed from low to high. {LEGEND}")
        click.echo(f"{TerminalCards(rules).typing_help()} {_COMMANDS}")
        try:
            match = table.play()
        except LeftError:
            click.echo("\nYou left the table.")
            note("A board that is not finished is not stored.")
            return
        identity = match.result.fixture.id
        entries = list(dict.fromkeys(entry for entry, _ in found))
        stored = unlisted_tournament(f"play/{identity}", rules, seed, _LIMITS, entries)
        Tournaments(runtime.database).keep_unlisted(stored, match, 0)
    note(f"To see it again: {home.command_line('replay', board_id(identity, 0, 0))}")


def _house(game: Game, runtime: Runtime) -> tuple[Entry, Program]:
    house, program = ready_house_bot(game, 1, _LIMITS, runtime, warn)
    return replace(house, name=Path(house_bot_for(game, 1)).stem), program


class _Table:
    def __init__(
        self,
        game: Game,
        seed: int,
        seat: int,
        bots: Sequence[tuple[Entry, Program]],
        runtime: Runtime,
    ) -> None:
        self._game, self._seat, self._runtime = game, seat, runtime
        self._keyed, self._script = KeyedRandom(new_secret(seed)), Script()
        others = (each for each in game.seats if each != seat)
        self._programs = {each: program for each, (_, program) in zip(others, bots, strict=True)}
        entries = [entry for entry, _ in bots]
        entries.insert(seat, Entry("you", "", "", ()))
        names, versions = zip(*((entry.name, entry.version) for entry in entries), strict=True)
        self._fixture = Fixture(secrets.token_hex(8), game.name, 0, names, versions)
        self.names = [f"{name} ({number})" for number, name in enumerate(names)]

    def play(self) -> MatchRecord:
        has_undone = False
        while True:
            with suppress(_UndoError):
                return self._play_through(has_undone)
            has_undone = True

    def _play_through(self, has_undone: bool) -> MatchRecord:
        """Play the board from its start, with new processes, repeating what has not been undone."""
        board, config = self._keyed.board(self._game, 0), self._runtime.sandbox_config
        faults: list[Fault] = []
        transcript = Transcript(board, self.names, self._seat, faults)
        person = _Person(transcript, self.names, self._script, self._runtime)
        person.has_undone = has_undone
        with ExitStack() as stack:
            seats = {
                number: stack.enter_context(closing(Seat(number, program, _LIMITS, config)))
                for number, program in self._programs.items()
            }
            players = [
                Scripted(seats.get(each, person), self._script, is_asked_again=each in seats)
                for each in self._game.seats
            ]
            record = play_board(board, players, on_fault=faults.append)
            person.catch_up()
            silent = SeatReport("", [], 0, 0, 0)
            reports = tuple(seats[s].leave() if s in seats else silent for s in self._game.seats)
        tally = TableTally(tuple(self._game.seats))
        tally.add_board(board, record)
        played = [(tally, TableRecord(pack_boards([record]), reports))]
        return record_of(self._fixture, self._game, self._keyed.key, played, config.confined)
