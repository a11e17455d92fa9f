"""The messages that the referee sends, built only from what the seat may see."""

from arena.engine.board import Board
from arena.engine.events import Body, seen_by

PROTOCOL = 1

Message = dict[str, object]


class RequestBuilder:
    """One process's side of a table: it numbers the requests and tells each event once."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.requests = 0
        self._board: Board | None = None
        self._told = 0
        self._untold: list[Body] = []

    def hello(self, game: str, move_seconds: float, memory_mb: int) -> Message:
        return {
            "type": "hello",
            "protocol": PROTOCOL,
            "game": game,
            "seat": self.seat,
            "move_seconds": move_seconds,
            "memory_mb": memory_mb,
        }

    def follow(self, board: Board) -> None:
        """Move on to a new board. The end of the last one goes out with the next message."""
        self._untold = self._news()
        self._board, self._told = board, 0

    def act(self) -> Message:
        board = self._board
        assert board is not None
        deal = board.deal
        assert deal.turn == self.seat, "the legal actions of another seat would show its hand"
        self.requests += 1
        return {
            "type": "act",
            "id": self.requests,
            "phase": deal.phase,
            "hand": deal.hands[self.seat][:],
            "legal": deal.legal,
            "trick": deal.trick,
            "dealer": deal.dealer,
            "totals": board.totals,
            **deal.face_up(),
            "events": self._news(),
        }

    def bye(self) -> Message:
        return {"type": "bye", "events": self._news()}

    def _news(self) -> list[Body]:
        news, self._untold = self._untold, []
        if self._board is not None:
            news += seen_by(self.seat, self._board.events[self._told :])
            self._told = len(self._board.events)
        return news
