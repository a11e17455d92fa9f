"""What `run`, `rankings`, `close`, `grades` and `explain` show a person, with real bots."""

import json
import re
import shutil

import pytest
from click import unstyle

from tests.support.command import Arena, on_a_terminal
from tests.support.sources import at_request, bot

CUP = 'games = "coch"\nboards = 2\nbots = ["faulty.py", "greedy", "random"]\n'


@pytest.fixture(scope="module")
def played(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("cup"))
    arena.write("faulty.py", at_request(1, "reply(message, 'nonsense')"))
    return arena, on_a_terminal(arena, "run", arena.write("cup.toml", CUP), "--workers", 1)[1]


@pytest.fixture
def cup(played, arena):
    shutil.copytree(played[0].folder, arena.folder, dirs_exist_ok=True)
    return arena


def test_a_run_on_a_terminal_shows_the_leaders_and_a_table_that_fits(played):
    progress, _, table = played[1].partition("Played in")
    assert "It should take about " in progress
    assert re.search(r"Leading so far: \w+ \d\d\.\d, ", progress)
    assert "4 boards had a fault" in table
    assert ("\x1b[1m" in table, table.count("●")) == (True, 3)
    assert max(map(len, unstyle(table).splitlines())) <= 80
    narrow = unstyle(on_a_terminal(played[0], "rankings", columns=66)[1])
    assert max(map(len, narrow.splitlines())) <= 66


def test_the_count_of_faults_is_that_of_the_boards_in_the_export(played):
    boards = played[0].export()[1]
    seats = sum(len(board["faults"]) for board in boards)
    faulted = {(board["match"], board["board"]) for board in boards if board["faults"]}
    row = played[0].rankings()["overall"][-1]
    assert (row["bot"], row["faults"], row["boards"]) == ("faulty", len(faulted), 4)
    assert seats > row["boards"]


def test_close_shows_the_groups_and_asks(cup):
    status, shown = on_a_terminal(cup, "close", "cup", typed="n\n")
    assert (status, cup.rankings()["secret"]) == (1, None)
    assert re.search(r"rank +bot.*too few boards.*That cannot be undone", unstyle(shown), re.DOTALL)
    status, shown = on_a_terminal(cup, "close", "cup", typed="y\n")
    assert (status, cup.rankings()["secret"]) == (0, shown.split()[-1])


def test_with_no_terminal_close_and_grades_warn_of_too_little_play(cup):
    for command in ("grades", "close"):
        assert "too few boards were played to tell the bots apart" in cup(command, "cup").stderr
    assert cup.rankings()["secret"]


def test_a_later_rater_leaves_a_closed_table_as_it_is(cup):
    assert on_a_terminal(cup, "close", "cup", "--yes")[0] == 0
    later = """
        import sqlite3
        from arena.rating import skill
        skill.AVERAGE = 1500
        with sqlite3.connect(".arena/arena.db") as database:
            database.execute("UPDATE tournaments SET standings = NULL")
    """
    closed_with = cup("rankings", "--format", "json").stdout
    assert cup.patched(later, "rankings", "--format", "json").stdout == closed_with


def test_explain_agrees_with_the_table_and_leads_to_the_boards(played):
    arena = played[0]
    rankings = arena.rankings("--head-to-head")
    found = json.loads(arena("explain", "FAULTY", "greedy", "cup", "--format", "json").stdout)
    assert [found["above"], found["below"]] == [
        row for row in rankings["games"]["coch"] if row["bot"] != "random"
    ]
    assert found["direct"] == {"coch": rankings["head_to_head"]["coch"]["greedy"]["faulty"]}
    assert [each["bot"] for each in found["common_opponents"]] == ["random"]
    assert found["faults"]["faulty"] == {"boards": 4, "share": 0, "share_without": None}

    text = arena("explain", "faulty", "greedy", "--game", "Cöch").stdout
    assert all(sentence in " ".join(text.split()) for sentence in found["sentences"].values())
    assert max(map(len, text.splitlines())) <= 80
    listed = arena(*text.splitlines()[-1].split()[1:]).stdout.splitlines()[2:]
    assert [set(line.split()[2:6]) for line in listed] == [{"faulty", "greedy"}] * 4
    assert len(arena("boards", "--against", "greedy").stdout.splitlines()[2:]) == 8

    assert "both names mean greedy" in arena.refusal("explain", "greedy", "Greedy")
    assert "Did you mean 'greedy'?" in arena.refusal("explain", "gredy", "random")
    assert "two different bots" in arena.refusal("boards", "--bot", "greedy", "--against", "greedy")


def test_a_run_forecasts_from_what_submit_measured_and_names_the_costly_bot(arena):
    arena.write("slow/bot.py", bot(act="compute(0.02)"))
    arena.write("slow/bot.toml", 'games = "coch"')
    arena("submit", "slow")
    arena.write("t.toml", 'games = "coch"\nboards = 5000\nbots = ["slow", "random", "greedy"]')
    run = arena.start("run", "t.toml", "--workers", 1)
    _, forecast, costliest, cure = (run.stderr.readline() for _ in range(4))
    # Four tables of 5,000 boards, on each of which it makes about ten decisions of 20 ms or more.
    assert re.fullmatch(r"It should take about ([5-9]\d|1\d\d) minutes\.\n", forecast)
    assert re.fullmatch(r"The most time goes to slow \(9\d%\)\.\n", costliest)
    assert "--for" in cure
