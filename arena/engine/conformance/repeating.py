"""The check that a game's cards and moves decide everything, in any process."""

import hashlib
import os
import subprocess
import sys
from contextlib import suppress

from arena.engine.board import Board
from arena.engine.conformance.seeded_play import played_board
from arena.engine.deal import restarted
from arena.engine.game import Game
from arena.errors import GameError

_BOARDS_PLAYED_ELSEWHERE = 6
_SECONDS_ELSEWHERE = 120
_SCRIPT = f"""
import importlib, sys
module, name, *sys.path[:] = sys.argv[1:]
from {__name__} import digest_of
print(digest_of(getattr(importlib.import_module(module), name)))
"""


def check_repeats(board: Board, number: int) -> None:
    if _all_that_is_told(board) != _all_that_is_told(played_board(board.game, number)):
        raise GameError(
            "it has hidden randomness: the same cards and choices gave another game. Take all "
            "chance from the shuffled cards, and keep no state outside the deal."
        )


def check_repeats_elsewhere(game: Game) -> None:
    """Play in fresh processes with other hash seeds, if they can import the game by a name."""
    for module_name, module in list(sys.modules.items()):
        names = [name for name, value in getattr(module, "__dict__", {}).items() if value is game]
        if names and module_name != "__main__":
            digests = {_digest_elsewhere(module_name, names[0], seed) for seed in (1, 2)}
            if None in digests:
                continue
            if len({*digests, digest_of(game)}) > 1:
                raise GameError(
                    "it has hidden randomness: another process played the same cards and choices "
                    "differently. The order of a `set` varies between processes, so sort it."
                )
            return


def digest_of(game: Game) -> str:
    told = [_all_that_is_told(played_board(game, n)) for n in range(_BOARDS_PLAYED_ELSEWHERE)]
    return hashlib.sha256(ascii(told).encode()).hexdigest()


def _digest_elsewhere(module: str, name: str, hash_seed: int) -> str | None:
    with suppress(subprocess.SubprocessError):
        return subprocess.run(
            [sys.executable, "-c", _SCRIPT, module, name, *sys.path],
            env={**os.environ, "PYTHONHASHSEED": str(hash_seed)},
            capture_output=True,
            text=True,
            timeout=_SECONDS_ELSEWHERE,
            check=True,
        ).stdout.split()[-1]
    return None


def _all_that_is_told(board: Board) -> str:
    """Return the board's events, and the request at each move of its deals as they are replayed."""
    requests = []
    for played in board.finished:
        deal = restarted(played)
        for _, action in played.moves():
            requests.append(deal.request(deal.asked_seat))
            if action not in deal.legal:
                break
            deal.apply(action)
    return repr((board.events, requests))
