"""play: a person against bots."""

from collections.abc import Sequence
from contextlib import ExitStack, closing

import click

from arena.cli.cards import meant, readable, readable_choices, readable_hand
from arena.cli.common import SEED, sandbox_option
from arena.cli.transcript import LEGEND, Transcript
from arena.engine.board import Board
from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.execution.runtime import open_runtime
from arena.games import GAMES
from arena.records.match import Fault
from arena.records.settings import Limits
from arena.referee.board import Player, play_board
from arena.referee.seat import Seat
from arena.store.home import Home
from arena.submission.lookup import ready_bot
from arena.text import one_of, quoted
from arena.tournament.schedule import new_secret

_HELP = (
    "Type a card or a bid in any case, such as 10h, h10, queen of spades or 80 h. The start of a "
    "word will do. `quit` leaves."
)


class _LeftError(Exception):
    pass


class _Person:
    def __init__(self, transcript: Transcript, names: Sequence[str]) -> None:
        self._transcript = transcript
        self._names = names

    def join(self, board: Board) -> None:
        pass

    def charge(self, fault: Fault) -> None:
        raise AssertionError("a person is asked again")

    def catch_up(self) -> None:
        for line in self._transcript.news():
            click.echo(line)

    def choose(self, board: Board) -> str:
        self.catch_up()
        deal = board.deal
        click.echo()
        for label, value in self._position(board):
            click.echo(f"    {label + ':':<10}{value}")
        while True:
            try:
                typed = click.prompt("    Your move", default="", show_default=False).strip()
            except click.Abort as ended:
                if isinstance(ended.__context__, KeyboardInterrupt):
                    raise KeyboardInterrupt from None
                raise _LeftError from None
            if typed.lower() in ("quit", "exit"):
                raise _LeftError
            actions = meant(typed, deal.legal)
            if len(actions) == 1:
                click.echo()
                return actions[0]
            if actions:
                click.echo(f"    Which one? {', '.join(map(readable, actions))}")
            elif typed in ("", "?", "help"):
                click.echo(f"    {_HELP}")
            else:
                choices = readable_choices(deal.legal)
                click.echo(f"    {quoted(typed)} is not allowed now. Choose from: {choices}")

    def _position(self, board: Board) -> list[tuple[str, str]]:
        deal = board.deal
        face_up = deal.face_up()
        position = []
        if isinstance(contract := face_up["contract"], dict):
            terms = [contract.get("name"), contract.get("bid"), contract.get("trump")]
            doubled = f" x{contract['multiplier']}" if contract.get("multiplier", 1) > 1 else ""
            words = readable(" ".join(str(term) for term in terms if term)) + doubled
            position.append(("Contract", f"{words}, by {self._names[contract['seat']]}"))
        if isinstance(shown := face_up.get("shown"), tuple) and shown:
            position.append(("Shown", readable_hand(shown)))
        if deal.phase == "play":
            plays = (f"{self._names[seat]} {readable(card)}" for seat, card in deal.trick)
            position.append(("Trick", ", ".join(plays) or "your lead"))
        hand = deal.hands[deal.turn]
        return [*position, ("Hand", readable_hand(hand)), ("Choices", readable_choices(deal.legal))]


@click.command()
@click.argument("game")
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="BOT",
    help="Once for all three seats, or three times for seats 1, 2 and 3. Default: heuristic.",
)
@click.option("--seed", type=SEED, help="The same seed deals the same cards.")
@sandbox_option
@click.pass_obj
def play(home: Home, game: str, bots: tuple[str, ...], seed: int | None, sandbox: bool) -> None:
    """Play a board of coch, coinche or cego yourself, in seat 0.

    In Cöch and Coinche, seat 2 is your partner.
    """
    rules = GAMES[one_of(game, GAMES, "game")]
    if len(bots) not in (0, 1, 3):
        raise InputError("give --bot once for all three seats, or three times, once for each.")
    bots = bots if len(bots) == 3 else (bots or ("heuristic",)) * 3
    limits = Limits()
    with open_runtime(home, sandbox=sandbox) as runtime, ExitStack() as stack:
        found = [ready_bot(bot, rules.name, limits, runtime) for bot in bots]
        seats = [
            stack.enter_context(
                closing(Seat(number, program, limits, runtime.bot_store.sandbox_config))
            )
            for number, (_, program) in enumerate(found, start=1)
        ]
        names = ["you (0)", *(f"{entry.name} ({n})" for n, (entry, _) in enumerate(found, 1))]
        board = KeyedRandom(new_secret(seed)).board(rules, 0)
        faults: list[Fault] = []
        person = _Person(Transcript(board, names, 0, faults), names)
        partner = f" Your partner is {names[2]}." if rules.in_teams else ""
        click.echo(f"{rules.title}.{partner} Cards are listed from low to high. {LEGEND}\n{_HELP}")
        players: list[Player] = [person, *seats]
        try:
            play_board(board, players, on_fault=faults.append)
        except _LeftError:
            click.echo("\nYou left the table.")
            return
        person.catch_up()
        for seat in seats:
            seat.leave()
