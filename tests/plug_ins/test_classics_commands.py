"""The commands, with real bots, in games that have passing, a seat out, five seats and a dummy."""

import json
import re
import subprocess
import sys
from shutil import copytree

import pytest
from playwright.sync_api import expect

from tests.support.browser import browser, open_page, page  # noqa: F401
from tests.support.command import plan_hash_of
from tests.support.plug_ins import CLASSICS, install_classics, packages_of
from tests.web.test_browser import STEP_TO_THE_END

pytestmark = pytest.mark.slow

NAMES = ("hearts", "euchre", "oh-hell", "bridge")
every_game = pytest.mark.parametrize("game", NAMES)
CUP = f"""
games = {json.dumps(NAMES)}
bots = ["random", "passive", "./mine"]
boards = {{ hearts = 3, euchre = 3, oh-hell = 2, bridge = 3 }}
seed = 2
[rules.oh-hell]
cards = 3
"""
MINE = f"""# Trick Arena games: {", ".join(NAMES)}
import random
from arena.sdk import run

def act(view):
    assert view.hand_of == view.seat or set(view.legal) <= set(view.shown)
    print("for", view.hand_of)
    return random.choice(view.legal[:3])

run(act)
"""


def play_classics_cup(arena):
    install_classics(packages_of(arena))
    arena.write("mine/bot.py", MINE)
    arena("run", arena.write("cup.toml", CUP))
    arena("report", "--out", "site", "--replays", 40)


@pytest.fixture(scope="module")
def played(prebuilt):
    arena = prebuilt(play_classics_cup)
    packages_of(arena)
    return arena


@pytest.fixture
def classics(played, arena):
    copytree(played.folder, arena.folder, dirs_exist_ok=True)
    packages_of(arena)
    return arena


def boards_of(played, game):
    return [board for board in played.export()[1] if board["game"] == game]


def test_pip_installs_the_four_games_with_their_sheets(arena):
    source = copytree(CLASSICS, arena.folder / "source")
    pip = [sys.executable, "-m", "pip", "install", "--target", packages_of(arena), source]
    subprocess.run(pip, check=True)
    listed = arena("games")
    assert (re.findall(r"^(\S+) .*trick-arena-classics", listed.stdout, re.M), listed.stderr) == (
        sorted(NAMES),
        "",
    )
    assert arena("games", "Oh_Hell").stdout.startswith("# Oh Hell\n\nFive seats")
    assert arena("games", "--check", "euchre").stdout == "euchre: passed.\n"


def test_a_run_has_no_fault_and_verifies(played):
    header, boards = played.export()
    tables = {match["game"]: match["tables"] for match in header["matches"]}
    assert tables == {"hearts": 4, "euchre": 2, "oh-hell": 10, "bridge": 2}
    assert not any(board["faults"] for board in boards)
    export, plan = played("export").stdout, plan_hash_of(played, "cup")
    verified = played("verify", "-", "--plan", plan, "--format", "json", input=export)
    assert json.loads(verified.stdout)["games"] == played.rankings()["games"]


def test_an_audit_finds_that_all_repeat(classics):
    audited = classics("audit", "--bot", "mine", "--bot", "house", "--tables", 1).stdout
    assert re.search(r"mine +repeats +4 ", audited)
    assert re.search(r"house +repeats +2 ", audited)


@every_game
def test_compare_review_and_replay(classics, game):
    question = ("--game", game, "--boards", 4, "--seed", 1, "--format", "json")
    compared = json.loads(classics("compare", "./mine", "passive", *question).stdout)
    assert compared["faults"] == {"a": 0, "b": 0}
    question = ("--game", game, "--tournament", "cup", "--seconds", 3600, "--format", "json")
    review = json.loads(
        classics("review", "random", "--reference", "search --quick", *question).stdout
    )
    assert review["costliest"]
    assert "\n  score " in classics("replay", boards_of(classics, game)[0]["id"]).stdout


