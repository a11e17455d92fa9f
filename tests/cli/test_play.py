import re

import pytest

from arena.cli.authors.cards import TerminalCards
from arena.games import DEFAULT_GAMES, GAMES
from tests.games.random_play import new_board, played_boards

CARDS = ["7S", "10H", "QS", "JC", "AH"]
BIDS = ["pass", "bid 80 H", "bid 80 S", "bid 100 H", "slam H", "coinche"]


@pytest.mark.parametrize(
    ("typed", "legal", "expected"),
    [
        ("10h", CARDS, ["10H"]),
        (" H10 ", CARDS, ["10H"]),
        ("10♥", CARDS, ["10H"]),
        ("Queen of Spades", CARDS, ["QS"]),
        ("play a hearts", CARDS, ["AH"]),
        ("7", CARDS, ["7S"]),
        ("1", CARDS, []),
        ("9h", CARDS, []),
        ("", CARDS, []),
        ("1t", ["1T", "11T", "21T"], ["1T"]),
        ("p", BIDS, ["pass"]),
        ("80h", BIDS, ["bid 80 H"]),
        ("BID 100 hearts", BIDS, ["bid 100 H"]),
        ("80", BIDS, ["bid 80 H", "bid 80 S"]),
        ("pass", ["decline", "coinche"], ["decline"]),
        ("kh", ["keep KH", "keep KS"], ["keep KH"]),
        ("one trick", ["cego", "one-trick", "beggar"], ["one-trick"]),
        ("beggars play", ["stay", "beggars-play", "bitter-end"], ["beggars-play"]),
    ],
)
def test_input_is_forgiving(typed, legal, expected):
    game = "cego" if "1T" in legal else "coinche"
    assert TerminalCards(GAMES[game]).meant(typed, legal) == expected


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_every_action_can_be_typed_as_it_is_shown(game):
    actions = {a for b in played_boards(game) for deal in b.finished for _, a in deal.moves()}
    cards = TerminalCards(GAMES[game])
    for action in actions:
        rivals = [other for other in actions if other.count(" ") == action.count(" ")]
        assert cards.meant(cards.readable(action), rivals) == [action]


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_a_person_plays_a_board_to_its_end(arena, game):
    # Trying each in turn, it comes to a legal one at every prompt.
    tries = "\n".join(["pass", "cego", "stay", *GAMES[game].pack.cards]) + "\n"
    told = arena("play", game.upper(), "--seed", 1, input=tries * 400).stdout
    assert "is not allowed now. Choose from:" in told
    assert re.search(r"\n  score +\S+ +\S+ +\S+ +\S+\n$", told)
    assert not re.search(r"\n  heuristic \(\d\) +\w+[♠♥♦♣TFJ] ", told)


def test_a_long_run_of_bids_is_given_as_a_range():
    legal = new_board("coinche", 0).deal.legal
    listed = "pass, bid 80 ♠ to bid 160 ♣, slam ♠, slam ♥, slam ♦, slam ♣"
    assert TerminalCards(GAMES["coinche"]).choices(legal) == listed


def test_leaving_and_bad_choices_of_bots(arena):
    told = arena("play", "Cöch", "--seed", 1, input="quit\n").stdout
    assert told.endswith("You left the table.\n")
    assert "three times" in arena.refusal("play", "coch", "--bot", "random", "--bot", "greedy")
    # With this seed a bot leads, so the seats' names are shown before the person is asked.
    broken = arena.write("broken.py", "1/0")
    told = arena("play", "coch", "--seed", 2, "--bot", broken, input="").stdout
    assert "broken (1)" in told
