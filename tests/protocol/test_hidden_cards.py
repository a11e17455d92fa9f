"""Moving cards that a seat cannot see changes no byte of that seat's messages."""

import json
import random
from collections import Counter

import pytest

from arena.engine.board import Board
from arena.engine.deal import IllegalActionError
from arena.games import DEFAULT_GAMES, GAMES
from arena.protocol.requests import RequestBuilder
from tests.games.knowledge import SHOWS_TRUMP, cego_contract, picked_up_by, played, unseen_cards
from tests.games.positions import sorted_layout
from tests.games.random_play import played_deals, positions

LEAST_SWAPS = 15


def transcript(name, dealer, layout, moves, seat, others_seed):
    """Every line for the seat up to this point. `bye` flushes the events not yet told."""
    seeds = [7 if other == seat else others_seed for other in range(4)]
    board = Board(GAMES[name], dealer, lambda deal: layout, seeds)
    builder = RequestBuilder(seat)
    builder.follow(board)
    lines = []
    for _, action in [*moves, (None, None)]:
        if board.deal.turn == seat:
            lines.append(json.dumps(builder.act()))
        if action:
            board.apply(action)
    return [*lines, json.dumps(builder.bye())]


def swapped(name, layout, moves, first, second):
    """Exchange two cards, each given with the number of its pile, wherever they lie face down."""
    piles = [list(pile) for pile in (*layout.hands, layout.blind)]
    (here, one), (there, other) = first, second
    piles[here][piles[here].index(one)] = other
    piles[there][piles[there].index(other)] = one
    renamed = {
        f"{verb} {old}": f"{verb} {new}"
        for verb in ("keep", "discard")
        for old, new in ((one, other), (other, one))
    }
    moves = [(seat, renamed.get(action, action)) for seat, action in moves]
    return sorted_layout(GAMES[name], piles[:4], piles[4]), moves


def hidden_places(deal, layout, seat):
    """The cards that the seat has not seen, with their piles, by where they lie now."""
    places = {}
    for pile, cards in enumerate(unseen_cards(deal, layout, seat)):
        for card in cards:
            if picked_up_by(deal) is not None and card in deal.laid_away:
                place = "discarded" if pile == 4 or card in deal.kept else "laid away"
            elif card in getattr(deal, "kept", ()):
                place = "kept"
            else:
                place = "cego" if pile == 4 else "hand"
            places.setdefault(place, []).append((pile, card))
    return places


def rules_would_tell(name, deal, layout, twin_layout, twin_moves):
    """Whether the swap changes what the rules make public: a belote, or a trump to be shown."""
    if name == "coinche":
        pair = {rank + (deal.order.trump or "") for rank in "KQ"}
        belote = [any(pair <= set(hand) for hand in one.hands) for one in (layout, twin_layout)]
        return belote[0] != belote[1] and any(card in pair for _, card in played(deal))
    if cego_contract(deal) in SHOWS_TRUMP and deal.phase == "play":
        had_trump = any(card.endswith("T") for card in layout.blind)
        discard = next(action for _, action in twin_moves if action.startswith("discard"))
        return discard.endswith("T") and not had_trump
    return False


def try_swap(name, record, deal, count, seat, chance):
    """Check one swap after `count` moves. Returns its two places, or None if it was impossible."""
    places = hidden_places(deal, record.layout, seat)
    if not places:
        return None
    kinds = sorted(chance.choices(sorted(places), k=2))
    first, second = (chance.choice(places[kind]) for kind in kinds)
    moves = record.moves()[:count]
    layout, twin_moves = swapped(name, record.layout, moves, first, second)
    if (layout, twin_moves) == (record.layout, moves):
        return None
    if rules_would_tell(name, deal, record.layout, layout, twin_moves):
        return None
    try:
        twin = transcript(name, record.dealer, layout, twin_moves, seat, others_seed=1)
    except IllegalActionError:  # An earlier move showed that the cards cannot lie so.
        return None
    assert twin == transcript(name, record.dealer, record.layout, moves, seat, others_seed=2)
    return "/".join(kinds)


@pytest.mark.parametrize(
    ("name", "phase", "tries", "when_asked", "when_watching"),
    [
        ("coch", "play", 0.2, "hand/hand", "hand/hand"),
        ("coinche", "auction", 0.5, "hand/hand", "hand/hand"),
        ("coinche", "play", 0.15, "hand/hand", "hand/hand"),
        ("cego", "auction", 0.2, "hand/hand, cego/hand", "hand/hand, cego/hand"),
        (
            *("cego", "exchange", 8),
            "hand/hand, cego/hand",
            "hand/hand, cego/hand, cego/kept, hand/kept, hand/laid away, kept/laid away",
        ),
        (
            *("cego", "play", 0.5),
            "hand/hand, cego/hand, hand/laid away, cego/laid away, hand/kept, kept/laid away, "
            "discarded/hand, cego/discarded",
            "hand/hand, cego/hand, hand/laid away, hand/kept, discarded/hand",
        ),
    ],
)
def test_swapping_unseen_cards_changes_no_message(name, phase, tries, when_asked, when_watching):
    chance = random.Random(f"{name} {phase}")
    asked, watching = Counter(), Counter()
    for record in played_deals(name):
        for count, (deal, _) in enumerate(positions(name, record)):
            # `tries` is the mean number of swaps to try before each move of the phase.
            for _ in range(int(tries + chance.random()) if deal.phase == phase else 0):
                asked[try_swap(name, record, deal, count, deal.turn, chance)] += 1
                watcher = (deal.turn + chance.randint(1, 3)) % 4
                watching[try_swap(name, record, deal, count, watcher, chance)] += 1
    for swaps, kinds in ((asked, when_asked), (watching, when_watching)):
        assert min(swaps[kind] for kind in kinds.split(", ")) >= LEAST_SWAPS, swaps


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_swapping_a_card_that_the_seat_holds_does_change_its_messages(name):
    dealer, layout = played_deals(name)[0].dealer, played_deals(name)[0].layout
    own = layout.hands[0][0]
    other = next(card for card in layout.hands[1] if card != own)
    twin, _ = swapped(name, layout, [], (0, own), (1, other))
    assert transcript(name, dealer, twin, [], 0, 1) != transcript(name, dealer, layout, [], 0, 1)
