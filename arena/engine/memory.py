"""What one seat has been told, gathered from the protocol's events."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.engine.cards import Play, Trick
from arena.engine.game import Game


class SeatMemory:
    """The board's seed, and all that one seat has seen of the present deal."""

    def __init__(self, game: Game, seat: int) -> None:
        self.game, self.seat = game, seat
        self.seed = 0
        self.deal_number = -1
        self._cards = game.pack.positions
        self._trick: tuple[Play, ...] = ()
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
                case "pickup":
                    self.pickup += tuple(event["cards"])
                case "announce":
                    self.announcements += ((event["seat"], event["what"]),)
                case "board":
                    self.seed, self.deal_number = event["seed"], -1

    def _begin_deal(self, hand: tuple[str, ...]) -> None:
        self.dealt = hand
        self.moves: tuple[Play, ...] = ()
        self.tricks: tuple[Trick, ...] = ()
        self.pickup: tuple[str, ...] = ()
        self.announcements: tuple[tuple[int, str], ...] = ()
        self._trick = ()
