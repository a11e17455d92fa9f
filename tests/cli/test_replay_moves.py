"""replay --deal, --move and --python."""

import json
import re

import pytest
from click.testing import CliRunner

from arena.cli.authors.cards import TerminalCards
from arena.cli.authors.replay import replay
from arena.games import GAMES
from arena.sdk import read_views
from arena.store.home import Home
from tests.sdk.any_game import all_of
from tests.support.command import Arena
from tests.support.sources import bot

pytestmark = pytest.mark.slow

# It logs each line that it reads, and takes Cego's exchange where it can. Its first move uses some
# of the bank, and its twentieth is illegal.
ECHO = bot(
    start="lines = sys.stdin; sys.stdin = (say(line.strip()) or line for line in lines)",
    act="""
    compute(0.03 if message["id"] == 1 else 0)
    if message["id"] == 20: reply(message, "zz"); continue
    """,
)
CUP = """
seed = 1
games = ["coinche", "cego"]
bots = ["greedy", "echo.py"]
boards = 2
limits = { move_seconds = 2, average_seconds = 0.002 }
rules = { coinche = { deals = 3 }, cego = { deals = 2 } }
"""


class Played:
    """Runs the command in this process, since these tests run it hundreds of times."""

    def __init__(self, arena):
        self.arena, self.boards = arena, arena.export()[1]

    def board(self, game, has_fault=False):
        boards = (each for each in self.boards if each["game"] == game)
        return next(each for each in boards if bool(each["faults"]) == has_fault)

    def __call__(self, board, *options):
        words = [board["id"], *map(str, options)]
        done = CliRunner().invoke(replay, words, obj=Home(self.arena.home), catch_exceptions=False)
        return done.stdout


@pytest.fixture(scope="module")
def played(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("moves"))
    arena.write("echo.py", ECHO)
    arena("run", arena.write("t.toml", CUP), "--workers", 1)
    return Played(arena)


def built(source):
    exec(source, names := {})
    return names["view"]


@pytest.mark.parametrize("game", ["coinche", "cego"])
def test_a_deal_alone_is_that_part_of_the_whole_transcript(played, game):
    board = played.board(game)
    for seat in ([], ["--seat", 1]):
        parts = re.split(r"\n(?=Deal \d)", played(board, *seat))[1:]
        for number, part in enumerate(parts):
            alone = played(board, "--deal", number, *seat)
            [told] = re.findall(r"^Deal \d.*(?=\nThe same cards)", alone, re.S | re.M)
            assert part.startswith(told)
            assert "\n  points " in told


@pytest.mark.parametrize("game", ["coinche", "cego"])
def test_the_transcript_numbers_the_moves_as_the_record_does(played, game):
    board, cards = played.board(game), TerminalCards(GAMES[game])
    moves = board["deals"][1]["moves"]
    rows = re.findall(r"^  (?:trick \d+| {10})(.*)", played(board, "--deal", 1), re.M)
    cells = (cell for row in rows for cell in re.findall(r"(\d+): [ >]?(.*?)(?= +\d+: |$)", row))
    told = {int(number): text for number, text in cells}
    assert sorted(told) == list(range(len(moves)))
    assert all(told[n].startswith(cards.readable(move[1])) for n, move in enumerate(moves))


def test_a_move_shows_the_position_and_nothing_later(played):
    board, cards = played.board("coinche"), TerminalCards(GAMES["coinche"])
    deal = board["deals"][1]
    number = len(deal["moves"]) - 28  # The lead to the second trick.
    seat, action = deal["moves"][number]
    hand = [card for card in deal["hands"][seat] if [seat, card] not in deal["moves"][:number]]
    told = played(board, "--deal", 1, "--move", number)
    assert f"{number - 1}: " in told
    assert f"{number}: " not in told
    assert "points" not in told
    assert f"Move {number} (play): {board['seats'][seat]} ({seat}) is to move." in told
    assert f"Hand:     {cards.hand(hand)}\n  Choices:  {cards.choices(hand)}\n" in told
    assert f"Chose:    {cards.readable(action)}\n" in told
    assert told.endswith(
        played(board, "--deal", 1, "--move", number, "--seat", seat).partition("\nMove ")[2]
    )


