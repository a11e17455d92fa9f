"""What must hold in every game, checked over seeded random play."""

import copy
from collections import Counter

import pytest

from arena.engine.deal import IllegalActionError
from arena.games import DEFAULT_GAMES, GAMES
from tests.games.knowledge import played
from tests.games.random_play import new_board, played_boards, played_deals, positions, replayed

every_game = pytest.mark.parametrize("name", DEFAULT_GAMES)

CEGO_CONTRACTS = "solo ultimo cego just-one one-pip two-pips different-pips pagat-first"
CEGO_CONTRACTS += " one-trick beggar beggars-play careless-beggars bitter-end"
VERBS = "pass decline stay bid slam coinche surcoinche hold " + CEGO_CONTRACTS


def place_in_protocol(name, action):
    cards = GAMES[name].pack.cards
    verb, *rest = action.split()
    if verb in ("keep", "discard") or verb in cards:
        return (cards.index(action.split()[-1]),)
    level = int(rest[0]) if verb == "bid" else 0
    return (VERBS.split().index(verb), level, "SHDC".index(rest[-1]) if rest else 0)


def state_of(deal):
    """Hands and legal actions are lists that a move might change in place."""
    return {
        key: copy.deepcopy(value) if type(value) is list else value
        for key, value in vars(deal).items()
    }


def test_the_games():
    facts = {name: (len(GAMES[name].sides), GAMES[name].forfeit) for name in DEFAULT_GAMES}
    assert facts == {"coch": (2, -1), "coinche": (2, -1), "cego": (4, -240)}


def test_random_play_reaches_every_cego_contract():
    contracts = [replayed("cego", record).contract for record in played_deals("cego")]
    assert {contract.name for contract in contracts} == set(CEGO_CONTRACTS.split())
    assert len({contract.name for contract in contracts if contract.against_solo}) >= 4


def test_random_play_reaches_every_kind_of_coinche_contract():
    contracts = [replayed("coinche", record).auction.contract for record in played_deals("coinche")]
    kinds = {contract and (contract.bid == "slam", contract.multiplier) for contract in contracts}
    assert kinds == {None, (True, 1), (False, 1), (False, 2), (False, 4)}


@every_game
def test_cards_are_conserved_and_hands_stay_in_order(name):
    pack = GAMES[name].pack
    for record in played_deals(name):
        for deal, _ in positions(name, record):
            aside = getattr(deal, "laid_away", ()) or record.layout.blind
            held = [card for hand in deal.hands for card in hand]
            assert pack.sort([*held, *aside, *(card for _, card in played(deal))]) == list(
                pack.cards
            )
            assert deal.hands[deal.turn] == pack.sort(deal.hands[deal.turn])


@every_game
def test_there_is_always_a_legal_action_and_they_come_in_the_protocols_order(name):
    phases = Counter()
    for record in played_deals(name):
        for deal, _ in positions(name, record):
            places = [place_in_protocol(name, action) for action in deal.legal]
            assert places
            assert places == sorted(set(places)), deal.legal
            assert deal.phase != "play" or set(deal.legal) <= set(deal.hands[deal.turn])
            phases[deal.phase] += 1
    assert set(phases) == set(GAMES[name].phases)


@every_game
def test_a_record_replays_to_itself(name):
    for record in played_deals(name):
        assert [(deal.turn, action) for deal, action in positions(name, record)] == record.moves()
        assert replayed(name, record).points == record.points


@every_game
def test_a_board_adds_up_its_deals_and_passes_the_deal_on(name):
    for board in played_boards(name):
        deals = board.finished
        assert board.totals == tuple(sum(deal.points[seat] for deal in deals) for seat in range(4))
        dealers = [deal.dealer for deal in deals]
        assert dealers == [(dealers[0] + number) % 4 for number in range(len(deals))]
        assert len({deal.layout for deal in deals}) == len(deals)
        assert sum(board.scores) == 0


@every_game
def test_partners_share_their_points_and_payments_sum_to_zero(name):
    for record in played_deals(name):
        if len(GAMES[name].sides) == 2:
            assert record.points[:2] == record.points[2:]
        else:
            assert sum(record.points) == 0


@every_game
def test_a_copy_is_independent(name):
    for record in played_deals(name)[:40]:
        for deal, action in positions(name, record):
            before = state_of(deal)
            twin = deal.copy()
            assert state_of(twin) == before
            twin.apply(action)
            assert state_of(deal) == before != state_of(twin)


@every_game
def test_an_illegal_action_is_refused_and_changes_nothing(name):
    for record in played_deals(name)[:20]:
        for deal, action in positions(name, record):
            before = state_of(deal)
            hand = deal.hands[deal.turn]
            wrong = {"", action + " ", action.swapcase(), "pass", "bid 85 H", "keep", *hand}
            for other in (wrong | set(deal.hands[deal.turn - 1])) - set(deal.legal):
                with pytest.raises(IllegalActionError):
                    deal.apply(other)
            assert state_of(deal) == before


@every_game
def test_a_board_records_nothing_of_a_refused_action(name):
    for board in (new_board(name, 0), played_boards(name)[0]):
        before = (board.events[:], board.moves[:], board.totals)
        with pytest.raises(IllegalActionError):
            board.apply("nonsense")
        assert (board.events, board.moves, board.totals) == before


@every_game
def test_nothing_is_legal_once_a_deal_is_over(name):
    for record in played_deals(name):
        assert not replayed(name, record).legal
