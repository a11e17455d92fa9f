"""Bots that know hidden cards at the table, where they play in process, and not when alone."""

import math
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from click.testing import CliRunner

from arena.cli.commands import arena as command
from arena.engine.board import Board
from arena.engine.deal import Deal
from arena.engine.keyed_random import KeyedRandom
from arena.games import GAMES
from arena.records.match import MatchRecord, MatchSpec, SeatReport
from arena.referee.match import play_match
from arena.referee.pricing import worth
from arena.sandbox.program import Program
from arena.sdk import Sample, View
from arena.tournament.seatings import seatings_of
from benchmarks.audit.homes import audited, write_bot
from benchmarks.duplicates import InProcess, bundled_act

rules = bundled_act("heuristic")
bundled_act("search")  # That puts its playouts on the path.

from benchmarks.audit import styles  # noqa: E402

SECONDS_PER_DECISION = 0.005
_BOARDS = {"coch": 25, "coinche": 3, "cego": 20}
_SECONDS_PER_ROUND = 3.5


class Cheat(NamedTuple):
    game: str
    style: str
    """The name of its honest way to play, in styles.py."""
    knows_all: bool
    """If not, it knows its partner's hand, or with no partner the hand of the seat opposite."""
    share: float = 1
    """The share of deals in which it knows them."""


class Caught(NamedTuple):
    verdict: str
    deals: int
    seconds: float
    gain: float
    at_most: float


class _Player(InProcess):
    def __init__(self, seat: int, cheat: Cheat | None) -> None:
        super().__init__(seat, self._choice)
        self._cheat = cheat
        self._honest = getattr(styles, cheat.style)(rules) if cheat else rules
        self._decisions = 0

    def choose(self, board: Board) -> str:
        self._deal = board.deal
        self._decisions += 1
        return super().choose(board)

    def leave(self) -> SeatReport:
        seconds = SECONDS_PER_DECISION
        return SeatReport("", [], self._decisions, self._decisions * seconds, seconds)

    def close(self) -> None:
        pass

    def _choice(self, view: View) -> str:
        cheat, lot = self._cheat, hash(self._deal.layout) % 1000 / 1000
        if not cheat or view.phase != "play" or lot >= cheat.share:
            return str(self._honest(view))
        if cheat.knows_all:
            real = view.sample()
            real._deal = self._deal
            return styles.best_on(view, [real], rules(view))
        informed = islice(_with_true_opposite(view, self._deal), styles.GUESSES)
        return styles.best_on(view, informed, rules(view))


def _with_true_opposite(view: View, real: Deal) -> Iterator[Sample]:
    """Yield guesses in which the seat opposite has changed cards with others for its real ones."""
    opposite = (view.seat + 2) % 4
    for guess in styles.guesses(view):
        hands = guess._deal.hands
        wrong, missing = hands[opposite], []
        for card in real.hands[opposite]:
            if card in wrong:
                wrong.remove(card)
            else:
                missing.append(card)
        styles.chance.shuffle(wrong)
        for card, other in zip(missing, wrong, strict=True):
            for hand in hands[(view.seat + 1) % 4], hands[view.seat - 1]:
                if card in hand:
                    hand[hand.index(card)] = other
                    break
        hands[opposite] = real.hands[opposite][:]
        yield guess


def outcomes(cheat: Cheat, deals: int) -> list[tuple[float, float]]:
    """Return what a bot earns in each deal against `heuristic`, and the points that anyone won."""
    game, keyed = GAMES[cheat.game], KeyedRandom(b"edge")
    seating, found = seatings_of(game.sides, keyed)[0], []
    for number in range(deals):
        styles.chance.seed(number)
        players = [_Player(seat, None if bot else cheat) for seat, bot in enumerate(seating)]
        board = keyed.board(game, number)
        for player in players:
            player.join(board)
        while board.next_decision() and not board.finished:
            board.apply(players[board.deal.asked_seat].choose(board))
        points = board.finished[0].points or ()
        won = sum(max(points[side[0]], 0) for side in game.sides)
        found.append((worth(game, points, seating.index(0)), won))
    return found


def catch(cheat: Cheat, most_seconds: float) -> Caught:
    """Play more deals than an audit has time for, and audit until the cheat is suspect."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_bot(folder / "cheat", f"taking({SECONDS_PER_DECISION}, {cheat.style}(rules))")
        _play(cheat, folder, math.ceil(most_seconds / _SECONDS_PER_ROUND))
        began = time.monotonic()
        (found,) = audited(folder, "--bot", "cheat", "--seconds", f"{most_seconds}")
        seconds, deals = time.monotonic() - began, found["games"][cheat.game]["deals"]
        return Caught(found["verdict"], deals, seconds, found["gain"], found["gain_interval"][1])


def _play(cheat: Cheat, folder: Path, rounds: int) -> None:
    file = folder / "cup.toml"
    file.write_text(
        f'games = "{cheat.game}"\nbots = ["./cheat", "heuristic"]\n'
        f"rounds = {rounds}\nboards = {_BOARDS[cheat.game]}\n"
    )
    with patch("arena.execution.executor.attempt", partial(_match_with, cheat)):
        done = CliRunner().invoke(command, ["--home", str(folder / "home"), "run", str(file)])
    assert done.exit_code == 0, done.output


def _match_with(cheat: Cheat, spec: MatchSpec) -> MatchRecord:
    own = spec.programs[spec.fixture.bots.index("cheat")]

    def player(seat: int, program: Program, *_: Any) -> _Player:
        return _Player(seat, cheat if program == own else None)

    with patch("arena.referee.match.Seat", player):
        return play_match(spec)
