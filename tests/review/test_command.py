import json
import re
import shlex
import signal

import pytest

from benchmarks.planted import FAULTS, write_planted
from tests.support.command import descendants, is_alive, wait_until
from tests.support.sources import PLAIN, at_request, bot

AMPLE_TIME = ("--seconds", 3600)  # Every stored board is then read, however busy the host is.


def play(arena, game, bots, boards, rules=""):
    cup = f'games = "{game}"\nbots = {bots}\nboards = {boards}\nseed = 1\n{rules}'
    arena("run", arena.write("cup.toml", cup))


def reviewed(arena, *arguments):
    return json.loads(arena("review", *arguments, *AMPLE_TIME, "--format", "json").stdout)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "fault", "boards", "measured_on"),
    [
        ("coinche", "bids", 25, 100),
        ("coinche", "cards", 25, 150),
        ("cego", "bids", 30, 600),
        ("cego", "cards", 12, 600),
    ],
)
def test_a_planted_fault_is_found_at_about_its_size(arena, game, fault, boards, measured_on):
    write_planted(arena.folder / fault, fault)
    play(arena, game, [fault, "heuristic"], boards, f"[rules.{game}]\ndeals = 4")
    phases = reviewed(arena, fault, "--game", game, "--reference", "heuristic")["phases"]
    question = ("heuristic", fault, "--game", game, "--by", "points", "--boards", measured_on)
    answer = json.loads(arena("compare", *question, "--seed", 1, "--format", "json").stdout)
    blamed = phases.pop(FAULTS[fault][0])
    assert blamed["interval"][0] > 0
    assert 1 / 2 < blamed["lost"] / (answer["difference"] / 4) < 2
    assert {phase["lost"] for phase in phases.values()} == {0}
    for aspect in ("mistake", "contract") if fault == "bids" else ("role", "place", "contract"):
        parts = blamed[f"by_{aspect}"].values()
        assert sum(part["lost"] for part in parts) == pytest.approx(blamed["lost"])


@pytest.mark.slow
def test_search_reviewed_against_itself_shows_no_loss(arena):
    play(arena, "coinche", ["search", "heuristic"], 3, "[rules.coinche]\ndeals = 4")
    review = reviewed(arena, "search", "--game", "coinche")
    assert review["total"]["decisions"] > 200
    assert (review["total"]["differing"], review["total"]["lost"]) == (0, 0)
    assert review["costliest"] == []


@pytest.mark.slow
@pytest.mark.needs("cc")
def test_a_bot_in_c_is_reviewed_and_serves_as_a_reference(arena):
    arena("new", "mine", "--language", "c")
    arena("compare", "./mine", "greedy", "--game", "coch", "--boards", 20, "--seed", 1)
    loss = reviewed(arena, "./mine", "--game", "Cöch", "--reference", "heuristic")["total"]
    assert loss["interval"][0] > 0
    assert reviewed(arena, "greedy", "--game", "coch", "--reference", "./mine")["total"]["lost"] < 0


@pytest.mark.slow
def test_the_costliest_decisions_are_those_that_their_commands_replay(arena):
    play(arena, "coinche", ["passive", "heuristic"], 10, "[rules.coinche]\ndeals = 2")
    question = ("passive", "--game", "coinche", "--reference", "heuristic")
    review = reviewed(arena, *question, "--workers", 1)
    told = arena("review", *question, *AMPLE_TIME, "--workers", 2)
    assert "passed a hand worth a bid" in review["phases"]["auction"]["by_mistake"]
    assert list(review["phases"]["play"]["by_role"]) == ["defending"]
    assert "arena compare passive heuristic --game coinche --boards 100" in told.stderr
    commands = [shlex.split(line) for line in re.findall(r"arena (replay .*)", told.stdout)]
    assert commands == [each["replay"] for each in review["costliest"]]
    assert len(commands) == 5
    for each in review["costliest"]:
        made = {}
        exec(arena(*each["replay"], "--python").stdout, made)
        view = made["view"]
        assert (view.seat, view.hand, view.legal[0]) == (each["seat"], each["hand"], each["chosen"])
        assert each["better"] in view.legal[1:]


