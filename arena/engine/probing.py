"""What a move says of a hidden hand, found by asking the rules about hands that it might be."""

from collections.abc import Sequence

from arena.engine.deal import Deal


def legal_with(deal: Deal, hand: list[str]) -> Sequence[str]:
    """Return what the seat on turn could do with this hand, which may have any number of cards."""
    own, deal.hands[deal.turn] = deal.hands[deal.turn], hand
    try:
        return deal.legal_actions(hand)
    except (LookupError, ValueError):  # No game expects every hand, such as an empty one.
        return ()
    finally:
        deal.hands[deal.turn] = own


def denied_by(deal: Deal, card: str, others: Sequence[str]) -> set[str]:
    """Return those of `others` that the seat on turn cannot hold if it may play `card`.

    Every duty in play ranks the cards in groups, and allows the first group that is held.
    """
    denied: set[str] = set()
    hand = [card, *others]
    while card not in (legal := legal_with(deal, hand)) and (owed := {*legal} & {*hand}):
        denied |= owed
        hand = [held for held in hand if held not in owed]
    return denied


def needed_for(deal: Deal, action: str, possible: list[str]) -> list[str]:
    """Return those of the `possible` cards without which the seat on turn may not do this."""

    def is_needed(names: Sequence[str]) -> bool:
        return action not in legal_with(deal, [card for card in possible if card not in names])

    def among(names: Sequence[str]) -> list[str]:
        if not is_needed(names):
            return []
        if (half := len(names) // 2) > 0:
            return among(names[:half]) + among(names[half:])
        (one_less := possible[:]).remove(names[0])
        return [names[0]] * (
            1 if action in legal_with(deal, one_less) else possible.count(names[0])
        )

    if action in legal_with(deal, []) or is_needed(()):
        return []
    return among([*dict.fromkeys(possible)])
