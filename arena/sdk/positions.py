"""A view or a deal built from hands and moves, for tests, or why there can be none."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import index
from random import Random
from typing import SupportsIndex

from arena.engine.deal import Deal, begin_deal
from arena.engine.game import Game
from arena.engine.sampling import memory_after
from arena.sdk.filling import Attempt, Filler
from arena.sdk.notation import OTHERS, Cards, Moves, Notation, TypedMove
from arena.sdk.testing import MOVE_SECONDS, rules_of
from arena.sdk.view import View
from arena.text import counted, quoted

Hands = Mapping[int, Cards | None] | Sequence[Cards | None]


def make_view(
    game: Game | str,
    hands: Hands = (),
    moves: Moves = (),
    *,
    dealer: int | None = None,
    blind: Cards | None = None,
    totals: Sequence[float] | None = None,
    deal_number: int = 0,
    options: Mapping[str, object] | None = None,
    seed: int = 0,
    move_seconds: float = MOVE_SECONDS,
    average_seconds: float | None = None,
    allowed_seconds: float | None = None,
) -> View:
    """Return the view of the seat that is to move once these moves are made with these cards.

    hands: each seat's cards as they were dealt, as a dict by seat or as a list. A hand is a string
        or a list, in which `...` stands for the cards that you leave out.
    moves: every move so far, including forced ones, as a list or as a string with commas. Cards
        need only a space between them. You can also pass `view.moves`.
    dealer: by default the last seat, so that seat 0 moves first.
    blind: the cards that were dealt to nobody: the cego, or the stock from its top.
    totals: each seat's points before this deal.
    deal_number: the deal's place in its board, from 0.
    options: house rules, as in `{"deals": 8}`.
    seed: `view.seed`. It also chooses the cards that are filled in.
    move_seconds, average_seconds, allowed_seconds: the times that the view shows.

    Cards that you leave out are filled in so that the moves are legal. They can show in the view,
    for example as a belote, so give every card that your test depends on. An impossible position
    raises ValueError.
    """
    start = _Start(rules_of(game, options), dealer, totals, deal_number)
    attempt = start.played(hands, blind, moves, seed, may_end=False)
    deal = start.deal_from(attempt.cards)
    memory = memory_after(deal, attempt.actions, seed)
    request = json.loads(json.dumps(deal.request(deal.asked_seat)))  # A bot gets lists for tuples.
    if allowed_seconds is not None:
        request["allowed_seconds"] = allowed_seconds
    return View(request, memory, move_seconds, average_seconds)


def play_deal(
    game: Game | str,
    hands: Hands = (),
    moves: Moves = (),
    *,
    dealer: int | None = None,
    blind: Cards | None = None,
    totals: Sequence[float] | None = None,
    deal_number: int = 0,
    options: Mapping[str, object] | None = None,
    seed: int = 0,
) -> Deal:
    """Return the game's own deal once these moves are made with these cards, even to its end.

    The arguments are those of `make_view`.
    """
    start = _Start(rules_of(game, options), dealer, totals, deal_number)
    return start.played(hands, blind, moves, seed, may_end=True).deal


class _Start:
    """All that is known when a deal begins, but for its cards."""

    def __init__(
        self, game: Game, dealer: int | None, totals: Sequence[float] | None, number: int
    ) -> None:
        self._game, self._number = game, number
        self._dealer = game.seats[-1] if dealer is None else _seat(dealer, game, "dealer")
        self._totals = _totals(totals, game)
        if not isinstance(number, int) or number < 0:
            raise ValueError(f"deal_number must be a whole number from 0, and not {number!r}.")

    def deal_from(self, cards: Sequence[str]) -> Deal:
        layout = self._game.lay_out(cards, self._number)
        return begin_deal(self._game, self._dealer, layout, self._number, self._totals)

    def played(
        self, hands: Hands, blind: Cards | None, moves: Moves, seed: int, may_end: bool
    ) -> Attempt:
        """Fill in the cards and make the moves, or raise ValueError."""
        game, notation = self._game, Notation(self._game)
        piles = {f"seat {seat}'s hand": cards for seat, cards in enumerate(_by_seat(hands, game))}
        piles[f"the {game.stock_name}"] = blind
        given = {
            owner: [OTHERS] if cards is None else notation.cards(cards, owner)
            for owner, cards in piles.items()
        }
        spare, typed = _spare(given, game), notation.moves(moves)
        in_order = _in_dealing_order(given, game, self._number)
        filler = Filler(in_order, spare, typed, self.deal_from, notation, may_end)
        attempt = filler.search(Random(seed))
        if not attempt.is_whole:
            raise ValueError(_refusal(attempt, typed, given, filler.conflicts))
        return attempt


def _seat(seat: object, game: Game, what: str) -> int:
    if not isinstance(seat, SupportsIndex) or index(seat) not in game.seats:
        raise ValueError(f"{what}: {game.title} has the seats 0 to {game.seats[-1]}, not {seat!r}.")
    return index(seat)


def _totals(totals: Sequence[float] | None, game: Game) -> tuple[float, ...] | None:
    if totals is None:
        return None
    try:
        numbers = tuple(each if isinstance(each, int) else float(each + 0) for each in totals)
    except TypeError:
        numbers = ()
    if len(numbers) != len(game.seats):
        raise ValueError(f"totals must be {len(game.seats)} numbers, one per seat, not {totals!r}.")
    return numbers


def _by_seat(hands: Hands, game: Game) -> list[Cards | None]:
    if isinstance(hands, str):
        raise ValueError(f"hands must say whose cards these are, as in {{0: {hands!r}}}.")
    pairs = hands.items() if isinstance(hands, Mapping) else enumerate(hands)
    given = {_seat(seat, game, "hands"): cards for seat, cards in pairs}
    return [given.get(seat) for seat in game.seats]


def _spare(given: Mapping[str, Sequence[str]], game: Game) -> list[str]:
    """Return the cards that no pile names, or refuse one that is named too often."""
    spare = Counter(game.pack.cards)
    spare.subtract(card for cards in given.values() for card in cards if card != OTHERS)
    for card in -spare:
        copies = game.pack.cards.count(card)
        owners = " and ".join(owner for owner, cards in given.items() if card in cards)
        raise ValueError(
            f"{card} is given {copies - spare[card]} times, in {owners}, but the pack has {copies}."
        )
    return list(spare.elements())


def _in_dealing_order(
    given: Mapping[str, list[str]], game: Game, deal_number: int
) -> list[str | None]:
    """Return the piles end to end, with None for each card that is left out."""
    hands, blind, stock = game.lay_out(game.pack.cards, deal_number)
    if len(hands[0]) != len(hands[-1]) or not hands[0]:
        raise ValueError(f"{game.title} has no deal {deal_number}: the pack cannot fill the hands.")
    order: list[str | None] = []
    for (owner, cards), pile in zip(given.items(), (*hands, blind + stock), strict=True):
        named = [card for card in cards if card != OTHERS]
        missing = len(pile) - len(named)
        if cards.count(OTHERS) > 1:
            raise ValueError(f"{owner} has `{OTHERS}` more than once. Keep one.")
        if missing < 0 or (missing and OTHERS not in cards):
            hint = f" Give them as dealt, or add `{OTHERS}` for the others." if missing > 0 else ""
            raise ValueError(
                f"{owner} needs {counted(len(pile), 'card')}, but you gave {len(named)}: "
                f"{' '.join(named) or 'none'}.{hint}"
            )
        gap = cards.index(OTHERS) if missing else 0
        order += [*named[:gap], *[None] * missing, *named[gap:]]
    return order


def _refusal(
    attempt: Attempt,
    moves: Sequence[TypedMove],
    given: Mapping[str, Sequence[str]],
    conflicts: Mapping[tuple[int, int], int],
) -> str:
    """Return a sentence on the move at which the attempt stopped.

    `given` holds the cards that the caller placed, in the order of the seats and by their owner's
    name. `conflicts` is the filler's.
    """
    number = len(attempt.actions)
    if number == len(moves):
        last = f"with {_named(moves, number - 1)}" if moves else "as it begins"
        return f"the deal ends {last}, so no seat is to move."
    reason = _reason(attempt, moves[number], given)
    earlier = {after: count for (before, after), count in conflicts.items() if before == number}
    if earlier and moves[number].cards:
        other = _named(moves, max(earlier, key=earlier.__getitem__))
        reason = (
            f"no way was found to fill in the cards so that seat {attempt.deal.turn} may make it "
            f"and {other} is legal too."
        )
    return f"{_named(moves, number)} is impossible: {reason}"


def _named(moves: Sequence[TypedMove], number: int) -> str:
    return f"move {number} ({quoted(moves[number].text)})"


def _reason(attempt: Attempt, move: TypedMove, given: Mapping[str, Sequence[str]]) -> str:
    deal = attempt.deal
    seat, hand = f"seat {deal.turn}", deal.hands[deal.turn]
    if not deal.legal:
        return "the deal is over by then."
    if not move.is_due_in(deal):
        return f"it is the turn of {seat}, and not of seat {move.seat}."
    choices = f"Its choices are: {', '.join(deal.legal)}."
    if move.text in move.cards and deal.phase != "play":
        return f"{seat} is to move in the {deal.phase}, where no card is played. {choices}"
    for card in move.cards:
        if card not in hand:
            return (
                f"{seat} is to move, and does not hold {card}{_whereabouts(attempt, card, given)}."
            )
    if OTHERS in [*given.values()][deal.turn]:
        choices += " No hand was found for it that allows the move."
    if move.text in hand:
        after = f"after {' '.join(card for _, card in deal.trick)}" if deal.trick else "as a lead"
        return f"{seat} holds it, but may not play it {after}. {choices}"
    first = move.text.split(" ")[0].lower()
    is_several = " " in move.text and first in (action.lower() for action in deal.legal)
    hint = "Put commas between moves." if is_several else choices
    return f"{seat} is to move, and has no such action. {hint}"


def _whereabouts(attempt: Attempt, card: str, given: Mapping[str, Sequence[str]]) -> str:
    if attempt.actions.count(card) == attempt.cards.count(card):
        return f", which was played at move {attempt.actions.index(card)}"
    if owners := [owner for owner, cards in given.items() if card in cards]:
        return f", which began in {' and '.join(owners)}"
    return ""
