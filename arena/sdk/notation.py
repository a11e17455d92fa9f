"""Cards and moves as people type them in a test."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.engine.deal import Deal
from arena.engine.faces import faces_of
from arena.engine.game import Game
from arena.text import fold, quoted

OTHERS = "..."
"""Among cards, a stand-in for as many others as are missing."""

Cards = str | Iterable[str]
Moves = str | Iterable[str | tuple[int, str]]


class TypedMove(NamedTuple):
    text: str
    seat: int | None
    """The seat that is said to make the move, if one is."""
    cards: tuple[str, ...]
    """The cards that the text names."""

    def is_due_in(self, deal: Deal) -> bool:
        """Return whether any seat that is named has the turn, or chooses for the one that has."""
        return self.seat in (None, deal.turn, deal.asked_seat)


class Notation:
    """A reader of one game's words, in any letter case and with suits as letters or symbols."""

    def __init__(self, game: Game) -> None:
        self._game = game
        suits = faces_of(game).suits
        self._letters = {suit.symbol: letter for letter, suit in suits.items() if suit.symbol}
        self._cards = {self._key(card): card for card in game.pack.cards}
        self._keys: dict[str, str] = {}

    def cards(self, typed: Cards, owner: str) -> list[str]:
        """Return the cards by their proper names, with any `OTHERS` left in place."""
        parts = (
            list(typed) if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]
        )
        cards = []
        for part in parts:
            if not isinstance(part, str):
                raise ValueError(f"{owner} has {part!r}, which is not text. Give cards by name.")
            for word in part.replace(OTHERS, f" {OTHERS} ").replace(",", " ").split():
                if (card := OTHERS if word == OTHERS else self._card(word)) is None:
                    pack = " ".join(self._game.pack.positions)
                    raise ValueError(
                        f"{owner} has {quoted(word)}, which is no card of {self._game.title}. "
                        f"Its cards are {pack}."
                    )
                cards.append(card)
        return cards

    def moves(self, typed: Moves) -> list[TypedMove]:
        """Return the moves one by one. They are split at commas, lines, and between cards."""
        moves = []
        for item in [typed] if isinstance(typed, str) else typed:
            match item:
                case str():
                    for text in re.split(r"[,\n]", item):
                        words = text.split()
                        texts = words if all(map(self._card, words)) else [text]
                        moves += [self._move(each, None) for each in texts]
                case [int(seat), str(text)]:
                    moves.append(self._move(text, seat))
                case _:
                    raise ValueError(
                        f"move {len(moves)} is {item!r}. Give an action, or a seat and an action."
                    )
        return moves

    def meant(self, text: str, actions: Sequence[str]) -> str | None:
        """Return the one of these actions that the text spells, if there is one."""
        if text in actions:
            return text
        key = self._kept_key(text)
        return next((action for action in actions if self._kept_key(action) == key), None)

    def _move(self, text: str, seat: int | None) -> TypedMove:
        words = text.split()
        cards = tuple(filter(None, map(self._card, words)))
        return TypedMove(
            cards[0] if len(words) == len(cards) == 1 else " ".join(words), seat, cards
        )

    def _card(self, word: str) -> str | None:
        return word if word in self._game.pack.positions else self._cards.get(self._key(word))

    def _kept_key(self, text: str) -> str:
        if text not in self._keys:
            self._keys[text] = self._key(text)
        return self._keys[text]

    def _key(self, text: str) -> str:
        for symbol, letter in self._letters.items():
            text = text.replace(symbol, letter)
        return re.sub(r"[\W_]", "", fold(text))
