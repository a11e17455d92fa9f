"""replay, audit, verify, check and compare under `average_seconds`."""

import json
import re

import pytest

from tests.support.command import Arena
from tests.support.sources import bot

pytestmark = pytest.mark.slow

# It echoes its lines, chooses by what it is allowed, and ends its first process on board 1.
ECHO = bot(
    start="lines = sys.stdin; sys.stdin = (say(line.strip()) or line for line in lines)",
    act="""
    compute(0.4 if message["id"] == 1 and message["allowed_seconds"] == 1 else 0)
    if message["id"] == 12: os._exit(1)
    legal = message["legal"]
    reply(message, legal[round(message["allowed_seconds"] * 1000) % len(legal)])
    continue
    """,
)


def contest(*bots, boards=1, **limits):
    lines = [f"limits.{key} = {value}" for key, value in limits.items()]
    return "\n".join(["seed = 1", 'games = "coch"', f"{boards=}", f"bots = {list(bots)}", *lines])


def in_coch(arena, name, source):
    arena.write(f"{name}/bot.toml", 'games = "coch"')
    arena.write(f"{name}/bot.py", source)
    return name


def verdicts(arena, *arguments):
    report = json.loads(arena("audit", "--tables", 1, "--format", "json", *arguments).stdout)
    return {each["bot"]: each["verdict"] for each in report["bots"]}


@pytest.fixture(scope="module")
def echoed(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("echoed"))
    arena.write("echo.py", ECHO)
    text = contest("echo.py", "passive", boards=3, average_seconds=0.002)
    arena("run", arena.write("t.toml", text))
    return arena


def test_replay_gives_each_process_the_very_lines_that_it_was_sent(echoed):
    boards = [board for board in echoed.export()[1] if board["seats"][0] == "echo"]
    assert [bool(board["faults"]) for board in boards] == [False, True, False]
    first, second = (
        echoed("replay", board["id"], "--seat", 0, "--lines").stdout.splitlines()
        for board in boards[1:]
    )
    logged = re.findall(r"{.*}", echoed("logs", "echo").stdout)
    start = logged.index(first[0])
    assert logged[start : start + len(first + second)] == first + second
    allowed = [json.loads(line)["allowed_seconds"] for line in first[1:] + second[1:-1]]
    assert len(set(allowed)) > 10


def test_a_bot_that_chooses_by_its_allowance_repeats(echoed):
    assert verdicts(echoed, "--bot", "echo") == {"echo": "repeats"}


def test_the_export_holds_no_allowances(echoed):
    assert "allow" not in json.dumps(echoed.export())


def test_an_audit_on_a_slower_host_finds_no_fault(arena):
    slower = f"os.path.exists('{arena.folder}/slower') and message['id'] < 3 and compute(0.15)"
    arena.write("a.py", bot(act=slower))
    text = contest("a.py", "passive", move_seconds=0.1, average_seconds=0.002)
    arena("run", arena.write("t.toml", text))
    arena.write("slower", "")
    assert verdicts(arena, "--bot", "a") == {"a": "repeats"}


def test_a_seat_that_used_up_its_starts_was_sent_nothing_more(arena):
    arena.write("late.py", bot(start="compute(0.3)", act="if message['id'] == 3: os._exit(1)"))
    text = contest("late.py", "passive", boards=3, start_seconds=0.6, average_seconds=0.02)
    arena("run", arena.write("t.toml", text))
    _, failed, unstarted = (b["id"] for b in arena.export()[1] if b["seats"][0] == "late")
    lines = arena("replay", failed, "--seat", 0, "--lines").stdout.splitlines()
    assert [json.loads(line)["type"] for line in lines] == ["hello"]
    assert "used up `start_seconds`" in arena.refusal("replay", unstarted, "--seat", 0, "--lines")
    arena("verify", arena.write("export.jsonl", arena("export").stdout))
    assert verdicts(arena, "--bot", "late") == {"late": "repeats"}


def test_search_repeats_in_every_game(arena):
    text = 'boards = 2\nbots = ["search", "random"]\nlimits.average_seconds = 0.01'
    arena("run", arena.write("t.toml", text))
    assert verdicts(arena, "--bot", "search") == {"search": "repeats"}


