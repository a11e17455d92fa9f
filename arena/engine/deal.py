"""One deal from auction to points, and the trick mechanics that every game shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Self

from arena.engine.cards import CardOrder, Layout, Play, Points, Trick
from arena.engine.events import Events, moved, trick_won


class IllegalActionError(ValueError):
    """The action is not one of the legal ones."""


class Deal(ABC):
    """`turn` must choose from `legal`, until `points` is set.

    Only `hands` is changed in place. All other state is immutable, which makes `copy` cheap.
    """

    phase: str
    turn: int
    legal: Sequence[str]
    order: CardOrder

    def __init__(self, dealer: int, layout: Layout) -> None:
        self.dealer = dealer
        self.eldest = (dealer + 1) % 4
        self.hands = [list(hand) for hand in layout.hands]
        self.trick: tuple[Play, ...] = ()
        self.tricks: tuple[Trick, ...] = ()
        self.points: Points | None = None
        self.winning_team: int | None = None
        self._winning: Play = (self.eldest, "")

    def apply(self, action: str) -> Events:
        """Make the move for the seat whose turn it is, and return what happened."""
        if action not in self.legal:
            raise IllegalActionError(f"{action!r} is not one of {list(self.legal)}")
        if self.phase != "play":
            return self._before_play(action)
        seat = self.turn
        self._play(action)
        events = moved(seat, action) + self._announcements(seat, action)
        return events if self.trick else (*events, trick_won(self.turn))

    def force(self, action: str) -> None:
        """`apply` for speed or supposition: nothing is checked, and nobody is told."""
        if self.phase == "play":
            self._play(action)
        else:
            self._before_play(action)

    def play_out(self, random: Callable[[], float]) -> None:
        """Play random cards to the end of a deal whose play has begun."""
        play = self._play
        while legal := self.legal:
            play(legal[int(random() * len(legal))])

    def denied_by(self, card: str, others: Sequence[str]) -> set[str]:
        """Those of `others` that the seat on turn cannot hold if it may play `card`.

        Every duty in play ranks the cards in groups, and allows the first group that is held.
        """
        denied: set[str] = set()
        hand = [card, *others]
        while card not in (owed := self._playable(hand)):
            denied.update(owed)
            hand = [held for held in hand if held not in denied]
        return denied

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.hands = [hand[:] for hand in self.hands]
        return twin

    def face_up(self) -> Mapping[str, object]:
        """What every seat knows beyond the trick, under the protocol's keys."""
        return {"contract": None}

    def pile(self, *seats: int) -> list[str]:
        """The cards in the tricks that these seats have won."""
        return [card for plays, winner in self.tricks if winner in seats for _, card in plays]

    def _before_play(self, action: str) -> Events:
        raise NotImplementedError("this game has no auction")

    @abstractmethod
    def _playable(self, hand: list[str]) -> list[str]:
        """The cards that the seat on turn may play, as a new list."""

    @abstractmethod
    def _settle(self) -> Points:
        """Each seat's points, once play is over."""

    def _announcements(self, seat: int, card: str) -> Events:
        """What the referee says of the card just played."""
        return ()

    def _decided_early(self) -> bool:
        return False

    def _begin_play(self, leader: int) -> None:
        self.phase = "play"
        self.turn = leader
        self.legal = self._playable(self.hands[leader])

    def _finish(self, points: Points) -> None:
        self.points = points
        self.legal = ()

    def _play(self, card: str) -> None:
        seat, trick, hands = self.turn, self.trick, self.hands
        hands[seat].remove(card)
        play = (seat, card)
        if not trick or self.order.beats(card, self._winning[1]):
            self._winning = play
        if len(trick) < 3:
            self.trick = (*trick, play)
            self.turn = follower = (seat + 1) % 4
            self.legal = self._playable(hands[follower])
            return

        self.turn = winner = self._winning[0]
        self.tricks += (Trick((*trick, play), winner),)
        self.trick = ()
        if not hands[winner] or self._decided_early():
            self._finish(self._settle())
        else:
            self.legal = self._playable(hands[winner])
