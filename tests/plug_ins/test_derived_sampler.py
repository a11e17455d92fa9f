"""The sampler that a game gets for nothing. `check_game` has shown that its samples fit."""

from collections import Counter
from random import Random

import pytest

from arena.engine import GameError, check_game
from arena.games import DEFAULT_GAMES, GAMES
from arena.sdk import make_view, play_table
from arena_classics import euchre, hearts, oh_hell
from tests.plug_ins import odd_games


def holders(view, samples):
    """The share of the samples in which each seat holds each card."""
    chance = Random(1)
    drawn = (view.sample(chance) for _ in range(samples))
    held = Counter(
        (s, card) for each in drawn for s, hand in enumerate(each.hands) for card in hand
    )
    return Counter({key: count / samples for key, count in held.items()})


@pytest.mark.parametrize("name", DEFAULT_GAMES)
def test_it_fits_the_bundled_games_in_place_of_their_own(name):
    check_game(GAMES[name]._replace(sampler=None), boards=2)


@pytest.mark.parametrize("name", ["coch", "coinche"])
def test_its_chances_are_those_of_the_exact_sampler(name):
    def views_in(game):
        views, chance = [], Random(3)

        def act(view):
            views.append(view)
            return chance.choice(view.legal if view.phase == "play" else view.legal[:2])

        play_table(game, [act] * 4, options={"deals": 2} if game.options else {})
        return [view for view in views if view.phase == "play"][2::7]

    pairs = zip(views_in(GAMES[name]._replace(sampler=None)), views_in(GAMES[name]), strict=True)
    for derived, exact in pairs:
        found, true = holders(derived, 500), holders(exact, 3000)
        assert found.keys() == true.keys()
        assert max(abs(found[key] - true[key]) for key in true) < 0.12


def test_three_seats_that_each_lack_a_suit_trade_in_a_circle():
    game = odd_games.game("small", odd_games.ForTricks, 4, 5)
    small = [card for card in game.pack.cards if card[:-1] in ("7", "8", "9", "Q", "K")]
    game = game._replace(pack=type(game.pack)(small))
    hands = {0: "KH KS KC 7D 8D"}
    view = make_view(game, hands, "KH 9D 7H 8H, KS 7S QD 8S, KC 7C 8C KD")
    shares = holders(view, 1500)
    # One order of three pairs, the reverse order, and eight in which each pair is split.
    assert shares[1, "9H"] == shares[2, "9S"] == shares[3, "9C"] == 0
    for seat, card in ((1, "9S"), (1, "QC"), (2, "9H"), (3, "QS")):
        assert shares[seat, card] == pytest.approx(0.5, abs=0.06)
    chance = Random(2)
    wholes = sum(view.sample(chance).hands[1] in (["9S", "QS"], ["9C", "QC"]) for _ in range(1500))
    assert wholes / 1500 == pytest.approx(0.2, abs=0.05)


def test_passed_cards_are_with_those_who_were_given_them():
    gifts = "give AS, give KS, give QS, " + "give, " * 9
    view = make_view(hearts.GAME, {0: "AS KS QS 2C ..."}, gifts)
    chance = Random(0)
    for sample in (view.sample(chance) for _ in range(30)):
        assert {"AS", "KS", "QS"} <= {*sample.hands[1]}
        assert {*view.pickup} <= {*sample.dealt[3]}


def test_the_upcard_is_with_the_dealer_and_any_other_card_may_be_its_discard():
    view = make_view(euchre.GAME, moves="order, discard, partner", blind="JH ...")
    shares = holders(view, 600)
    assert shares[3, "JH"] == 1
    assert [shares[3, card] for card in view.unseen] == [pytest.approx(4 / 18, abs=0.07)] * 18


def test_a_seat_that_did_not_follow_has_only_drawn_that_suit_since():
    moves = "AH 7S, AS 8S"
    view = make_view(
        odd_games.GAMES["forgetful-whist"], {0: "AH AS ..."}, moves, blind="7C 8C 9C ..."
    )
    chance = Random(0)
    counts = {sum(card[-1] == "H" for card in view.sample(chance).hands[1]) for _ in range(300)}
    assert counts == {0, 1, 2}


def test_a_card_that_was_shown_earlier_stays_with_the_seat_that_drew_it():
    game = odd_games.GAMES["forgetful-whist"]
    view = make_view(game, {0: "7H ...", 1: "AH 8S ..."}, "7H AH 8S", blind="QC ...")
    assert "QC" not in view.shown
    assert holders(view, 30)[1, "QC"] == 1


def test_a_card_that_all_saw_taken_may_have_been_kept_or_laid_away():
    moves = "take, drop, drop, drop, 7D"
    view = make_view(odd_games.GAMES["tarot"], {0: "7D ..."}, moves, blind="AS 8C 9C")
    shares = holders(view, 150)
    assert shares[0, "AS"] == 1
    assert 0.5 < shares[0, "8C"] < 0.9
    assert shares[2, "8C"] == 0


def test_the_same_numbers_give_the_same_sample_whatever_was_drawn_before():
    view = make_view(oh_hell.GAME)
    first, other, again = (view.sample(Random(seed)).dealt for seed in (1, 2, 1))
    assert first == again != other


class TellsAChecksum(odd_games.ForTricks):
    def __init__(self, context):
        super().__init__(context)
        for seat, hand in enumerate(self.hands):
            self.announce(seat, f"sum {sum(3 ** self.game.pack.positions[card] for card in hand)}")


def test_the_check_says_when_a_game_needs_a_sampler_of_its_own():
    with pytest.raises(GameError, match=r"no sample was found .* give the game a `sampler`"):
        check_game(odd_games.game("checksum", TellsAChecksum, 3, 8))
