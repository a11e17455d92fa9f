"""The replay viewer's data: frames, captions, faults, other tables' moves and card faces.

A frame holds the whole table after a move, so the viewer needs no rules.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from arena.analysis.boards import StoredBoard
from arena.engine.board import Board
from arena.engine.deal import Deal, restarted
from arena.engine.descriptions import Emblem, Faces
from arena.engine.events import Events, seen_by
from arena.engine.faces import CardText
from arena.engine.game import Game
from arena.engine.scoring import ScoreLine, in_words
from arena.errors import FaultKind
from arena.records.match import BoardRecord, DealRecord
from arena.text import counted

Frame = dict[str, Any]

_CAUSES: Mapping[FaultKind, str] = {
    "crash": "Its program stopped running.",
    "timeout": "It ran out of time.",
    "malformed": "Its reply did not follow the protocol.",
    "illegal": "It chose an action that was not legal.",
    "memory": "It went over its limit of memory.",
    "limit": "It went over its limit of disk space or threads.",
}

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
    ending = board.deal.explain_end(record.scores, [fault.seat for fault in record.faults])
    frames[-1] |= {"scores": record.scores, "ending": narrator.sentences(ending)}
    return frames


def _position_of(record: BoardRecord, deal: int, move: int) -> int:
    """Return the index of the frame in which a deal's move has just been made."""
    return sum(len(earlier.moves) + 1 for earlier in record.deals[:deal]) + move + 1


def _is_by_referee(record: BoardRecord, deal: int, move: int) -> bool:
    seat, _ = record.deals[deal].moves[move]
    return any(f.seat == seat and (f.deal, f.move) <= (deal, move) for f in record.faults)


def _deal_frames(
    deal: Deal, recorded: DealRecord, record: BoardRecord, narrator: Narrator
) -> Iterator[Frame]:
    yield {**_frame(deal, narrator.text), "notes": narrator.notes(deal)}
    for number, (seat, action) in enumerate(recorded.moves):
        phase, before = deal.phase_title(), (len(deal.tricks), len(deal.trick))
        told = narrator.move(seat, deal.apply(action))
        plays_card = (len(deal.tricks), len(deal.trick)) != before
        move = {**told, "phase": phase, "playsCard": plays_card}
        if _is_by_referee(record, deal.number, number):
            move["byReferee"] = True
        notes = narrator.notes(deal, (seat, action))
        frame = {**_frame(deal, narrator.text), "move": move, "notes": notes}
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


def _frame(deal: Deal, text: CardText) -> Frame:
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


class FaultMark(TypedDict):
    seat: int
    position: int
    when: str
    words: str


def fault_marks(record: BoardRecord, names: Sequence[str]) -> list[FaultMark]:
    """Return who faulted, when and why, with none of a fault's private text."""
    marks = []
    for fault in record.faults:
        position = _position_of(record, fault.deal, fault.move)
        when = f"Deal {fault.deal}, move {fault.move}"
        mover, _ = record.deals[fault.deal].moves[fault.move]
        if mover != fault.seat:  # A seat faults out of turn only as the board begins.
            position, when = position - 1, "Before the first move"
        words = f"Fault ({fault.kind}) by {names[fault.seat]}. {_CAUSES[fault.kind]}"
        marks.append(FaultMark(seat=fault.seat, position=position, when=when, words=words))
    return marks


class Difference(TypedDict):
    table: int
    position: int
    when: str
    player: str
    """Who made the move at the other table."""
    move: Told
    """The move, hidden from the other seats, since it gives away a card that is held here too."""


def first_differences(
    stored: StoredBoard, record: BoardRecord, board: Board, narrator: Narrator
) -> dict[int, Difference | None]:
    """Return each other table's first difference, or None if it made the same moves.

    A table is left out if it is damaged, or if the game's code no longer allows its move.
    """
    found: dict[int, Difference | None] = {}
    for other in stored.at_every_table():
        if other.table == stored.table:
            continue
        with stored.results.skipping_damage():
            theirs = other.record()
            if (place := _first_other_move(record, theirs)) is None:
                found[other.table] = None
                continue
            number, move = place
            *earlier, (seat, action) = theirs.deals[number].moves[: move + 1]
            deal = restarted(board.finished[number])
            for _, each in earlier:
                deal.apply(each)
            if action in deal.legal:
                name = other.seat_labels[seat]
                words = narrator.move(seat, deal.apply(action))["own"]
                found[other.table] = Difference(
                    table=other.table,
                    position=_position_of(record, *place),
                    when=f"Deal {number}, move {move}",
                    player=f"the referee, for {name}," if _is_by_referee(theirs, *place) else name,
                    move=Told(seat=seat, own=words, public="another move"),
                )
    return found


def _first_other_move(ours: BoardRecord, theirs: BoardRecord) -> tuple[int, int] | None:
    for number, (our, their) in enumerate(zip(ours.deals, theirs.deals, strict=False)):
        for move, (one, other) in enumerate(zip(our.moves, their.moves, strict=False)):
            if one != other:
                return number, move
    return None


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
