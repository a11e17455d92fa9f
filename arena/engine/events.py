"""The protocol's events, each with the seats that may see it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from arena.engine.cards import MAX_SEATS, Points

Body = Mapping[str, Any]

_EVERYONE = tuple(range(MAX_SEATS))


class Event:
    """An event, which is never changed. Its slots are quicker to read than a named tuple."""

    __slots__ = ("audience", "body", "is_redacted")

    def __init__(self, audience: tuple[int, ...], body: Body, is_redacted: bool = False) -> None:
        self.audience = audience
        self.body = body
        self.is_redacted = is_redacted
        """Whether another event tells the same in full, to the one seat that may know it."""

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)

    def __repr__(self) -> str:
        return f"Event{self.audience, self.body, self.is_redacted}"


Events = tuple[Event, ...]


def seen_by(seat: int, events: Iterable[Event]) -> list[Body]:
    """Return the events that a seat may see. No event reaches a seat in any other way."""
    seen = []
    for event in events:  # In Python 3.11 a comprehension costs one more call.
        if seat in event.audience:
            seen.append(event.body)
    return seen


def board_began(seat: int, seed: int) -> Event:
    return Event((seat,), {"type": "board", "seed": seed})


def dealt(seat: int, dealer: int, hand: Sequence[str]) -> Event:
    return Event((seat,), {"type": "deal", "dealer": dealer, "hand": tuple(hand)})


@cache
def moved(seat: int, action: str) -> Events:
    return (Event(_EVERYONE, {"type": "move", "seat": seat, "action": action}),)


def moved_face_down(seat: int, action: str, public_action: str) -> Events:
    others = tuple(other for other in _EVERYONE if other != seat)
    return (
        Event((seat,), {"type": "move", "seat": seat, "action": action}),
        Event(others, {"type": "move", "seat": seat, "action": public_action}, is_redacted=True),
    )


def card_played(seat: int, card: str) -> Event:
    return Event(_EVERYONE, {"type": "card", "seat": seat, "card": card})


def picked_up(seat: int, cards: Sequence[str]) -> Event:
    return Event((seat,), {"type": "pickup", "cards": tuple(cards)})


def announced(seat: int, what: str) -> Event:
    return Event(_EVERYONE, {"type": "announce", "seat": seat, "what": what})


@cache
def trick_won(winner: int) -> Events:
    return (Event(_EVERYONE, {"type": "trick", "winner": winner}),)


def sighted(seat: int, shown: Sequence[str]) -> Event:
    """Return what stands for a request's `shown` in a deal that is followed with no requests."""
    return Event((seat,), {"type": "shown", "cards": shown})


def deal_ended(points: Points) -> Event:
    return Event(_EVERYONE, {"type": "points", "points": points})


def board_ended(scores: Points) -> Event:
    return Event(_EVERYONE, {"type": "scores", "scores": scores})
