"""What a seat knows when it is asked to act."""

from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.engine.cards import Play, Trick, partner_of
from arena.games import GAMES

if TYPE_CHECKING:
    from arena.sdk.sample import Sample, Source


class Contract(NamedTuple):
    """The standing bid. `name` and `against_solo` are Cego's, the three before them Coinche's."""

    seat: int
    bid: int | str = 0
    trump: str | None = None
    multiplier: int = 1
    name: str = ""
    against_solo: bool = False


class Memory:
    """One seat's running notes, from which each of its views is made."""

    def __init__(self, hello: dict[str, Any]) -> None:
        self.hello = hello
        self.rules = GAMES[hello["game"]]  # Loads the game on the start-up clock.
        self.seed = 0
        self._begin_deal(())

    def _begin_deal(self, hand: tuple[str, ...]) -> None:
        self.dealt = hand
        self.moves: tuple[Play, ...] = ()
        self.tricks: tuple[Trick, ...] = ()
        self.pickup: tuple[str, ...] = ()
        self.announcements: tuple[tuple[int, str], ...] = ()

    def view(self, request: dict[str, Any]) -> "View":
        for event in request["events"]:
            self.note(event)
        return View(request, self)

    def note(self, event: dict[str, Any]) -> None:
        match event["type"]:
            case "move":
                self.moves += ((event["seat"], event["action"]),)
            case "trick":
                self.tricks += (Trick(self.moves[-4:], event["winner"]),)
            case "deal":
                self._begin_deal(tuple(event["hand"]))
            case "pickup":
                self.pickup = tuple(event["cards"])
            case "announce":
                self.announcements += ((event["seat"], event["what"]),)
            case "board":
                self.seed = event["seed"]


class View:
    """One request, with what the seat has seen of the deal so far. The SDK makes these."""

    def __init__(self, request: dict[str, Any], memory: Memory) -> None:
        self.game: str = memory.hello["game"]
        self.seat: int = memory.hello["seat"]
        self.move_seconds: float = memory.hello["move_seconds"]
        self.seed: int = memory.seed

        self.phase: str = request["phase"]
        self.hand: list[str] = list(request["hand"])
        self.legal: list[str] = list(request["legal"])
        self.trick: tuple[Play, ...] = tuple(map(tuple, request["trick"]))
        self.dealer: int = request["dealer"]
        self.totals: tuple[float, ...] = tuple(request["totals"])
        self.shown: tuple[str, ...] = tuple(request.get("shown", ()))
        self._contract: dict[str, Any] | None = request["contract"]

        self.dealt: tuple[str, ...] = memory.dealt
        self.moves: tuple[Play, ...] = memory.moves
        self.tricks: tuple[Trick, ...] = memory.tricks
        self.pickup: tuple[str, ...] = memory.pickup
        self.announcements: tuple[tuple[int, str], ...] = memory.announcements

        self._rules = memory.rules
        self._order = self._rules.card_order((self._contract or {}).get("trump"))
        self._source: Source | None = None

    def __repr__(self) -> str:
        return (
            f"View(game={self.game!r}, seat={self.seat}, phase={self.phase!r}, hand={self.hand}, "
            f"legal={self.legal}, trick={self.trick}, contract={self.contract})"
        )

    @property
    def contract(self) -> Contract | None:
        if self._contract is None:
            return None
        known = self._contract.keys() & Contract._fields
        return Contract(**{key: self._contract[key] for key in known})

    @property
    def partner(self) -> int | None:
        """The seat opposite, or None in Cego."""
        return partner_of(self.seat) if self._rules.in_teams else None

    @property
    def trump(self) -> str | None:
        """The letter of the trump suit, if there is one."""
        return self._order.trump

    @property
    def winning(self) -> Play | None:
        """The seat and card that are winning the trick so far; None when leading."""
        best = None
        for play in self.trick:
            if best is None or self.beats(play[1], best[1]):
                best = play
        return best

    @property
    def unseen(self) -> list[str]:
        """The cards that this seat has neither held nor seen played or shown."""
        cards = list(self._rules.pack.cards)
        others = [action.rpartition(" ")[2] for seat, action in self.moves if seat != self.seat]
        for card in (*self.dealt, *self.pickup, *others, *self.shown):
            if card in cards:  # Bids are not, nor is a shown card once it is accounted for.
                cards.remove(card)
        return cards

    def sample(self, rng: Random | None = None) -> "Sample":
        """A whole deal, at this decision, drawn from those that fit all that this seat knows."""
        if self._source is None:
            from arena.sdk.sample import Source

            self._source = Source(self)
        return self._source.draw(rng)

    def strength(self, card: str) -> int:
        """The card's place in its suit under the current trump, from 1 for the weakest."""
        return self._order.strength[card]

    def value(self, card: str) -> float:
        """What the card counts under the current trump. In Cöch this is the first count."""
        return self._order.value[card]

    def beats(self, card: str, best: str) -> bool:
        """Whether `card` takes a trick that `best` was winning."""
        return self._order.beats(card, best)
