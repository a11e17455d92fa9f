"""A board as the viewer shows it: the whole table after each move, so that it needs no rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from arena.engine.cards import SEATS
from arena.engine.deal import Deal
from arena.engine.events import Events, seen_by
from arena.engine.game import Game
from arena.games.declarations import standing_declaration
from arena.games.explanations import explanation_of
from arena.records.match import BoardRecord, DealRecord
from arena.web.pages.faces import with_symbols

Frame = dict[str, Any]


def frames_of(game: Game, record: BoardRecord, names: Sequence[str]) -> list[Frame]:
    frames: list[Frame] = []
    totals: list[float] = [0] * len(SEATS)
    for number, played in enumerate(record.deals):
        of_deal = [{"deal": number, **frame} for frame in _deal_frames(game, played, names)]
        for fault in record.faults:
            if fault.deal == number:
                told = {"seat": fault.seat, "kind": fault.kind, "detail": fault.detail}
                of_deal[fault.move + 1].setdefault("faults", []).append(told)
        totals = [total + points for total, points in zip(totals, played.points, strict=True)]
        of_deal[-1]["totals"] = totals
        frames += of_deal
    frames[-1]["scores"] = record.scores
    return frames


def _deal_frames(game: Game, played: DealRecord, names: Sequence[str]) -> Iterator[Frame]:
    deal = game.new_deal(played.dealer, played.layout)
    aside: Frame | None = None
    if played.cego:
        aside = {"title": "The cego", "cards": played.cego, "seenBy": None}
    yield {**_table(game, deal), "aside": aside}
    for seat, action in played.moves:
        phase = deal.phase
        events = deal.apply(action)
        frame = {**_table(game, deal), "move": _move(seat, phase, events)}
        if phase == "exchange":
            held = Counter(card for hand in deal.hands for card in hand)
            cards = list((Counter(game.pack.cards) - held).elements())
            if set(cards) != set(played.cego):
                aside = {"title": "Laid away", "cards": cards, "seenBy": seat}
        if phase == "play" and not deal.trick:
            frame["trick"], frame["winner"] = deal.tricks[-1]
        if deal.points is not None:
            frame |= {"points": deal.points, "account": explanation_of(game.name, deal, names)}
        yield {**frame, "aside": aside}


def _table(game: Game, deal: Deal) -> Frame:
    declared = standing_declaration(game, deal)
    return {
        "dealer": deal.dealer,
        "turn": deal.turn if deal.points is None else None,
        "hands": [" ".join(hand) for hand in deal.hands],
        "shown": deal.face_up().get("shown", ()),
        "trick": deal.trick,
        "tricks": [sum(trick.winner == seat for trick in deal.tricks) for seat in SEATS],
        "contract": declared and {"seat": declared.seat, "words": with_symbols(declared.words)},
    }


def _move(seat: int, phase: str, events: Events) -> Frame:
    """As the seat itself saw it, and as the others did."""

    def words(viewer: int) -> str:
        told = (body.get("action") or body.get("what") for body in seen_by(viewer, events))
        return with_symbols(" ".join(str(each) for each in told if each))

    return {"seat": seat, "phase": phase, "own": words(seat), "public": words((seat + 1) % 4)}
