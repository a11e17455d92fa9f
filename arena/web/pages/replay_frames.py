"""A replay's frames, with their captions and the cards' faces.

A frame holds the whole table after a move, so the viewer needs no rules.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypedDict

from arena.engine.board import Board
from arena.engine.deal import Deal, restarted
from arena.engine.descriptions import Emblem, Faces
from arena.engine.events import Events, seen_by
from arena.engine.faces import CardText
from arena.engine.game import Game
from arena.engine.scoring import ScoreLine, in_words
from arena.records.match import BoardRecord, DealRecord
from arena.text import counted

Frame = dict[str, Any]

# A card's face is laid out in a box 60 wide and 84 high.
_LEFT, _MIDDLE, _RIGHT = 28, 38.5, 49
# For each number, the heights of its pairs of pips and of its single ones.
_PIPS: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {
    1: ((), (42,)),
    2: ((), (24, 60)),
    3: ((), (18, 42, 66)),
    4: ((22, 62), ()),
    5: ((22, 62), (42,)),
    6: ((18, 42, 66), ()),
    7: ((18, 42, 66), (30,)),
    8: ((18, 42, 66), (30, 54)),
    9: ((15, 33, 51, 69), (42,)),
    10: ((15, 33, 51, 69), (24, 60)),
}


class Told(TypedDict):
    """Words about a seat: `own` in its view and that of all hands, and `public` in the others."""

    seat: int
    own: str
    public: str


class Narrator:
    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self.text = CardText(game)
        self._game = game
        self._names = names

    def move(self, seat: int, events: Events) -> Told:
        """Return a move, with what was announced of the seat that made it."""

        def heard_by(viewer: int) -> str:
            own = (body for body in seen_by(viewer, events) if body.get("seat") == seat)
            told = (body.get("action") or body.get("what") for body in own)
            return self.text.readable(" ".join(filter(None, told)))

        # Any other seat was told the same as the next.
        return Told(seat=seat, own=heard_by(seat), public=heard_by((seat + 1) % len(self._names)))

    def notes(self, deal: Deal, move: tuple[int, str] | None = None) -> list[Told | str]:
        """Return what else came of the move just made, or of the dealing. A text is for all."""
        own = map(self.text.readable, deal.move_notes(*move)) if move else ()
        return [*self.sentences(map(ScoreLine, own)), *self._news(deal, move and move[0])]

    def sentences(self, lines: Iterable[ScoreLine]) -> list[str]:
        return in_words(lines, self._game.sides, self._names)

    def outcome(self, deal: Deal, totals: Sequence[float]) -> list[str]:
        """Return how a finished deal ended, and the totals after it."""
        assert deal.points is not None
        sentences = self.sentences([ScoreLine("This deal", deal.points)])
        if (declared := deal.declaration()) and declared.has_declarer:
            contract = self.text.contract(declared, self._names[declared.seat])
            sentences.insert(0, f"{'Made' if declared.is_made else 'Failed'}: {contract}.")
        return sentences + self.sentences([ScoreLine("Totals", totals)] * bool(deal.number))

    def _news(self, deal: Deal, mover: int | None) -> Iterator[Told | str]:
        for event in deal.news:
            match event.body:
                case {"type": "announce", "seat": seat, "what": what} if seat != mover:
                    yield f"{self._names[seat]}: {self.text.readable(what)}."
                case {"type": "pickup", "cards": cards} if cards:
                    yield self._pickup(event.audience[0], cards, deal.layout.blind)

    def _pickup(self, seat: int, cards: Sequence[str], blind: Sequence[str]) -> Told:
        own, public = self.text.readable(" ".join(cards)), counted(len(cards), "card")
        if cards == blind:
            public = f"the {self._game.stock_name}"
            own = f"{public}: {own}"
        start = f"{self._names[seat]} picks up"
        return Told(seat=seat, own=f"{start} {own}.", public=f"{start} {public}.")


def frames_of(board: Board, record: BoardRecord, narrator: Narrator) -> list[Frame]:
    """Return a frame for the start of each deal of a finished board, and one per move."""
    frames: list[Frame] = []
    for played, recorded in zip(board.finished, record.deals, strict=True):
        frames += _deal_frames(restarted(played), recorded, record, narrator)
        totals = [total + won for total, won in zip(played.totals, recorded.points, strict=True)]
        breakdown = narrator.sentences(played.breakdown)
        frames[-1] |= {"points": played.points, "breakdown": breakdown, "totals": totals}
        frames[-1]["outcome"] = narrator.outcome(played, totals)
    ending = board.deal.explain_end(record.scores, [fault.seat for fault in record.faults])
    frames[-1] |= {"scores": record.scores, "ending": narrator.sentences(ending)}
    return frames


def position_of(record: BoardRecord, deal: int, move: int) -> int:
    """Return the index of the frame in which a deal's move has just been made."""
    return sum(len(earlier.moves) + 1 for earlier in record.deals[:deal]) + move + 1


