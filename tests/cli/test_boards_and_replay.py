"""boards, replay and logs."""

import re

import pytest

from arena.cli.authors.cards import TerminalCards
from arena.games import GAMES
from tests.support.command import Arena
from tests.support.sources import bot


def readable(text):
    """Each bundled game has its cards among those of these two, or has no suit symbols."""
    return TerminalCards(GAMES["cego"]).readable(TerminalCards(GAMES["coinche"]).readable(text))


# It logs each line that it reads, and its twentieth decision is illegal.
ECHO = bot(act="if message['id'] == 20: reply(message, 'zz')").replace(
    "    message = json.loads(line)", "    say(line.strip())\n    message = json.loads(line)"
)


@pytest.fixture(scope="module")
def played(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("review"))
    arena.write("echo.py", ECHO)
    boards = "boards = { coch = 5, coinche = 1, cego = 1 }"
    arena("run", arena.write("t.toml", f'seed = 1\n{boards}\nbots = ["heuristic", "echo.py"]'))
    return arena, {board["id"]: board for board in arena.export()[1]}


def listed(arena, *options):
    return [line.split()[0] for line in arena("boards", *options).stdout.splitlines()[2:]]


def test_boards_are_found_by_game_fault_and_score(played):
    arena, boards = played
    assert sorted(listed(arena, "--limit", 0)) == sorted(boards)
    assert set(listed(arena, "--fault")) == {key for key, each in boards.items() if each["faults"]}
    assert listed(arena, "--fault", "any", "--bot", "heuristic") == []
    assert listed(arena, "--fault", "timeout") == []
    worst = listed(arena, "--bot", "Heuristic", "--game", "cego", "--worst")
    scores = [boards[key]["scores"][boards[key]["seats"].index("heuristic")] for key in worst]
    assert len(scores) == 4
    assert scores == sorted(scores)
    assert scores[0] < scores[-1]


@pytest.mark.parametrize("game", ["coch", "coinche", "cego"])
def test_a_replay_shows_every_move_and_the_score(played, game):
    arena, boards = played
    board = next(each for each in boards.values() if each["game"] == game and each["faults"])
    told = arena("replay", board["id"]).stdout
    deals = told.split("\nDeal ")[1:]
    for text, deal in zip(deals, board["deals"], strict=True):
        assert all(readable(card) in text for hand in deal["hands"] for card in hand)
        assert all(readable(action) in text for _, action in deal["moves"])
        assert [float(n) for n in re.search(r"\n  points (.*)", text)[1].split()] == deal["points"]
    assert [float(n) for n in re.search(r"\n  score (.*)", told)[1].split()] == board["scores"]
    assert "\n  The board ends because " in told
    assert "Fault (illegal) by echo" in deals[board["faults"][0]["deal"]]


def test_a_seats_view_holds_no_card_that_it_did_not_see(played):
    arena, boards = played
    board = next(each for each in boards.values() if each["game"] == "cego")
    told = arena("replay", board["id"], "--seat", 1).stdout
    hidden = 0
    for text, deal in zip(told.split("\nDeal ")[1:], board["deals"], strict=True):
        seen = {*deal["hands"][1], *(action for _, action in deal["moves"])}
        if not any(seat == 1 and action.startswith("keep") for seat, action in deal["moves"]):
            unseen = {card for hand in (*deal["hands"], deal["cego"]) for card in hand} - seen
            assert not set(map(readable, unseen)) & set(re.findall(r"\w+[♠♥♦♣T]", text))
            assert not unseen & set(re.findall(r"\w+", text))
            hidden += len(unseen)
    assert hidden >= 20


def test_the_lines_are_exactly_those_that_the_bot_read(played):
    arena, boards = played
    last = [each for each in boards.values() if each["game"] == "coch"][-1]
    seat = last["seats"].index("echo")
    logs = arena("logs", "echo", "--game", "coch").stdout
    log = logs.split(f"table {last['table']}, seat {seat}\n")[1].split("==")[0]
    read = "".join(line[4:] + "\n" for line in log.splitlines() if line.startswith("  | "))

    faulty = re.search(r"illegal on board (\S+),", log)[1]
    sent = [arena("replay", key, "--seat", seat, "--lines").stdout for key in (faulty, last["id"])]
    assert "".join(sent) == read
    assert [lines.count('"hello"') for lines in sent] == [1, 1]
    assert '"type":"bye"' in sent[1]


def test_a_board_that_is_not_there(played):
    arena, boards = played
    for wrong in ("nonsense", next(iter(boards)) + "99", "0" * 16 + "-0-0"):
        assert "`arena boards` lists" in arena.refusal("replay", wrong)
    assert "needs --seat" in arena.refusal("replay", next(iter(boards)), "--lines")
