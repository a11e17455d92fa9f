"""The command `play`, which seats a person among bots."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import click
from msgspec.structs import replace

from arena.cli.authors.cards import TerminalCards
from arena.cli.authors.transcript import LEGEND, Transcript
from arena.cli.common import SEED, announce_house_rules, sandbox_option, warn_if_unconfined
from arena.cli.terminal import warn
from arena.engine.board import Board
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.execution.runtime import open_runtime
from arena.games import GAMES
from arena.records.match import Fault
from arena.records.settings import Limits
from arena.referee.board import Player, play_board
from arena.referee.seat import Seat
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.submission.lookup import ready_bot, ready_house_bot
from arena.text import one_of, quoted
from arena.tournament.finding import contest_conditions
from arena.tournament.schedule import new_secret


class _LeftError(Exception):
    pass


class _Person:
    def __init__(self, game: Game, transcript: Transcript, names: Sequence[str]) -> None:
        self._cards = TerminalCards(game)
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
            click.echo(f"    {label + ':':<9} {value}")
        while True:
            try:
                typed = click.prompt("    Your move", default="", show_default=False).strip()
            except click.Abort as ended:
                if isinstance(ended.__context__, KeyboardInterrupt):
                    raise KeyboardInterrupt from None
                raise _LeftError from None
            if typed.lower() in ("quit", "exit"):
                raise _LeftError
            actions = self._cards.meant(typed, deal.legal)
            if len(actions) == 1:
                click.echo()
                return actions[0]
            if actions:
                click.echo(f"    Which one? {', '.join(map(self._cards.readable, actions))}")
            elif typed in ("", "?", "help"):
                click.echo(f"    {self._cards.typing_help()}")
            else:
                choices = self._cards.choices(deal.legal)
                click.echo(f"    {quoted(typed)} is not allowed now. Choose from: {choices}")

    def _position(self, board: Board) -> list[tuple[str, str]]:
        deal, cards = board.deal, self._cards
        position = cards.table(deal, self._names)
        if deal.phase == "play":
            plays = (f"{self._names[seat]} {cards.readable(card)}" for seat, card in deal.trick)
            position.append(("Trick", ", ".join(plays) or "your lead"))
        hand = deal.hands[deal.turn]
        return [*position, ("Hand", cards.hand(hand)), ("Choices", cards.choices(deal.legal))]


@click.command()
@click.argument("game")
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="BOT",
    help="Once for all other seats, or once per seat from 1. Default: the game's house bot.",
)
@click.option("--seed", type=SEED, help="The same seed deals the same cards.")
@click.option("--tournament", metavar="TOURNAMENT", help="Use this tournament's house rules.")
@sandbox_option
@click.pass_obj
def play(
    home: Home,
    game: str,
    bots: tuple[str, ...],
    seed: int | None,
    tournament: str | None,
    sandbox: Sandbox,
) -> None:
    """Play a board of a game yourself, in seat 0.

    GAME is one of those in `arena games`.
    """
    rules = GAMES[one_of(game, GAMES, "game")]
    others = len(rules.seats) - 1
    if len(bots) not in (0, 1, others):
        each = ("", ", or twice, once for each", ", or three times, once for each")[others - 1]
        raise InputError(f"give --bot once for all other seats{each}.")
    limits = Limits()
    with open_runtime(home, sandbox) as runtime, ExitStack() as stack:
        warn_if_unconfined(runtime.sandbox_config)
        if tournament is not None:
            conditions, _ = contest_conditions(tournament, runtime)
            announce_house_rules(rules := conditions.game(rules.name))
        found = [ready_bot(bot, rules.name, limits, runtime, warn) for bot in bots]
        if not found:
            house, program = ready_house_bot(rules, limits, runtime, warn)
            found = [(replace(house, name=Path(rules.house_bot).stem), program)]
        found *= others // len(found)
        seats = [
            stack.enter_context(closing(Seat(number, program, limits, runtime.sandbox_config)))
            for number, (_, program) in enumerate(found, start=1)
        ]
        names = ["you (0)", *(f"{entry.name} ({n})" for n, (entry, _) in enumerate(found, 1))]
        board = KeyedRandom(new_secret(seed)).board(rules, 0)
        faults: list[Fault] = []
        person = _Person(rules, Transcript(board, names, 0, faults), names)
        partner = "".join(f" Your partner is {names[seat]}." for seat in rules.side_of(0) if seat)
        click.echo(f"{rules.title}.{partner} Cards are listed from low to high. {LEGEND}")
        click.echo(TerminalCards(rules).typing_help())
        players: list[Player] = [person, *seats]
        try:
            play_board(board, players, on_fault=faults.append)
        except _LeftError:
            click.echo("\nYou left the table.")
            return
        person.catch_up()
        for seat in seats:
            seat.leave()
