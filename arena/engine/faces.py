"""A game's cards as people see them: the default emblems, and text with suit symbols."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from arena.engine.deal import Deal, Declaration
from arena.engine.descriptions import Emblem, Faces
from arena.engine.game import Game

RED = "#c0262d"


FRENCH = Faces(
    suits={
        "S": Emblem(
            "spades",
            '<path d="M0-10C3-5 9-2 9 3C9 7 4 8 1.2 5L3 10H-3L-1.2 5C-4 8-9 7-9 3C-9-2-3-5 '
            '0-10Z"/>',
            "♠",
        ),
        "H": Emblem(
            "hearts",
            '<path d="M0 9.5C-3 5-9.5 1-9.5-4C-9.5-10-2-11 0-5C2-11 9.5-10 9.5-4C9.5 1 3 5 0 '
            '9.5Z"/>',
            "♥",
            RED,
        ),
        "D": Emblem("diamonds", '<path d="M0-10Q3-4 8 0Q3 4 0 10Q-3 4-8 0Q-3-4 0-10Z"/>', "♦", RED),
        "C": Emblem(
            "clubs",
            '<circle cy="-5" r="4.6"/><circle cx="-5" cy="2.5" r="4.6"/>'
            '<circle cx="5" cy="2.5" r="4.6"/><path d="M0-4L3 10H-3Z"/>',
            "♣",
        ),
    },
    ranks={
        "A": Emblem("ace"),
        "K": Emblem(
            "king",
            '<path d="M-12 8L-14-8L-6-1L0-9L6-1L14-8L12 8ZM-12 10H12V14H-12Z'
            'M-1-17H1V-15H3V-13H1V-10H-1V-13H-3V-15H-1Z"/>',
        ),
        "Q": Emblem(
            "queen",
            '<path d="M-11 12Q-10 2-13-4Q-8 1-6.5-7Q-3 1 0-10Q3 1 6.5-7Q8 1 13-4Q10 2 11 12'
            'Q0 8-11 12Z"/><circle cy="-13" r="2.2"/><circle cx="-7" cy="-10" r="1.8"/>'
            '<circle cx="7" cy="-10" r="1.8"/>',
        ),
        "J": Emblem(
            "jack",
            '<path fill-rule="evenodd" d="M0-14L11-10C11 2 8 9 0 15C-8 9-11 2-11-10Z'
            'M0-5L7 1L5.5 4L0-1L-5.5 4L-7 1Z"/>',
        ),
    },
)


def faces_of(game: Game) -> Faces:
    """Return the emblems that the pack needs: the game's own, or else French or plain ones."""
    own = game.faces() if game.faces else Faces()
    suits, ranks = {**FRENCH.suits, **own.suits}, {**FRENCH.ranks, **own.ranks}
    cards = game.pack.cards
    return Faces(
        {card[-1]: suits.get(card[-1], Emblem(card[-1])) for card in cards},
        {card[:-1]: ranks[card[:-1]] for card in cards if card[:-1] in ranks},
    )


class CardText:
    """A game's cards and actions, spelled for people to read."""

    def __init__(self, game: Game) -> None:
        self.faces = faces_of(game)
        self._labels = {"stock": game.stock_name}
        self._spellings = {
            word: word[:-1] + (self.faces.suits[word[-1]].symbol or word[-1])
            for word in (*game.pack.cards, *self.faces.suits)
        }

    def readable(self, text: str) -> str:
        """Return the text with suit symbols: `keep 10H` as `keep 10♥`, and `80 S` as `80 ♠`."""
        return re.sub(r"\w+", lambda word: self._spellings.get(word[0], word[0]), text)

    def hand(self, cards: Iterable[str]) -> str:
        suits = groupby(cards, key=lambda card: card[-1])
        return "   ".join(" ".join(map(self.readable, held)) for _, held in suits)

    def facts(self, public_state: Mapping[str, object]) -> list[tuple[str, str]]:
        """Return a label and a text for the trump, the stock and each fact that a game adds."""
        return [
            (
                self._labels.get(key, key).replace("_", " ").capitalize(),
                self.readable(_as_text(value)),
            )
            for key, value in public_state.items()
            if key not in ("contract", "shown", "hand_of") and value is not None
            if value or key != "stock"
        ]

    def facts_and_contract(self, deal: Deal, names: Sequence[str]) -> list[tuple[str, str]]:
        """Return a deal's facts, and then any contract with the name of the seat that chose it."""
        facts = self.facts(deal.public_state())
        if declared := deal.declaration():
            facts.append(("Contract", self.contract(declared, names[declared.seat])))
        return facts

    def contract(self, declared: Declaration, name: str) -> str:
        """Return a contract with the name of the seat that chose it."""
        what, comma, remark = self.readable(declared.words).partition(",")
        return f"{what}{' by' if declared.has_declarer else ', chosen by'} {name}{comma}{remark}"


def _as_text(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_as_text(each)}" for key, each in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_text, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)
