"""The messages that the referee sends, built only from what the seat may see."""

from typing import Any

from arena.engine.board import Board
from arena.engine.events import Body, Event, seen_by
from arena.engine.game import Game

PROTOCOL = 1

Message = dict[str, Any]


class RequestBuilder:
    """The maker of the requests to one process, which numbers them and tells each event once."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.requests = 0
        self._board: Board | None = None
        self._events: list[Event] = []
        self._told = 0
        self._untold: list[Body] = []

    def hello(
        self, game: Game, move_seconds: float, memory_mb: int, average_seconds: float | None = None
    ) -> Message:
        return {
            "type": "hello",
            "protocol": PROTOCOL,
            "game": game.name,
            "seat": self.seat,
            "move_seconds": move_seconds,
            **({"average_seconds": average_seconds} if average_seconds else {}),
            "memory_mb": memory_mb,
            **({"options": game.house_rules} if game.house_rules else {}),
        }

    def follow(self, board: Board) -> None:
        """Move on to a new board. The end of the last one goes out with the next message."""
        self._untold = self.news()
        self._board, self._events, self._told = board, board.events, 0

    def act(self, allowed_seconds: float | None = None) -> Message:
        assert self._board is not None
        deal = self._board.deal
        assert deal.asked_seat == self.seat, "it is the turn of another seat"
        self.requests += 1
        request = deal.request(self.seat, self.requests)
        if allowed_seconds is not None:
            request["allowed_seconds"] = allowed_seconds
        request["events"] = self.news()
        return request

    def bye(self) -> Message:
        return {"type": "bye", "events": self.news()}

    def news(self) -> list[Body]:
        """Return the events that the seat has not been told yet, and count them as told."""
        events = self._events
        news = seen_by(self.seat, events[self._told :])
        self._told = len(events)
        if self._untold:
            news, self._untold = self._untold + news, []
        return news