def dummys_first_card(played):
    """A board whose first deal `mine` declares, the number of that move, and dummy's seat."""
    for board in boards_of(played, "bridge"):
        moves = board["deals"][0]["moves"]
        cards = [
            at for at, (_, action) in enumerate(moves) if action[-1] in "CDHS" and " " not in action
        ]
        if cards and board["seats"][dummy := moves[cards[1]][0]] == "mine":
            return board, cards[1], dummy
    raise AssertionError("mine never declares")


def test_dummys_card_is_the_declarers_decision_everywhere(played):
    board, move, dummy = dummys_first_card(played)
    place, declarer = (board["id"], "--deal", 0, "--move", move), (dummy + 2) % 4
    told = played("replay", *place).stdout
    assert f"mine ({declarer}) is to move" in told
    assert f"Choices:  for mine ({dummy}): " in told
    assert f"# Seat {declarer} chose" in played("replay", *place, "--python").stdout
    debugged = played("debug", place[0], "./mine", *place[1:]).stdout
    assert f"for {dummy}" in debugged
    assert "as before" in debugged


def test_a_declarers_fault_leaves_dummys_cards_to_the_referee(classics):
    crasher = MINE.replace("print(", "assert view.hand_of == view.seat, (")
    text = 'games = "bridge"\nbots = ["passive", "./crasher.py"]\nboards = 1\nseed = 1'
    classics.write("crasher.py", crasher)
    classics("run", classics.write("crash.toml", text))
    for board in classics.export()[1]:
        (fault, *_) = board["faults"]
        seat, _ = board["deals"][fault["deal"]]["moves"][fault["move"]]
        assert (fault["seat"], board["scores"][seat]) == ((seat + 2) % 4, -30400)


def test_a_bot_that_forgets_dummy_is_told_so(classics):
    source = MINE.replace(", ".join(NAMES), "bridge").replace(
        "    return", "    if view.hand_of != view.seat:\n        return view.hand[0]\n    return"
    )
    told = classics("check", classics.write("naive.py", source), status=1).stderr
    assert "to play for another seat, given in `hand_of`" in told


def test_a_person_plays_dummys_cards_against_search(classics):
    cards = "".join(f"{rank}{suit}\n" for rank in [*range(2, 11), *"jqka"] for suit in "shdc")
    typed = f"bid 7 nt\npass\n{cards * 8}" * 2
    told = classics("play", "bridge", "--seed", 1, input=f"hint\n{typed}").stdout
    assert "search would choose" in told
    assert "Choices:  for search (2): " in told


def opened(page, played, board, fragment=""):  # noqa: F811
    page.goto((played.folder / f"site/boards/{board['id']}.html").as_uri() + fragment)


@pytest.mark.needs("chromium")
@every_game
@pytest.mark.parametrize("width", [1280, 390])
def test_a_replay_reaches_the_points_with_no_seat_over_another(open_page, played, game, width):  # noqa: F811
    shown = open_page(viewport={"width": width, "height": 800})
    opened(shown, played, board := boards_of(played, game)[0])
    boxes = [each.bounding_box() for each in shown.locator(".seat, #trick").all()]
    assert len(boxes) == len(board["seats"]) + 1
    for number, one in enumerate(boxes):
        for other in boxes[:number]:
            gaps = (
                max(one[at] - other[at] - other[size], other[at] - one[at] - one[size])
                for at, size in (("x", "width"), ("y", "height"))
            )
            assert max(gaps) > -1
    steps = shown.evaluate(STEP_TO_THE_END)
    points = [step["points"] for step in steps if step["points"]]
    assert points == [deal["points"] for deal in board["deals"]]


@pytest.mark.needs("chromium")
def test_dummy_is_face_up_for_a_defender_only_after_the_lead(page, played):  # noqa: F811
    board, move, dummy = dummys_first_card(played)
    opened(page, played, board, f"#deal=0&move={move - 2}&seat={(dummy + 1) % 4}")
    hidden = page.locator(f'#seat-{dummy} .card[title="face down"]')
    expect(hidden).to_have_count(13)
    page.keyboard.press("ArrowRight")
    expect(hidden).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#caption")).to_contain_text(f"chosen by mine ({(dummy + 2) % 4})")
