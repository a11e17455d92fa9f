"""Duplicate boards between bundled bots, played in process for other benchmarks."""

import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module

from arena.bundled import bundled_bots
from arena.engine.board import Board
from arena.engine.game import Game
from arena.engine.keyed_random import KeyedRandom
from arena.protocol.requests import RequestBuilder
from arena.records.match import BoardRecord, Fault, Seating
from arena.referee.board import play_board
from arena.sdk import View
from arena.sdk.loop import view_of
from arena.sdk.view import ViewBuilder

Act = Callable[[View], str]


def bundled_act(name: str) -> Act:
    if name == "passive":  # It has no function to import.
        return lambda view: view.legal[0]
    name, _, argument = name.partition(" ")
    sys.path.append(str(bundled_bots()[name]))
    bot = import_module(f"agents.{name}.bot")
    act: Act = partial(bot.act, share=bot.SHARE_IF_QUICK) if argument == "--quick" else bot.act
    return act


def careless(act: Act, rate: float, chance: random.Random) -> Act:
    """Return a copy that plays this share of its cards at random."""

    def slipping(view: View) -> str:
        if view.phase == "play" and chance.random() < rate:
            return chance.choice(view.legal)
        return act(view)

    return slipping


class InProcess:
    def __init__(self, seat: int, act: Act) -> None:
        self._act = act
        self._builder = RequestBuilder(seat)

    def join(self, board: Board) -> None:
        self._memory = ViewBuilder(self._builder.hello(board.game, 1, 512))
        self._builder.follow(board)

    def choose(self, board: Board) -> str:
        return self._act(view_of(self._builder.act(), self._memory))

    def charge(self, fault: Fault) -> None:
        raise AssertionError(fault)


def duplicate_board(
    game: Game, bots: Sequence[Act], seatings: Sequence[Seating], keyed: KeyedRandom, number: int
) -> list[BoardRecord]:
    return [
        play_board(
            keyed.board(game, number),
            [InProcess(seat, bots[bot]) for seat, bot in enumerate(seats)],
        )
        for seats in seatings
    ]
