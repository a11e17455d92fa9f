"""This module gives the viewer the whole table after each move, so that it needs no rules."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.engine.board import Board
from arena.engine.deal import Deal, restarted
from arena.engine.faces import CardText
from arena.records.match import BoardRecord, DealRecord
from arena.web.pages.narration import Narrator

Frame = dict[str, Any]


def frames_of(board: Board, record: BoardRecord, narrator: Narrator) -> list[Frame]:
    """Return a frame for the start of each deal of a finished board, and one per move."""
    frames: list[Frame] = []
    for played, recorded in zip(board.finished, record.deals, strict=True):
        frames += _deal_frames(restarted(played), recorded, record, narrator)
        totals = [total + won for total, won in zip(played.totals, recorded.points, strict=True)]
        breakdown = narrator.sentences(played.breakdown)
        frames[-1] |= {"points": played.points, "breakdown": breakdown, "totals": totals}
    ending = board.deal.explain_end(record.scores, [fault.seat for fault in record.faults])
    frames[-1] |= {"scores": record.scores, "ending": narrator.sentences(ending)}
    return frames


def position_of(record: BoardRecord, deal: int, move: int) -> int:
    """Return the index of the frame in which a deal's move has just been made."""
    return sum(len(earlier.moves) + 1 for earlier in record.deals[:deal]) + move + 1


def is_by_referee(record: BoardRecord, deal: int, move: int) -> bool:
    seat, _ = record.deals[deal].moves[move]
    return any(f.seat == seat and (f.deal, f.move) <= (deal, move) for f in record.faults)


def _deal_frames(
    deal: Deal, recorded: DealRecord, record: BoardRecord, narrator: Narrator
) -> Iterator[Frame]:
    yield {**_table(deal, narrator.text), "notes": narrator.notes(deal)}
    for number, (seat, action) in enumerate(recorded.moves):
        phase, before = deal.phase_title(), (len(deal.tricks), len(deal.trick))
        told = narrator.move(seat, deal.apply(action))
        plays_card = (len(deal.tricks), len(deal.trick)) != before
        move = {**told, "phase": phase, "playsCard": plays_card}
        if is_by_referee(record, deal.number, number):
            move["byReferee"] = True
        notes = narrator.notes(deal, (seat, action))
        frame = {**_table(deal, narrator.text), "move": move, "notes": notes}
        if len(deal.tricks) > before[0]:
            frame["trick"], frame["winner"] = deal.tricks[-1]
        yield frame


def _face_up(deal: Deal, aside: Sequence[str]) -> list[str]:
    """Return the shown cards, but none with a hidden twin, which would be drawn face up too."""
    piles = (*deal.hands, aside)
    return [
        card
        for card in deal.shown
        if sum(pile.count(card) for pile in piles) <= deal.shown.count(card)
    ]


def _table(deal: Deal, text: CardText) -> Frame:
    declared, aside = deal.declaration(), deal.aside()
    declarer = declared.seat if declared and declared.has_declarer else None
    return {
        "deal": deal.number,
        "dealer": deal.dealer,
        "turn": deal.turn if deal.points is None else None,
        "hands": [" ".join(hand) for hand in deal.hands],
        "shown": _face_up(deal, aside.cards if aside else ()),
        "trick": deal.trick,
        "tricks": [sum(trick.winner == seat for trick in deal.tricks) for seat in deal.game.seats],
        "contract": declared and {"seat": declarer, "words": text.readable(declared.words)},
        "facts": text.facts(deal.public_state()),
        "aside": aside and {"title": aside.title, "cards": aside.cards, "seenBy": aside.seen_by},
    }
