import re

import pytest

from arena.cli.authors.cards import TerminalCards
from arena.games import DEFAULT_GAMES, GAMES
from tests.games.random_play import new_board, played_boards
from tests.support.sources import LAST_LEGAL, bot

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
    assert "once for each of the 3" in arena.refusal(
        "play", "coch", "--bot", "random", "--bot", "greedy"
    )
    # With this seed a bot leads, so the seats' names are shown before the person is asked.
    broken = arena.write("broken.py", "1/0")
    told = arena("play", "coch", "--seed", 2, "--bot", broken, input="").stdout
    assert "broken (1)" in told


def played(arena, *typed, options=()):
    """Type these lines, and then try each card in turn to the end."""
    tries = [*GAMES["coch"].pack.cards] * 12
    done = arena("play", "coch", "--seed", 3, *options, input="\n".join([*typed, *tries]))
    return done.stdout, re.search(r"arena replay (\S+)", done.stderr)[1]


def moves_in(arena, board):
    return re.findall(r"\d+: [ >](\w+)", arena("replay", board).stdout)


def test_a_board_is_played_from_any_seat_and_stored(arena):
    arena.write("talks.py", bot(act="say('thinking')"))
    told, board = played(arena, options=("--seat", 3, "--bot", "talks.py"))
    assert "Your partner is talks (1)." in told
    replayed = arena("replay", board, "--logs").stdout
    scores = [[row.split() for row in re.findall(r"  score .*", text)] for text in (replayed, told)]
    assert scores[0] == scores[1] != []
    assert ("you (3)" in replayed, "talks (0) printed" in replayed) == (True, True)
    assert "It now chooses" in arena("debug", board, "greedy", "--seat", 3).stdout
    arena("replay", board, "--html", "mine.html")
    arena("backup", "copy")
    assert "no tournament yet" in arena.refusal("rankings")


def test_an_undone_move_leaves_no_trace_even_beside_bots_that_vary(arena):
    varies = bot(
        start="import random", act="reply(message, random.choice(message['legal'])); continue"
    )
    options = ("--seat", 2, "--bot", arena.write("varies.py", varies))
    cards = [*GAMES["coch"].pack.cards]
    told, board = played(arena, "undo", *cards[::-1], "undo", options=options)
    assert "You have made no move yet." in told
    before, after = told.split("Deal 0, dealt")[1:]
    positions = re.findall(r"Trick: .*\n +Hand: .*", before)
    assert re.findall(r"Trick: .*\n +Hand: .*", after)[0] == positions[-2]
    assert len(moves_in(arena, board)) == 40


def test_undo_changes_nothing_among_bots_that_repeat(arena):
    first = re.search(r"Choices: +(.*)", played(arena)[0])[1].split(", ")[-1]
    assert moves_in(arena, played(arena, first, "undo")[1]) == moves_in(arena, played(arena)[1])


def test_a_hint_is_the_choice_of_a_bot_that_sees_only_this_seat(arena):
    arena.write(
        "last.py", LAST_LEGAL.replace("reply(message, m", "say(*message['hand']); reply(message, m")
    )
    typed = "hint last.py\nhint\nhint nobody\n"
    told = arena("play", "coch", "--seed", 3, "--seat", 1, input=typed).stdout
    hand, choices = re.search(r"Hand: +(.*)\n +Choices: +(.*)", told).groups()
    assert f"last would choose {choices.split()[-1]}.\n    | {' '.join(hand.split())}\n" in told
    assert re.search(r"search would choose (\w+)", told)[1] in choices.split(", ")
    assert "unknown bot 'nobody'" in told
