"""Tables of `act` functions played in this process, for tests and debuggers."""

import json
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from arena.engine.board import Board
from arena.engine.cards import Points
from arena.engine.deal import IllegalActionError
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.engine.options import house_rules_of
from arena.errors import InputError
from arena.games import GAMES
from arena.protocol.requests import RequestBuilder
from arena.sdk.loop import view_of
from arena.sdk.view import View, ViewBuilder

MOVE_SECONDS = 1.0


def play_table(
    game: Game | str,
    bots: Sequence[Callable[[View], str]],
    *,
    boards: int = 1,
    seed: int = 0,
    options: Mapping[str, object] | None = None,
    average_seconds: float | None = None,
) -> list[Points]:
    """Give each seat an `act` function, and return each board's scores by seat.

    The same seed gives the same boards, whoever sits where. `options` are house rules, as in
    `{"deals": 8}`. The views show any `average_seconds`, but no clock runs. There are no faults:
    a bot's exception reaches you, and an illegal action raises ValueError.

    Each seat has its own state of `random`. The seats share `numpy.random` and global variables.
    """
    rules = rules_of(game, options)
    if len(bots) != len(rules.seats):
        needed = ("two", "three", "four", "five", "six")[len(rules.seats) - 2]
        raise ValueError(f"a table needs {needed} bots, one for each seat, not {len(bots)}")
    keyed = KeyedRandom(b"play_table").derive(rules.name, seed)
    seats = [_Seat(rules, number, act, average_seconds) for number, act in enumerate(bots)]
    callers_state = random.getstate()
    try:
        return [_play_board(keyed.board(rules, number), seats) for number in range(boards)]
    finally:
        random.setstate(callers_state)


def read_views(lines: Iterable[str | bytes]) -> Iterator[View]:
    """Yield a view for each decision in the lines that one seat was sent, from `hello` on."""
    views = None
    for message in (json.loads(line) for line in lines if line.strip()):
        if message["type"] == "hello":
            views = ViewBuilder(message)
        elif views is None:
            raise ValueError("the lines must start with hello")
        elif message["type"] == "act":
            yield view_of(message, views)


def rules_of(game: Game | str, options: Mapping[str, object] | None) -> Game:
    """Return a game, or the one of that name, under these house rules, or raise ValueError."""
    if not isinstance(game, Game):
        if game not in GAMES:
            raise ValueError(f"there is no game {game!r}. Choose from: {', '.join(GAMES)}")
        game = GAMES[game]
    try:
        return game.with_house_rules(house_rules_of(game, options or {}))
    except InputError as error:
        raise ValueError(str(error)) from None


class _Seat:
    """A seat with its own state of `random`, as it would have in a process of its own."""

    def __init__(
        self, game: Game, number: int, act: Callable[[View], str], average_seconds: float | None
    ) -> None:
        self.builder = RequestBuilder(number)
        self._views = ViewBuilder(self.builder.hello(game, MOVE_SECONDS, 0, average_seconds), game)
        self._act = act
        self._random_state = random.getstate()

    def choose(self, legal: Sequence[str]) -> str:
        random.setstate(self._random_state)
        view = view_of(self.builder.act(), self._views)
        action = self._act(view)
        self._random_state = random.getstate()
        if action not in legal:
            raise IllegalActionError(f"the bot chose {action!r}, which is not legal in {view}")
        return action


def _play_board(board: Board, seats: Sequence[_Seat]) -> Points:
    for seat in seats:
        seat.builder.follow(board)
    while board.next_decision():
        board.apply(seats[board.deal.asked_seat].choose(board.deal.legal))
    assert board.scores is not None
    return board.scores