def test_too_few_boards_are_refused_with_a_command_that_gives_enough(arena):
    question = ("mine.py", "--game", "coch", "--reference", "passive")
    arena.write("mine.py", PLAIN)
    assert "has played no board of Cöch" in arena.refusal("review", *question)
    play(arena, "coch", ["mine.py", "passive"], 3)
    told = arena.refusal("review", *question)
    assert "3 different deals" in told
    *command, _ = shlex.split(re.search(r"arena (compare .*)", told)[1])
    arena(*command, 7)
    review = reviewed(arena, *question)
    assert (review["deals"], review["total"]["lost"]) == (20, 0)
    arena.write("mine.py", PLAIN + "# Edited.\n")
    assert re.search(r"mine@\w{8} has some", arena.refusal("review", *question))


@pytest.mark.slow
def test_faults_are_told_and_the_referees_moves_are_not_the_bots(arena):
    arena.write("flaky.py", at_request(70, "sys.exit(1)"))
    play(arena, "coch", ["flaky.py", "greedy"], 20)
    faulted = sum(bool(board["faults"]) for board in arena.export()[1])
    question = ("review", "flaky", "--game", "coch", *AMPLE_TIME, "--reference")
    done = arena(*question, "passive")
    assert f"a fault came up on {faulted} boards" in done.stderr
    assert f"on {40 - faulted} deals" in done.stdout
    broken = arena.write("broken.py", bot(act="reply(message, 'no card')"))
    assert "the reference, broken, had" in arena(*question, broken, status=1).stderr
    crashing = arena.write("crashing.py", bot(act="raise RuntimeError('boom')"))
    assert "| RuntimeError: boom" in arena(*question, crashing, status=1).stderr


@pytest.mark.slow
def test_with_too_little_time_it_refuses_and_says_what_it_needs(arena):
    play(arena, "coinche", ["passive", "greedy"], 1, "[rules.coinche]\ndeals = 12")
    arena.write("slow.py", bot(act="compute(0.05)"))
    question = ("review", "passive", "--game", "coinche", "--reference", "slow.py", "--workers", 2)
    told = arena.refusal(*question, "--seconds", 1)
    assert "too little time. A review needs 10 different deals" in told
    assert int(re.search(r"Give --seconds (\d+)", told)[1]) >= 6  # The reference alone takes that.


KEEPS = """
legal = message["legal"]
keeps = [action for action in legal if action.startswith("keep")]
first = not message["events"][-1].get("action", "").startswith("keep")
stay = "stay" if "stay" in legal else None
reply(message, keeps[{first} if first else {second}] if keeps else stay)
continue
"""


@pytest.mark.slow
def test_cards_that_are_kept_in_a_row_are_judged_as_one_choice(arena):
    for name, first, second in (("mine", 0, 0), ("reversed", 1, 0), ("other", -1, -1)):
        arena.write(f"{name}.py", bot(act=KEEPS.format(first=first, second=second)))
    play(arena, "cego", ["mine.py", "passive"], 4)
    question = ("mine.py", "--game", "cego", "--reference")
    same = reviewed(arena, *question, "reversed.py")["phases"]["exchange"]
    assert (same["decisions"] > 3, same["differing"]) == (True, 0)
    review = reviewed(arena, *question, "other.py")
    assert review["phases"]["exchange"]["decisions"] == same["decisions"]
    assert review["costliest"]
    for each in review["costliest"]:
        assert each["all_chosen"] == [f"keep {card}" for card in each["hand"][:2]]
        assert each["all_better"] == [f"keep {card}" for card in each["hand"][:-3:-1]]
    told = arena("review", *question, "other.py", *AMPLE_TIME).stdout
    assert re.search(
        r"chose keep \S+ and \S+, and keep \S+ and \S+ (was|may have been) better", told
    )


@pytest.mark.slow
def test_an_interrupted_review_leaves_no_process(arena):
    play(arena, "coch", ["passive", "greedy"], 10)
    arena.write("slow.py", bot(act="compute(0.5)"))
    run = arena.start("review", "passive", "--game", "coch", "--reference", "slow.py", *AMPLE_TIME)
    started = wait_until(lambda: len(found := descendants(run.pid)) >= 4 and found)
    run.send_signal(signal.SIGINT)
    _, told = run.communicate()
    assert (run.returncode, "Traceback" in told) == (130, False)
    wait_until(lambda: not any(map(is_alive, started)))
