"""Measure the most that a referee could do: feed ready-made lines to bots on one core."""

import os
import subprocess
import time
from contextlib import ExitStack
from functools import cache

from arena.engine.keyed_random import KeyedRandom
from arena.games import GAMES
from arena.protocol.requests import RequestBuilder
from arena.protocol.wire import line_of
from arena.sandbox.cores import own_core
from arena.sandbox.program import Program

_REQUESTS = 60_000


def floor_rate(game: str, program: Program) -> float:
    """Return the decisions per second, leaving out the bots' start."""
    with own_core(), ExitStack() as stack:
        pipes = []
        for seat in GAMES[game].seats:
            bot = subprocess.Popen(
                program.argv,
                cwd=program.folder,
                env=program.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            stack.enter_context(bot)
            assert bot.stdin
            assert bot.stdout
            pipes.append((bot.stdin.fileno(), bot.stdout.fileno()))
            os.write(pipes[seat][0], line_of(RequestBuilder(seat).hello(GAMES[game], 1, 512)))
            os.read(pipes[seat][1], 400)
        script = [(*pipes[seat], line) for seat, line in _requests(game)]
        started = time.perf_counter()
        for stdin, stdout, line in script:
            os.write(stdin, line)
            os.read(stdout, 400)
        return len(script) / (time.perf_counter() - started)


@cache
def _requests(game: str) -> list[tuple[int, bytes]]:
    """Return what bots that take the first legal action are sent."""
    builders = [RequestBuilder(seat) for seat in GAMES[game].seats]
    requests: list[tuple[int, bytes]] = []
    while len(requests) < _REQUESTS:
        board = KeyedRandom(b"floor").board(GAMES[game], len(requests))
        for builder in builders:
            builder.follow(board)
        while board.scores is None:
            seat, legal = board.deal.asked_seat, board.deal.legal
            if len(legal) > 1:
                requests.append((seat, line_of(builders[seat].act())))
            board.apply(legal[0])
    return requests
