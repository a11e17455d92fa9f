"""This module says why a position's move cannot be made."""

from collections.abc import Mapping, Sequence

from arena.sdk.filling import Attempt
from arena.sdk.notation import OTHERS, TypedMove
from arena.text import quoted


def refusal(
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
    if move.seat not in (None, deal.turn):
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
        choices += " Its hand was filled in, and no other was found that allows the move."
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
