"""This module puts a replay's moves into words, for the seat concerned and for the others."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypedDict

from arena.engine.deal import Deal
from arena.engine.events import Events, seen_by
from arena.engine.faces import CardText
from arena.engine.game import Game
from arena.engine.scoring import ScoreLine, in_words
from arena.text import counted


class Told(TypedDict):
    """The view of `seat`, and that of all hands, has the `own` words. Others have the `public`."""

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
