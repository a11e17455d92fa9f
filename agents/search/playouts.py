"""Finishes a sample as sensible seats would. Random play says little about a real deal."""

from collections.abc import Callable, Sequence

from card_tables import Cards
from for_points import ForPoints
from for_wagers import ForWagers

from arena.sdk import Sample, View

Policy = Callable[[Sample, Sequence[str]], str]

EXCHANGES_TRIED = 4
SEATS = range(4)

_cards: dict[tuple[str, str | None], Cards] = {}


def play_out(game: str, sample: Sample) -> None:
    """Nobody bids any further."""
    while sample.phase == "auction" and sample.legal:
        sample.apply(sample.legal[0])
    if not sample.legal:
        return
    cards = cards_of(game, sample)
    while sample.phase == "exchange":
        sample.apply(exchanges(cards, sample.legal)[0])
    policy = policy_for(game, sample, cards)
    while legal := sample.legal:
        sample.apply(policy(sample, legal) if len(legal) > 1 else legal[0])


def cards_of(game: str, sample: Sample) -> Cards:
    key = (game, sample.contract and sample.contract.trump)
    if key not in _cards:
        _cards[key] = Cards(sample.view())
    return _cards[key]


def policy_for(game: str, sample: Sample, cards: Cards) -> Policy:
    contract = sample.contract
    bidder = contract.seat if contract else 0
    if contract is None or game == "coinche":
        return ForPoints(cards, [seat % 2 == bidder % 2 for seat in SEATS], draws_trumps=True)
    wagers = ForWagers(cards, bidder)
    match contract.name:
        case "beggars-play" | "careless-beggars":
            return wagers.beggars_play
        case "beggar":
            return wagers.beggar
        case "one-trick":
            return wagers.one_trick
        case "bitter-end":
            return wagers.bitter_end
        case "ultimo":
            return wagers.ultimo
    return ForPoints(cards, [seat == bidder for seat in SEATS], contract.name == "solo")


def exchanges(cards: Cards, legal: Sequence[str]) -> list[str]:
    """Best first. Points are safest laid away, and high trumps are worth more in the hand."""
    keeping = legal[0].startswith("keep")
    return sorted(legal, key=lambda action: cards.gift(action.split()[1]), reverse=not keeping)


def shortlist(view: View) -> list[str]:
    """The actions that are worth a search, with the likeliest first."""
    if view.phase == "auction":
        return view.legal
    cards = cards_of(view.game, view.sample())
    if view.phase == "exchange":
        return exchanges(cards, view.legal)[:EXCHANGES_TRIED]
    return sorted(view.legal, key=cards.loss)


def gain(view: View, sample: Sample) -> float:
    """What a finished sample is worth to the seat."""
    assert sample.points is not None
    ours, theirs = sample.points[view.seat], sample.points[view.seat - 1]
    return ours if view.partner is None else ours - theirs
