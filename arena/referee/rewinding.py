"""Players who go through a board again up to a point, so that a person can take a move back."""

from typing import NamedTuple

from arena.engine.board import Board
from arena.errors import FaultError
from arena.records.match import Fault
from arena.referee.board import Player


class Step(NamedTuple):
    seat: int
    outcome: str | FaultError

    def fits(self, board: Board) -> bool:
        is_legal = isinstance(self.outcome, FaultError) or self.outcome in board.deal.legal
        return self.seat == board.deal.asked_seat and is_legal


class Script:
    """What each seat did at each decision so far. A new pass repeats it, and then adds to it."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._done = 0

    @property
    def is_repeating(self) -> bool:
        return self._done < len(self.steps)

    def rewind(self, seat: int) -> bool:
        """Go back to the seat's last decision, and return False if it has made none."""
        own = [number for number, step in enumerate(self.steps) if step.seat == seat]
        if own:
            del self.steps[own[-1] :]
            self._done = 0
        return bool(own)

    def next_action(self, board: Board, player: Player, is_asked_again: bool) -> str:
        if self.is_repeating and not self.steps[self._done].fits(board):
            del self.steps[self._done :]  # A bot has failed to start in only one of the passes.
        if not self.is_repeating:
            self.steps.append(Step(board.deal.asked_seat, _outcome(player, board)))
        elif is_asked_again:
            # A bot is asked for the sake of its state. Only a new fault changes what happened.
            again = _outcome(player, board)
            if isinstance(again, FaultError) and isinstance(self.steps[self._done].outcome, str):
                self.steps[self._done :] = [Step(board.deal.asked_seat, again)]
        _, outcome = self.steps[self._done]
        self._done += 1
        if isinstance(outcome, FaultError):
            raise outcome
        return outcome


def _outcome(player: Player, board: Board) -> str | FaultError:
    try:
        return player.choose(board)
    except FaultError as fault:
        return fault


class Scripted:
    """A player whose decisions go through a script."""

    def __init__(self, player: Player, script: Script, is_asked_again: bool) -> None:
        self._player, self._script, self._is_asked_again = player, script, is_asked_again

    def join(self, board: Board) -> None:
        self._player.join(board)

    def choose(self, board: Board) -> str:
        return self._script.next_action(board, self._player, self._is_asked_again)

    def charge(self, fault: Fault) -> None:
        self._player.charge(fault)
