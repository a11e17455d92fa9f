"""Cards and actions as a person reads and types them."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from arena.text import fold

_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_SUIT_WORDS = {
    "s": "♠|spades?",
    "h": "♥|hearts?",
    "d": "♦|diamonds?",
    "c": "♣|clubs?",
    "t": "trumps?",
    "f": "figures?",
    "j": "jokers?",
}
_RANK_WORDS = {"a": "ace", "k": "king", "q": "queen", "j": "jack", "c": "cavalier", "v": "valet"}
_VERBS = ("bid", "keep", "discard")


def readable(action: str) -> str:
    """`10H` becomes `10♥`, and `bid 80 S` becomes `bid 80 ♠`."""
    return action[:-1] + _SYMBOLS.get(action[-1], action[-1])


def readable_hand(cards: Iterable[str]) -> str:
    suits = groupby(cards, key=lambda card: card[-1])
    return "   ".join(" ".join(map(readable, held)) for _, held in suits)


def readable_choices(legal: Sequence[str]) -> str:
    """Bids that differ only in their level are given as a range."""
    levels = [action.split()[1] for action in legal if action.startswith("bid ")]
    choices = [readable(action) for action in legal if not action.startswith("bid ")]
    if levels:
        choices.insert(1, f"bid {levels[0]}..{levels[-1]} in tens with a suit, as in {levels[0]} h")
    return ", ".join(choices)


def meant(typed: str, legal: Sequence[str]) -> list[str]:
    """The actions that the text could mean: exactly, or else as a beginning."""
    text = fold(typed)
    for letter, words in (*_SUIT_WORDS.items(), *_RANK_WORDS.items(), ("", r"\b(?:of|play)\b")):
        text = re.sub(rf"(?<![a-z])(?:{words})(?![a-z])|(?=\W)(?:{words})", letter, text)
    text = re.sub(r"[\W_]", "", text)
    spellings = {action: _spellings(action) for action in legal}
    if not text:
        return []
    if "decline" in legal and "pass" not in legal and text in ("p", "pass", "n", "no"):
        return ["decline"]
    for place in range(3):  # `JC` as it stands comes before `CJ` turned round.
        if exact := [action for action in legal if text == spellings[action][place]]:
            return exact
    # Half of a number is a slip, not an abbreviation: 1 does not mean 10H.
    begins = re.compile(re.escape(text) + (r"(?!\d)" if text[-1].isdigit() else ""))
    return [action for action in legal if any(map(begins.match, spellings[action][:2]))]


def _spellings(action: str) -> tuple[str, str, str]:
    """Whole; with no verb; and with the suit first."""
    verb, _, rest = action.partition(" ")
    whole, short = (
        re.sub(r"\W", "", text).lower() for text in (action, rest if verb in _VERBS else action)
    )
    return whole, short, short[-1] + short[:-1] if action[-1].isupper() else short