def is_by_referee(record: BoardRecord, seat: int, deal: int, move: int) -> bool:
    return any(f.seat == seat and (f.deal, f.move) <= (deal, move) for f in record.faults)


def _deal_frames(
    deal: Deal, recorded: DealRecord, record: BoardRecord, narrator: Narrator
) -> Iterator[Frame]:
    yield {**_frame(deal, narrator.text), "notes": narrator.notes(deal)}
    for number, (seat, action) in enumerate(recorded.moves):
        phase, before = deal.phase_title(), (len(deal.tricks), len(deal.trick))
        chooser = deal.asked_seat
        told = narrator.move(seat, deal.apply(action))
        plays_card = (len(deal.tricks), len(deal.trick)) != before
        move = {**told, "phase": phase, "playsCard": plays_card}
        if chooser != seat:
            move["chooser"] = chooser
        if is_by_referee(record, chooser, deal.number, number):
            move["byReferee"] = True
        notes = narrator.notes(deal, (seat, action))
        frame = {**_frame(deal, narrator.text), "move": move, "notes": notes}
        if len(deal.tricks) > before[0]:
            frame["trick"], frame["winner"] = deal.tricks[-1]
        yield frame


def cards_named(actions: Iterable[str], game: Game) -> list[str]:
    """Return the cards that these actions play, give or keep."""
    return [card for action in actions if (card := action.split()[-1]) in game.pack.positions]


def _face_up(deal: Deal, aside: Sequence[str]) -> list[str]:
    """Return the shown cards, but none with a hidden twin, which would be drawn face up too."""
    piles = (*deal.hands, aside)
    return [
        card
        for card in deal.shown
        if sum(pile.count(card) for pile in piles) <= deal.shown.count(card)
    ]


def _frame(deal: Deal, text: CardText) -> Frame:
    declared, aside = deal.declaration(), deal.aside()
    declarer = declared.seat if declared and declared.has_declarer else None
    words, _, remark = text.readable(declared.words if declared else "").partition(",")
    return {
        "deal": deal.number,
        "dealer": deal.dealer,
        "turn": deal.turn if deal.points is None else None,
        "asked": deal.asked_seat,
        "out": deal.arrangements().get("sitting_out", ()),
        "hands": [" ".join(hand) for hand in deal.hands],
        "shown": _face_up(deal, aside.cards if aside else ()),
        "legal": " ".join(cards_named(deal.legal, deal.game)),
        "counts": deal.running_count() if deal.tricks and any(deal.order.value.values()) else None,
        "trick": deal.trick,
        "tricks": [sum(trick.winner == seat for trick in deal.tricks) for seat in deal.game.seats],
        "contract": declared and {"seat": declarer, "words": words, "remark": remark},
        "facts": text.facts(deal.public_state()),
        "aside": aside and {"title": aside.title, "cards": aside.cards, "seenBy": aside.seen_by},
    }


class Face(NamedTuple):
    rank: str
    suit: str
    name: str
    has_emblem: bool
    """Whether the rank has a shape, as a king has."""
    pips: Sequence[tuple[float, float]]
    """The pips' centres. A card with none shows its rank's shape, or else its rank."""


def face_of(card: str, faces: Faces) -> Face:
    rank, letter = card[:-1], card[-1]
    suit, emblem = faces.suits[letter], faces.ranks.get(rank, Emblem(rank))
    count = 1 if rank == "A" else int(rank) if rank.isdecimal() else 0
    pairs, singles = _PIPS.get(count if suit.has_pips and not emblem.shape else 0, ((), ()))
    pips = [*((x, y) for y in pairs for x in (_LEFT, _RIGHT)), *((_MIDDLE, y) for y in singles)]
    return Face(rank, letter, f"{emblem.name} of {suit.name}", bool(emblem.shape), pips)
