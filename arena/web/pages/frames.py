"""This module gives the viewer the whole table after each move, so that it needs no rules."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.engine.deal import Deal
from arena.engine.events import Events, seen_by
from arena.engine.faces import CardText
from arena.engine.game import Game
from arena.engine.scoring import in_words
from arena.records.match import BoardRecord, DealRecord

Frame = dict[str, Any]


def frames_of(game: Game, record: BoardRecord, names: Sequence[str]) -> list[Frame]:
    frames: list[Frame] = []
    text = CardText(game)
    totals: tuple[float, ...] = (0,) * len(names)
    for number, played in enumerate(record.deals):
        deal = game.begin_deal(played.dealer, played.layout, number, totals)
        of_deal = list(_deal_frames(deal, played, text))
        for fault in record.faults:
            if fault.deal == number:
                told = {"seat": fault.seat, "kind": fault.kind}  # Its detail is private.
                of_deal[fault.move + 1].setdefault("faults", []).append(told)
        totals = tuple(total + points for total, points in zip(totals, played.points, strict=True))
        breakdown = in_words(deal.breakdown, game.sides, names)
        of_deal[-1] |= {"points": deal.points, "breakdown": breakdown, "totals": totals}
        frames += of_deal
    frames[-1]["scores"] = record.scores
    return frames


def _deal_frames(deal: Deal, played: DealRecord, text: CardText) -> Iterator[Frame]:
    yield _table(deal, text)
    for seat, action in played.moves:
        phase, before = deal.phase, (len(deal.tricks), len(deal.trick))
        events = deal.apply(action)
        # Any other seat was told the same as the next.
        viewers = {"own": seat, "public": (seat + 1) % len(deal.hands)}
        words = {key: _words(events, viewer, seat, text) for key, viewer in viewers.items()}
        plays_card = (len(deal.tricks), len(deal.trick)) != before
        move = {"seat": seat, "phase": phase, "playsCard": plays_card, **words}
        frame = {**_table(deal, text), "move": move}
        if len(deal.tricks) > before[0]:
            frame["trick"], frame["winner"] = deal.tricks[-1]
        yield frame


def _table(deal: Deal, text: CardText) -> Frame:
    declared, aside = deal.declaration(), deal.aside()
    return {
        "deal": deal.number,
        "dealer": deal.dealer,
        "turn": deal.turn if deal.points is None else None,
        "hands": [" ".join(hand) for hand in deal.hands],
        "shown": deal.shown,
        "trick": deal.trick,
        "tricks": [sum(trick.winner == seat for trick in deal.tricks) for seat in deal.game.seats],
        "contract": declared and {"seat": declared.seat, "words": text.readable(declared.words)},
        "facts": text.facts(deal.public_state()),
        "aside": aside and {"title": aside.title, "cards": aside.cards, "seenBy": aside.seen_by},
    }


def _words(events: Events, viewer: int, mover: int, text: CardText) -> str:
    """Return a move as one seat saw it, with what was announced of the seat that made it."""
    own = (body for body in seen_by(viewer, events) if body.get("seat") == mover)
    told = (body.get("action") or body.get("what") for body in own)
    return text.readable(" ".join(filter(None, told)))
