"""What happens at a table, and who sees it. Bodies are the protocol's events, and never change."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from arena.engine.cards import SEATS, Points

Body = Mapping[str, object]


class Event(NamedTuple):
    audience: tuple[int, ...]
    body: Body


Events = tuple[Event, ...]


def seen_by(seat: int, events: Iterable[Event]) -> list[Body]:
    """The only way by which an event reaches a seat."""
    return [body for audience, body in events if seat in audience]


def board_began(seat: int, seed: int) -> Event:
    return Event((seat,), {"type": "board", "seed": seed})


def dealt(seat: int, dealer: int, hand: Sequence[str]) -> Event:
    return Event((seat,), {"type": "deal", "dealer": dealer, "hand": tuple(hand)})


@cache
def moved(seat: int, action: str) -> Events:
    return (Event(SEATS, {"type": "move", "seat": seat, "action": action}),)


def moved_face_down(seat: int, verb: str, card: str) -> Events:
    others = tuple(other for other in SEATS if other != seat)
    return (
        Event((seat,), {"type": "move", "seat": seat, "action": f"{verb} {card}"}),
        Event(others, {"type": "move", "seat": seat, "action": verb}),
    )


def picked_up(seat: int, cards: Sequence[str]) -> Event:
    return Event((seat,), {"type": "pickup", "cards": tuple(cards)})


def announced(seat: int, what: str) -> Event:
    return Event(SEATS, {"type": "announce", "seat": seat, "what": what})


@cache
def trick_won(winner: int) -> Event:
    return Event(SEATS, {"type": "trick", "winner": winner})


def deal_ended(points: Points) -> Event:
    return Event(SEATS, {"type": "points", "points": points})


def board_ended(scores: Points) -> Event:
    return Event(SEATS, {"type": "scores", "scores": scores})
