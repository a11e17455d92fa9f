"""The record that tells the rest of the program all about a game.

Every Python bot loads it, and the rest of the engine builds on it, so it imports neither `Deal` nor
`Sampler`. `begin_deal` and `History.sampler` call those fields, and give the types.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.engine.cards import CardOrder, Layout, Pack, Points

if TYPE_CHECKING:
    from arena.engine.descriptions import Encoding, Faces, Scale

Options = Mapping[str, Any]
"""The value of each house rule, by its name."""

Sides = tuple[tuple[int, ...], ...]


class Option(NamedTuple):
    """A house rule that a tournament may set.

    meaning: what it sets, as in "the number of deals per board".
    values: the allowed values: a `range`, a tuple of words, or `(False, True)`.
    default: its value if a tournament leaves it out. None means that it is unset.
    replaces: another option that has no effect, and may not be given, once this one is set.
    """

    meaning: str
    values: Sequence[int] | Sequence[str] | Sequence[bool]
    default: int | str | bool | None = None
    replaces: str | None = None


class Game(NamedTuple):
    """A game's definition. docs/games.md describes its fields."""

    name: str
    title: str
    rules: int
    """The rules' version, which goes up when a change would referee an old record differently."""
    rule_sheet: str
    sides: Sides
    pack: Pack
    hand_size: int | Callable[[int, Options], int]
    card_order: Callable[[str | None], CardOrder]
    new_deal: Callable[["DealContext"], Any]
    """The game's subclass of `Deal`."""
    forfeit_score: float | Callable[[Options], float]
    phases: tuple[str, ...] = ("play",)
    options: Mapping[str, Option] = MappingProxyType({})
    default_boards: int = 50
    house_bot: str | None = None
    scores_below_forfeit: bool = False
    stock_name: str = "stock"
    sampler: Callable[[Any], Any] | None = None
    """The game's subclass of `Sampler`, if the one that is derived from its rules will not do."""
    scale: Callable[[Options], "Scale"] | None = None
    encoding: Callable[[], "Encoding"] | None = None
    faces: Callable[[], "Faces"] | None = None
    has_blind: bool = False
    """Whether the undealt cards are a sorted blind, and not a stock."""
    house_rules: Options = MappingProxyType({})
    """The options that differ from their defaults where this record is in use."""
    options_for_points: Options = MappingProxyType({})
    """The house rules of a tournament that is rated by points and gives none of its own."""
    modes: tuple[str, ...] = ()
    """The names that `card_order` takes besides the trump suits."""
    is_clockwise: bool = False

    @property
    def seats(self) -> range:
        return range(sum(map(len, self.sides)))

    @property
    def option_values(self) -> Options:
        return {**{name: each.default for name, each in self.options.items()}, **self.house_rules}

    @property
    def forfeit(self) -> float:
        """Return the forfeit score under the house rules."""
        score = self.forfeit_score
        return score(self.option_values) if callable(score) else score

    def __copy__(self) -> "Game":
        return self

    def __deepcopy__(self, memo: object) -> "Game":
        """Share the record, which never changes. `arena.games` says how it is pickled."""
        return self

    def with_house_rules(self, house_rules: Options) -> "Game":
        return self._replace(house_rules=house_rules)

    def side_of(self, seat: int) -> tuple[int, ...]:
        return next(side for side in self.sides if seat in side)

    def order_in(self, request: Mapping[str, Any]) -> CardOrder:
        """Return the card order as a bot works it out from a request."""
        if self.modes and request["mode"]:
            return self.card_order(request["mode"])
        return self.card_order(request.get("trump", (request["contract"] or {}).get("trump")))

    def lay_out(self, shuffled: Sequence[str], deal_number: int = 0) -> Layout:
        """Give seat 0 the first cards, then each other seat its own, and leave the rest."""
        size, sort, seats = self.hand_size, self.pack.sort, self.seats
        if callable(size):
            size = size(deal_number, self.option_values)
        hands = tuple(tuple(sort(shuffled[seat * size : (seat + 1) * size])) for seat in seats)
        rest = shuffled[len(seats) * size :]
        return Layout(hands, tuple(sort(rest))) if self.has_blind else Layout(hands, (), (*rest,))

    def load_sampling(self) -> None:
        """Import now what sampling needs, so that the first sample does not wait for it."""
        for part in (self.new_deal, self.sampler or DERIVED_SAMPLER):
            if isinstance(part, ImportedOnUse):
                part.load()


class DealContext:
    """All that is known when a deal begins. `Deal.__init__` reads it."""

    def __init__(
        self, game: Game, number: int, dealer: int, layout: Layout, totals: Points
    ) -> None:
        self.game, self.number, self.dealer = game, number, dealer
        self.layout, self.totals = layout, totals


class ImportedOnUse:
    """A stand-in for `MODULE:NAME` that imports it when called, since most bots never need it."""

    def __init__(self, reference: str) -> None:
        self._module, self._name = reference.split(":")
        self.load = cache(self._import)

    def __call__(self, *arguments: object) -> Any:
        return self.load()(*arguments)

    def _import(self) -> Any:
        return getattr(import_module(self._module), self._name)


DERIVED_SAMPLER = ImportedOnUse("arena.engine.derived.sampler:DerivedSampler")


def rule_sheet_beside(module_file: str) -> str:
    """Return the text of the `rules.md` that is in the same folder as a module."""
    with open(f"{module_file.rpartition('/')[0]}/rules.md", encoding="utf-8") as sheet:
        return sheet.read()