def test_check_gives_the_pace_and_repeats_the_same_allowances(arena):
    arena.write("t.toml", contest("random", "passive", average_seconds=0.02))
    source = ECHO.replace('["id"] == 12', '["id"] == 0').replace("0.4", "0.1")
    done = arena("check", in_coch(arena, "echo", source), "--tournament", "t.toml")
    assert "1 s per move, 0.02 s on average, 10 s to start" in done.stderr
    assert "and is repeatable" in done.stdout
    pace = r"per move: 0\.0\d+ s in coch, of the 0\.02 s allowed\. Slowest start: 0\.\d+ s, of 10 s"
    assert re.search(pace, done.stdout)
    assert "too slow" not in done.stderr
    assert "all its starts" not in done.stderr


def test_submit_warns_of_what_only_a_real_table_would_show(arena):
    arena.write("t.toml", contest("random", "passive", average_seconds=0.002, start_seconds=0.5))
    slow = in_coch(arena, "slow", bot(start="compute(0.25)", act="compute(0.012)"))
    warnings = arena("submit", slow, "--tournament", "t.toml").stderr
    assert "slow is too slow for coch" in warnings
    lasts = re.search(
        r"after about (\d+) moves at a table, where 100 boards take about 800", warnings
    )
    assert 50 < int(lasts[1]) <= 100
    assert "only 0.5 s for all its starts at a table" in warnings


def test_check_does_not_call_a_bot_slow_that_takes_a_share_of_what_it_is_allowed(arena):
    arena.write("t.toml", contest("random", "passive", average_seconds=0.01, move_seconds=0.5))
    name = in_coch(arena, "thrifty", bot(act="compute(message['allowed_seconds'] / 10)"))
    done = arena("check", name, "--tournament", "t.toml")
    assert float(re.search(r"per move: ([\d.]+) s", done.stdout)[1]) > 0.02
    assert "too slow" not in done.stderr


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        ("time.sleep(0.05)", "too long on average: 0.0"),
        ("compute(1)", "against the `move_seconds`"),
    ],
)
def test_check_says_which_limit_a_bot_broke(arena, act, cause):
    arena.write("t.toml", contest("random", "passive", average_seconds=0.002, move_seconds=0.2))
    name = in_coch(arena, "slow", bot(act=act))
    assert cause in arena("check", name, "--tournament", "t.toml", status=1).stderr


def test_compare_plays_under_the_bank(arena):
    arena.write("t.toml", contest("random", "passive", average_seconds=0.002, move_seconds=0.05))
    arena.write("slow.py", bot(act="compute(0.02)"))
    question = ("compare", "slow.py", "passive", "--game", "coch", "--max-boards", 1, "--seed", 1)
    answer = json.loads(arena(*question, "--tournament", "t.toml", "--format", "json").stdout)
    assert "average_seconds" in arena("replay", answer["costliest"][0]["id"]).stdout


@pytest.mark.needs("cc", "c++", "node", "javac", "rustc", "go")
@pytest.mark.parametrize("language", ["python", "c", "cpp", "javascript", "java", "rust", "go"])
def test_each_starter_keeps_to_the_average(arena, language):
    arena("new", "mine", "--language", language)
    arena.write("t.toml", contest("mine", "passive", boards=100, average_seconds=0.02))
    assert "warning" not in arena("submit", "mine", "--tournament", "t.toml").stderr.lower()
    arena("run", "t.toml")
    assert [row["faults"] for row in arena.rankings()["overall"]] == [0, 0]


def test_start_seconds_has_one_default_and_a_tournament_keeps_the_one_that_it_began_with(arena):
    file = (
        'games = "coch"\nboards = 1\nbots = ["random", "passive"]\nlimits.average_seconds = 0.02\n'
    )
    arena("run", arena.write("new.toml", file))
    assert arena.export()[0]["settings"]["limits"]["start_seconds"] == 10
    arena("run", arena.write("old.toml", file + "limits.start_seconds = 2"))
    assert "no match is missing" in arena("run", arena.write("old.toml", file)).stderr
    assert arena.export()[0]["settings"]["limits"]["start_seconds"] == 2
