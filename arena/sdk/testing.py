"""Runs `act` functions in this process, for tests and debuggers."""

import json
import random
from collections.abc import Callable, Iterable, Iterator, Sequence

from arena.engine.board import Board
from arena.engine.cards import Points
from arena.engine.deal import IllegalActionError
from arena.engine.keyed_random import KeyedRandom
from arena.games import GAMES
from arena.protocol.requests import RequestBuilder
from arena.sdk.loop import view_of
from arena.sdk.view import Memory, View

_MOVE_SECONDS = 1.0


def play_table(
    game: str, bots: Sequence[Callable[[View], str]], *, boards: int = 1, seed: int = 0
) -> list[Points]:
    """Seat four `act` functions, and return each board's scores by seat.

    The same seed gives the same boards, whoever sits where.
    """
    if game not in GAMES:
        raise ValueError(f"there is no game {game!r}. Choose from: {', '.join(GAMES)}")
    if len(bots) != 4:
        raise ValueError(f"a table needs four bots, one for each seat, not {len(bots)}")
    keyed = KeyedRandom(b"play_table").derive(game, seed)
    seats = [_Seat(game, number, act) for number, act in enumerate(bots)]
    callers_state = random.getstate()
    try:
        return [_play_board(keyed.board(GAMES[game], number), seats) for number in range(boards)]
    finally:
        random.setstate(callers_state)


def read_views(lines: Iterable[str | bytes]) -> Iterator[View]:
    """The view for each `act` among the lines that one seat was sent, from `hello` on."""
    memory = None
    for message in (json.loads(line) for line in lines if line.strip()):
        if message["type"] == "hello":
            memory = Memory(message)
        elif memory is None:
            raise ValueError("the lines must start with hello")
        elif message["type"] == "act":
            yield view_of(message, memory)


class _Seat:
    """Keeps its own state of `random`, as it would in a process of its own."""

    def __init__(self, game: str, number: int, act: Callable[[View], str]) -> None:
        self.builder = RequestBuilder(number)
        self._memory = Memory(self.builder.hello(game, _MOVE_SECONDS, memory_mb=0))
        self._act = act
        self._random_state = random.getstate()

    def choose(self, legal: Sequence[str]) -> str:
        random.setstate(self._random_state)
        view = view_of(self.builder.act(), self._memory)
        action = self._act(view)
        self._random_state = random.getstate()
        if action not in legal:
            raise IllegalActionError(f"the bot chose {action!r}, which is not legal in {view}")
        return action


def _play_board(board: Board, seats: Sequence[_Seat]) -> Points:
    for seat in seats:
        seat.builder.follow(board)
    while board.scores is None:
        legal = board.deal.legal
        board.apply(seats[board.deal.turn].choose(legal) if len(legal) > 1 else legal[0])
    return board.scores
