"""The conformance suite, which every game should pass."""

import math
import traceback
from collections.abc import Iterator

from arena.engine.conformance.deals import check_deal
from arena.engine.conformance.repeating import check_repeats, check_repeats_elsewhere
from arena.engine.conformance.seeded_play import check_scores, played_board
from arena.engine.game import Game
from arena.engine.options import spelled_rules
from arena.engine.validation import require_valid
from arena.errors import GameError

_BOARDS_PER_HOUSE_RULE = 3
_DEALS_INSPECTED_PER_BOARD = 3


def check_game(game: Game, *, boards: int = 40) -> None:
    """Play seeded boards, and raise `GameError` naming the first promise that the game breaks.

    Each option is also tried at its first and last value, on a few boards.
    """
    where = ""
    try:
        require_valid(game)
        for variant, count in _variants(game, boards):
            for number in range(count):
                under = "".join(f", with {rule}" for rule in spelled_rules(variant.house_rules))
                where = f" on board {number}{under}"
                board = played_board(variant, number)
                check_scores(board)
                check_repeats(board, number)
                # A different few on each board, since the rules may depend on the deal's number.
                step = math.ceil(len(board.finished) / _DEALS_INSPECTED_PER_BOARD)
                for deal in board.finished[number % step :: step]:
                    check_deal(deal)
        where = ""
        check_repeats_elsewhere(game)
    except GameError as error:
        raise GameError(f"{game.name} fails its check{where}: {error}") from None
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        engine = __file__.removesuffix("conformance/__init__.py")
        frame = ([each for each in frames if not each.filename.startswith(engine)] or frames)[-1]
        raise GameError(
            f"{game.name} fails its check{where}: it raises {error!r} in {frame.filename}, line "
            f"{frame.lineno}."
        ) from error


def _variants(game: Game, boards: int) -> Iterator[tuple[Game, int]]:
    yield game, boards
    for name, option in game.options.items():
        for value in dict.fromkeys((option.values[0], option.values[-1])):
            if value != option.default:
                yield game.with_house_rules({name: value}), min(boards, _BOARDS_PER_HOUSE_RULE)
