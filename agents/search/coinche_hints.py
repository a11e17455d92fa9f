"""Rate how well a hand of Coinche fits what its seat said in the auction.

Each action gives hints about the seat's suits. A hint has a fitted weight per trait of a suit, and
the weights add up to the logarithm of a likelihood.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

from coinche_cards import PLAIN_RANKS, SUIT_ORDERS, TRUMP_RANKS, cards_in
from fitted_numbers import read_rows
from weights_coinche_hints import TABLE

TRAITS, WEIGHT_SCALE = 16, 100
WEIGHTS = read_rows(TABLE)

Hints = list[dict[str, list[str]]]
"""These are the names of the hints, per seat and suit."""


def hints_from(moves: Sequence[tuple[int, str]]) -> Hints:
    hints: Hints = [{suit: [] for suit in "SHDC"} for _ in range(4)]
    named: list[set[str]] = [set() for _ in range(4)]
    spoken: set[int] = set()
    holder, level, standing = -1, 70, ""

    def note(seat: int, suit: str, hint: str, elsewhere: str) -> None:
        for each, names in hints[seat].items():
            names.append(hint if each == suit else elsewhere)

    for seat, action in moves:
        whose = "nobody" if holder < 0 else "partner" if holder == seat ^ 2 else "opponent"
        if action.startswith(("bid", "slam")):
            suit, bid = action[-1], int(action[4:-2] or 170)
            verb = "supports" if suit in named[seat ^ 2] else "opens"
            verb = "repeats" if suit in named[seat] else verb
            jump = min(40, bid - level)
            note(seat, suit, f"{verb} by {jump} over {whose}", f"{verb} another by {jump}")
            hints[seat][suit].append(f"{verb} at {bid}")
            named[seat].add(suit)
            holder, level, standing = seat, bid, suit
        elif action == "pass":
            for suit, names in hints[seat].items():
                kind = "partner's" if suit in named[seat ^ 2] else "any"
                kind = "own" if suit in named[seat] else "standing" if suit == standing else kind
                when = "later" if seat in spoken else f"{min(120, level)}"
                names.append(f"passes {when} of {whose} with {kind} suit")
        elif action in ("coinche", "surcoinche"):
            note(seat, standing, f"{action} {min(140, max(100, level))}", f"{action} another")
        elif action == "decline" and whose == "opponent" and holder != seat:
            hints[seat][standing].append(f"declines {min(140, max(100, level))}")
        if action != "decline":
            spoken.add(seat)
    return hints


def likelihood_tables(hints: dict[str, list[str]], trump: str) -> list[list[float]]:
    """Return, per suit in the order of its offset, the log-likelihood of each byte of a hand."""
    return [_table(tuple(hints[suit]), suit == trump) for suit in SUIT_ORDERS[trump]]


@lru_cache(maxsize=256)
def _table(names: tuple[str, ...], is_trump: bool) -> list[float]:
    rows = [[0] * TRAITS, *(WEIGHTS[name] for name in names if name in WEIGHTS)]
    weight = [sum(column) / WEIGHT_SCALE for column in zip(*rows, strict=True)].__getitem__
    return [sum(map(weight, traits(byte, is_trump))) for byte in range(256)]


@cache
def traits(byte: int, is_trump: bool) -> list[int]:
    """Return the columns for a suit's ranks, its length, its top two trumps and its belote."""
    ranks = [(TRUMP_RANKS if is_trump else PLAIN_RANKS)[place] for place in cards_in(byte)]
    pairs = [14] * ("J" in ranks and "9" in ranks) + [15] * ("K" in ranks and "Q" in ranks)
    return [*map(TRUMP_RANKS.index, ranks), 8 + min(5, len(ranks)), *pairs]
