"""Checks of the fields of a game's record, made without playing the game."""

import math
import re
from collections.abc import Iterator

from arena.engine.cards import MAX_SEATS, CardOrder, Pack
from arena.engine.game import Game, Option
from arena.engine.keyed_random import MAX_CARDS
from arena.errors import GameError

_WORD = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_CARD = re.compile(r"[A-Za-z0-9]{1,3}[A-Z]")
_RESERVED_NAMES = ("overall", "leaderboard", "faults", "versions")  # Tables and parts of pages.


def require_valid(game: Game) -> None:
    """Raise `GameError` for the first field that the rest of the program could not use."""
    for holds, field, requirement in _requirements(game):
        if not holds:
            raise GameError(f"its `{field}` must be {requirement}.")


def _requirements(game: Game) -> Iterator[tuple[object, str, str]]:
    """Yield each requirement only once those that it relies on have held."""
    word = "up to 32 small letters, digits, `-` and `_`, starting with a letter"
    yield isinstance(game.name, str) and _WORD.fullmatch(game.name), "name", word
    yield game.name not in _RESERVED_NAMES, "name", f"none of {', '.join(_RESERVED_NAMES)}"
    yield isinstance(game.title, str) and game.title.isprintable(), "title", "a line of text"
    yield type(game.rules) is int and game.rules > 0, "rules", "a whole number from 1"
    yield isinstance(game.rule_sheet, str), "rule_sheet", "Markdown text"

    sides = f"two or more tuples that share out 2 to {MAX_SEATS} seats, as in ((0, 2), (1, 3))"
    yield isinstance(game.sides, tuple) and len(game.sides) > 1, "sides", sides
    yield all(isinstance(side, tuple) and side for side in game.sides), "sides", sides
    seats = {seat for side in game.sides for seat in side}
    yield seats == set(game.seats) and len(seats) <= MAX_SEATS, "sides", sides

    yield isinstance(game.pack, Pack), "pack", "a Pack"
    cards = game.pack.cards
    yield 0 < len(cards) <= MAX_CARDS, "pack", f"1 to {MAX_CARDS} cards"
    card = "cards named by a rank of up to 3 letters or digits and a capital for the suit, as 10H"
    yield all(isinstance(each, str) and _CARD.fullmatch(each) for each in cards), "pack", card
    yield callable(game.card_order), "card_order", "a function from the trump to a CardOrder"
    are_words = isinstance(game.modes, tuple) and all(_WORD.fullmatch(m) for m in game.modes)
    yield are_words, "modes", f"a tuple of names, each of {word}"
    whole = "a function whose CardOrder has each card's strength and value"
    for order in map(game.card_order, (None, *game.modes)):
        is_whole = isinstance(order, CardOrder) and {*cards} <= {*order.strength} & {*order.value}
        yield is_whole, "card_order", whole
    yield callable(game.new_deal), "new_deal", "a subclass of Deal"
    yield isinstance(game.phases, tuple) and "play" in game.phases, "phases", 'a tuple with "play"'

    for name, option in game.options.items():
        field = f"options[{name!r}]"
        yield _WORD.fullmatch(name) and isinstance(option, Option), field, f"an Option named {word}"
        values = option.values
        kinds = set(map(type, values[:1] if isinstance(values, range) else values))
        is_typed = kinds in ({int}, {str}, {bool}) and not isinstance(values, str)
        yield is_typed, field, "given a range, some words or (False, True) as its values"
        is_allowed = option.default is None or option.default in values
        yield is_allowed, field, "given one of its values, or None, as its default"
        yield option.replaces in (None, *game.options), field, "told to replace a known option"

    forfeit = game.forfeit
    yield type(forfeit) in (int, float) and math.isfinite(forfeit), "forfeit_score", "a number"
    fits = callable(size := game.hand_size) or 0 <= size * len(seats) <= len(cards)
    yield fits, "hand_size", "small enough for the pack to fill every hand"
    is_count = type(game.default_boards) is int and 0 < game.default_boards <= 10_000
    yield is_count, "default_boards", "a whole number from 1 to 10,000"
    for field in ("sampler", "scale", "encoding", "faces"):
        value = getattr(game, field)
        yield value is None or callable(value), field, "a function or a class, or None"
