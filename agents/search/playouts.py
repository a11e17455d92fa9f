"""Play a sample to its end by rules of thumb, since random play says little about a real deal."""

from collections.abc import Callable, Sequence

from card_tables import Cards
from for_points import ForPoints
from for_wagers import ForWagers

from arena.sdk import Sample, View

Policy = Callable[[Sample, Sequence[str]], str]

SEATS = range(4)

_cards: dict[tuple[str, str | None], Cards] = {}


def play_out(game: str, sample: Sample) -> Sequence[float]:
    """Play the sample to its end, and return each seat's points."""
    if sample.points is not None:
        return sample.points
    cards = cards_of(game, sample)
    while sample.phase == "exchange":
        sample.apply(exchanges(cards, sample.legal)[0])
    policy = policy_for(sample, cards)
    while legal := sample.legal:
        sample.apply(policy(sample, legal) if len(legal) > 1 else legal[0])
    assert sample.points is not None
    return sample.points


def cards_of(game: str, sample: Sample) -> Cards:
    key = (game, sample.contract and sample.contract.trump)
    if key not in _cards:
        _cards[key] = Cards(sample.view())
    return _cards[key]


def cards_in(view: View) -> Cards:
    key = (view.game, view.contract and view.contract.trump)
    if key not in _cards:
        _cards[key] = Cards(view)
    return _cards[key]


def policy_for(sample: Sample, cards: Cards) -> Policy:
    contract = sample.contract
    if contract is None:
        return ForPoints(cards, [seat % 2 == 0 for seat in SEATS])
    bidder = contract.seat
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
    return ForPoints(cards, [seat == bidder for seat in SEATS])


def exchanges(cards: Cards, legal: Sequence[str]) -> list[str]:
    """Sort the exchange actions best first: lay points away, and keep high trumps in the hand."""
    keeping = legal[0].startswith("keep")
    return sorted(legal, key=lambda action: cards.gain(action.split()[1]), reverse=not keeping)
