"""What one seat has been told, gathered from the protocol's events."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arena.engine.cards import Play, Trick
from arena.engine.game import Game

Note = tuple[str, int | None, str]
"""An event's type, its seat, and its text or its cards with spaces between them."""

NOTED_TYPES = ("card", "pickup", "announce")


def note_of(event: Mapping[str, Any]) -> Note:
    """Return an event of one of the `NOTED_TYPES`, the same whether or not it was sent as JSON."""
    text = " ".join(event["cards"]) if "cards" in event else event.get("card") or event["what"]
    return event["type"], event.get("seat"), text


class SeatMemory:
    """The board's seed, and all that one seat has seen of the present deal."""

    def __init__(self, game: Game, seat: int) -> None:
        self.game, self.seat = game, seat
        self.seed = 0
        self.deal_number = -1
        self._cards = game.pack.positions
        self._trick: tuple[Play, ...] = ()
        self.shown_before: tuple[tuple[int, tuple[str, ...]], ...]
        """Each change of `shown` that the seat met in a request, after its number of moves."""
        self._begin_deal(())

    def note(self, events: Iterable[Mapping[str, Any]]) -> None:
        for event in events:
            match event["type"]:
                case "move":
                    move = (event["seat"], event["action"])
                    self.moves += (move,)
                    if move[1] in self._cards:
                        self._trick += (move,)
                case "trick":
                    self.tricks += (Trick(self._trick, event["winner"]),)
                    self._trick = ()
                case "deal":
                    self.deal_number += 1
                    self._begin_deal(tuple(event["hand"]))
                case "card":
                    self._trick += ((event["seat"], event["card"]),)
                    self._note(event)
                case "pickup":
                    self.pickup += tuple(event["cards"])
                    self._note(event)
                case "announce":
                    self.announcements += ((event["seat"], event["what"]),)
                    self._note(event)
                case "shown":
                    self.note_shown(event["cards"])
                case "board":
                    self.seed, self.deal_number = event["seed"], -1

    def note_shown(self, cards: Sequence[str]) -> None:
        """Remember a request's `shown` for the derived sampler, since no event tells of it."""
        if cards and self.game.sampler is None:
            earlier, shown = self.shown_before, tuple(cards)
            if not earlier or earlier[-1][1] != shown:
                self.shown_before += ((len(self.moves), shown),)

    def _note(self, event: Mapping[str, Any]) -> None:
        self.notes += ((len(self.moves), note_of(event)),)

    def _begin_deal(self, hand: tuple[str, ...]) -> None:
        self.dealt = hand
        self.moves: tuple[Play, ...] = ()
        self.tricks: tuple[Trick, ...] = ()
        self.pickup: tuple[str, ...] = ()
        self.announcements: tuple[tuple[int, str], ...] = ()
        self.notes: tuple[tuple[int, Note], ...] = ()
        """The events of the `NOTED_TYPES`, each after the number of moves that came before it."""
        self.shown_before = ()
        self._trick = ()