def test_another_seat_sees_neither_the_hand_nor_a_face_down_choice(played):
    board, deal, number, seat = next(
        (board, index, number, seat)
        for board in played.boards
        for index, deal in enumerate(board["deals"])
        for number, (seat, action) in enumerate(deal["moves"])
        if action.startswith("keep") and [seat, "stay"] in deal["moves"]
    )
    other, cards = (seat + 1) % 4, TerminalCards(GAMES["cego"])
    told = played(board, "--deal", deal, "--move", number, "--seat", other)
    assert "Chose:    keep\n" in told
    own = board["deals"][deal]["hands"][other]
    assert set(re.findall(r"\w+[♠♥♦♣T]", told)) == set(map(cards.readable, own))


@pytest.mark.parametrize("game", ["coinche", "cego"])
def test_the_python_builds_each_view_that_the_bot_got(played, game):
    log = played.arena("logs", "echo", "--game", game).stdout
    heading, lines = re.split(r"^==", log, flags=re.M)[1].split("\n", 1)
    table, seat = map(int, re.search(r"table (\d), seat (\d)", heading).groups())
    boards = [each for each in played.boards if (each["game"], each["table"]) == (game, table)]
    views = list(read_views(re.findall(r"^  \| ({.*})$", lines, re.M)))
    by_seed = dict(zip(dict.fromkeys(view.seed for view in views), boards, strict=True))
    for view in views:
        board = by_seed[view.seed]
        source = played(board, "--deal", view.deal_number, "--move", len(view.moves), "--python")
        assert all_of(built(source)) == all_of(view)
        action = board["deals"][view.deal_number]["moves"][len(view.moves)][1]
        assert f"# Seat {seat} chose {json.dumps(action)}" in source
    assert len({view.allowed_seconds for view in views}) > 1
    assert any(any(view.totals) for view in views)


def test_a_move_that_the_bot_did_not_choose_says_so(played):
    board = played.board("coinche", has_fault=True)
    fault = board["faults"][0]
    at_fault = ("--deal", fault["deal"], "--move", fault["move"])
    remark = f"(made by the referee, after a fault (illegal) at deal {fault['deal']}, move"
    assert remark in played(board, *at_fault)
    assert remark in played(board, *at_fault, "--python")

    board = played.board("coinche")
    lengths = [len(deal["moves"]) for deal in board["deals"]]
    at_end = ("--deal", lengths.index(max(lengths)), "--move", max(lengths) - 1)
    assert "(forced, so the bot was not asked)" in played(board, *at_end)
    assert len(built(played(board, *at_end, "--python")).legal) == 1


def test_a_number_out_of_range_is_told_the_range(played):
    board = played.board("coinche")
    moves = board["deals"][2]["moves"]
    other = (moves[0][0] + 1) % 4
    for options, message in [
        (("--deal", 3), "--deal: this board has the deals 0 to 2."),
        (("--deal", -1), "--deal: this board has the deals 0 to 2."),
        (("--deal", 2, "--move", len(moves)), f"deal 2 has the moves 0 to {len(moves) - 1}."),
        (("--deal", 2, "--move", -1), f"deal 2 has the moves 0 to {len(moves) - 1}."),
        (("--move", 0), "--move needs --deal, since this board has the deals 0 to 2."),
        (("--deal", 0, "--python"), "--python needs --deal and --move"),
        (("--deal", 0, "--seat", 0, "--lines"), "leave out --deal"),
        (("--deal", 2, "--move", 0, "--seat", other, "--python"), f"Seat {other}'s moves in this"),
    ]:
        assert message in played.arena.refusal("replay", board["id"], *options)
