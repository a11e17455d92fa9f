"""`arena rename`: one team under its new name, with all that it had."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import Invitations, hash_of
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from tests.support.command import plan_hash_of
from tests.support.sources import bot
from tests.upkeep.term import enter, files_in, sheet_of, sql, upload, write_bot

# The new name sorts after Mid's, and the old one before it.
OLD, OLD_BOT, NEW, NEW_BOT = "Aple Red", "Aple-Red", "Ripe Apple!", "Ripe-Apple"
CUP = 'games = "coch"\nboards = 4\nbaselines = ["random"]\n'
HOMES = Path(__file__).parents[1] / "store" / "homes"
NOTHING_TO_PLAY = "no match is missing"


def play_cup(arena):
    for name, owner in ((OLD_BOT, OLD), ("Mid", "Mid")):
        arena(
            "submit", write_bot(arena, name, bot(start=f"say('{owner[0]}-log')")), "--owner", owner
        )
    arena("run", arena.write("cup.toml", CUP), "--workers", 1)


@pytest.fixture
def cup(prebuilt, arena):
    shutil.copytree(prebuilt(play_cup).folder, arena.folder, dirs_exist_ok=True)
    sql(arena, "UPDATE tournaments SET file = ?", str(arena.folder / "cup.toml"))
    return arena


def run(arena, file="cup.toml", *options):
    return arena("run", file, "--workers", 1, *options)


def with_new_names(text):
    return text.replace(OLD_BOT, NEW_BOT).replace(OLD, NEW)


def table_of(arena, *words):
    return arena("rankings", *words, "--format", "csv").stdout


def grades_of(arena, *words):
    return {row["owner"]: row for row in sheet_of(arena("grades", *words))}


def renamed(grades):
    return json.loads(with_new_names(json.dumps(grades)))


def test_a_finished_tournament_shows_the_new_name_and_keeps_its_records(cup):
    rankings = cup.rankings("--head-to-head")
    grades, export, plan = grades_of(cup), cup("export").stdout, plan_hash_of(cup, "cup")
    said = cup("rename", OLD.lower(), NEW).stdout
    assert said.startswith(f"'{OLD}' is now '{NEW}', and its bot {OLD_BOT} is now {NEW_BOT}.\n")
    assert "Exports of cup still use the bot's old name" in said
    assert cup.rankings("--head-to-head") == renamed(rankings)
    assert grades_of(cup) == renamed(grades)

    again = run(cup)
    assert NOTHING_TO_PLAY in again.stderr
    assert plan in again.stderr
    assert "The tournament's plan has" not in again.stderr
    assert NEW_BOT in again.stdout
    assert OLD_BOT not in again.stdout + again.stderr
    assert cup("export").stdout == export
    secret = cup("close", "cup", "--seconds", 0).stdout.strip()
    cup("verify", cup.write("cup.jsonl", cup("export").stdout), "--secret", secret, "--plan", plan)
    assert cup.rankings()["overall"] == renamed(rankings)["overall"]


def test_each_command_that_reads_results_gives_the_new_name(cup):
    board = cup.export()[1][0]["id"]
    cup("rename", OLD, NEW)
    for words in (
        ["bots"],
        ["bots", NEW_BOT],
        ["boards", "--bot", NEW_BOT],
        ["replay", board],
        ["explain", NEW_BOT, "Mid"],
        ["sources", "--out", "sources"],
        ["audit", "--bot", NEW_BOT, "--tables", 1, "--restart", "--workers", 1],
    ):
        done = cup(*words)
        assert NEW_BOT in done.stdout, words
        assert "Aple" not in done.stdout + done.stderr, words
        assert "is identical" not in done.stderr, words
    assert sql(cup, "SELECT count(*) FROM audits WHERE bot = ?", NEW_BOT) == [(0,)]
    assert "A-log" in cup("logs", NEW_BOT).stdout
    assert f"It has been renamed to {NEW_BOT}." in cup.refusal("withdraw", OLD_BOT)
    cup("report", "--out", "site", "--replays", 1)
    site = files_in(cup.folder / "site")
    assert f"bots/{NEW_BOT}.html" in site
    assert [name for name, content in site.items() if b"Aple" in content] == []


def test_a_closed_table_stays_and_the_grades_follow(cup):
    cup("close", "cup", "--seconds", 0)
    cup("report", "--out", "before", "--replays", 1)
    table, grades, export = table_of(cup), grades_of(cup), cup("export").stdout
    assert "the old name stays in those of cup" in cup("rename", OLD, NEW).stdout
    assert (table_of(cup), cup("export").stdout) == (table, export)
    assert grades_of(cup) == renamed(grades)
    cup("report", "--out", "after", "--replays", 1)
    assert files_in(cup.folder / "after") == files_in(cup.folder / "before")
    assert cup("explain", NEW_BOT, "Mid").stdout == cup("explain", OLD_BOT, "Mid").stdout
    assert "A-log" in cup("logs", OLD_BOT).stdout

    run(
        cup,
        cup.write("ko.toml", 'format = "knockout"\nseeding = "cup"\ngames = "coch"\nboards = 2'),
    )
    assert {each["name"] for each in cup.export("ko")[0]["bots"]} == {NEW_BOT, "Mid"}


def test_a_table_is_closed_with_the_name_of_that_time(cup):
    cup("rename", OLD, NEW)
    cup("close", "cup", "--seconds", 0)
    table = table_of(cup)
    for old, new in ((NEW, "Third"), ("Third", "Fourth")):
        cup("rename", old, new)
        assert table_of(cup) == table
    assert NEW_BOT in table
    assert grades_of(cup)["Fourth"]["status"] == "ranked"


def test_the_token_the_uploads_and_the_extension_follow(cup):
    upload(cup, OLD, "refused")
    token = cup("invite", OLD).stdout
    cup("extend", OLD, "2999-01-01T00:00Z")
    cup("rename", OLD, NEW)
    with open_database(Home(cup.home), create=False) as database:
        assert Invitations(database).find(hash_of(token)).owner == NEW
    assert sql(cup, "SELECT owner FROM uploads") == [(NEW,)]
    assert cup("extend").stdout.startswith(f"{NEW}: until 2999-01-01")
    assert grades_of(cup).keys() == {NEW, "Mid"}


@pytest.mark.parametrize("is_left_out", [False, True])
def test_a_disqualification_follows_and_can_be_undone(cup, is_left_out):
    table = table_of(cup)
    cup("disqualify", OLD_BOT, "--reason", "Copied.")
    if is_left_out:
        run(cup)
    export = cup("export").stdout
    cup("rename", OLD, NEW)
    assert grades_of(cup)[NEW]["status"] == "disqualified"
    assert [(each["bot"], each["owner"]) for each in cup.rankings()["disqualified"]] == [
        (NEW_BOT, NEW)
    ]
    assert cup("export").stdout == export
    cup("disqualify", NEW_BOT, "--undo")
    assert NOTHING_TO_PLAY in run(cup).stderr
    assert table_of(cup) == with_new_names(table)


def test_a_withdrawn_bot_comes_back_with_its_results(cup):
    table = table_of(cup)
    cup("withdraw", OLD_BOT)
    run(cup)
    cup("rename", OLD, NEW)
    assert grades_of(cup)[NEW]["status"] == "withdrawn"
    cup("submit", OLD_BOT, "--owner", NEW)  # Its folder has the old name.
    assert NOTHING_TO_PLAY in run(cup).stderr
    assert table_of(cup) == with_new_names(table)


def test_a_frozen_entry_follows_though_the_file_has_the_old_name(cup):
    final = cup.write("final.toml", f'bots = ["{OLD_BOT}", "Mid"]\n{CUP}')
    frozen = grades_of(cup)[OLD]["version"]
    cup("freeze", final)
    cup("freeze", "cup")
    enter(cup, OLD_BOT, OLD, {"bot.py": "# late"})
    cup("rename", OLD, NEW)
    assert NOTHING_TO_PLAY in run(cup).stderr
    assert "frozen" not in run(cup, final).stderr
    assert NEW_BOT in {each["name"] for each in cup.export("final")[0]["bots"]}
    row = grades_of(cup, "final")[NEW]
    assert (row["status"], row["version"]) == ("ranked", frozen)


def test_a_file_may_list_versions_and_variants_by_either_name(cup):
    version = grades_of(cup)[OLD]["version"][:8]
    cup("submit", write_bot(cup, OLD_BOT, bot()), "--owner", OLD)
    variant = f'{{ bot = "{OLD_BOT}", name = "deep", args = ["-d"] }}'
    text = f'games = "coch"\nboards = 2\nbots = ["{OLD_BOT}", "{OLD_BOT}@{version}", {variant}]'
    run(cup, cup.write("own.toml", text))
    table = table_of(cup)
    cup("rename", OLD, NEW)
    for listed in (text, with_new_names(text)):
        assert NOTHING_TO_PLAY in run(cup, cup.write("own.toml", listed)).stderr
        assert table_of(cup) == with_new_names(table)


@pytest.mark.parametrize(
    "keys", ['format = "knockout"', "settle = 1\nrounds = 2", 'format = "gauntlet"']
)
def test_no_format_plays_again(cup, keys):
    others = 'baselines = ["random"]' if "gauntlet" in keys else ""
    run(cup, cup.write("t.toml", f'games = "coch"\nboards = 4\n{keys}\n{others}'))
    rankings, export = cup.rankings(), cup("export").stdout
    cup("rename", OLD, NEW)
    assert cup.rankings() == renamed(rankings)
    assert "The tournament's plan has" not in run(cup, "t.toml").stderr
    assert cup("export").stdout == export


def test_another_team_can_take_the_old_name_and_gets_nothing_with_it(cup):
    cup("rename", OLD, NEW)
    cup("submit", write_bot(cup, OLD_BOT, bot(start="say('N-log')")), "--owner", OLD)
    assert grades_of(cup)[OLD]["status"] == "not in this tournament"
    played = run(cup).stderr
    assert f"The tournament's plan has grown since the last run (added: {OLD_BOT})." in played
    assert "3 matches to play" in played
    rows = {(row["bot"], row["owner"]) for row in cup.rankings()["overall"]}
    assert rows == {(OLD_BOT, OLD), (NEW_BOT, NEW), ("Mid", "Mid"), ("random", "")}
    assert set(re.findall(r"\w-log", cup("logs", OLD_BOT).stdout)) == {"N-log"}
    cup("verify", cup.write("cup.jsonl", cup("export").stdout), "--plan", plan_hash_of(cup, "cup"))


def test_two_teams_can_swap_names_and_back(cup):
    ranks = {owner: row["rank"] for owner, row in grades_of(cup).items()}
    for expected in ({OLD: ranks["Mid"], "Mid": ranks[OLD]}, ranks):
        for old, new in ((OLD, "spare"), ("Mid", OLD), ("spare", "Mid")):
            cup("rename", old, new)
        assert NOTHING_TO_PLAY in run(cup).stderr
        assert {owner: row["rank"] for owner, row in grades_of(cup).items()} == expected
    assert b'"renamed":{}' in sql(cup, "SELECT pins FROM tournaments")[0][0]


def test_a_redo_takes_the_new_name(cup):
    cup("rename", OLD, NEW)
    assert f"{NEW_BOT} has no fault" in run(cup, "cup.toml", "--redo", NEW_BOT).stderr


def test_a_restart_plays_under_the_new_name(cup):
    cup("rename", OLD, NEW)
    run(cup, "cup.toml", "--restart")
    assert "Aple" not in cup("export").stdout
    assert NEW_BOT in table_of(cup, "cup@1")


def test_a_timed_run_that_began_before_does_not_undo_it(cup):
    with open_database(Home(cup.home), create=False) as database:
        running = Tournaments(database).find("cup")
        cup("rename", OLD, NEW)
        with database.writing():
            Tournaments(database).set_rounds(running, 2)
    assert NEW_BOT in table_of(cup)


def test_a_run_that_was_planned_before_stores_nothing(cup):
    rename_while_building = f"""
        import subprocess, sys
        from arena.execution.executor import LocalExecutor
        command = [sys.argv[1], "rename", {OLD!r}, {NEW!r}]
        LocalExecutor.build = lambda *_: subprocess.run(command, check=True) and None
    """
    done = cup.patched(rename_while_building, "run", cup.write("t.toml", CUP), status=2)
    assert "a team was renamed or removed as this run began" in done.stderr
    assert sql(cup, "SELECT name FROM tournaments") == [("cup",)]


def test_a_bot_with_a_name_of_its_own_keeps_it(cup):
    enter(cup, "Zebra", "Zoo", {"bot.py": ""})
    assert cup("rename", "Zoo", "Park").stdout == "'Zoo' is now 'Park'.\n"
    assert grades_of(cup)["Park"]["bot"] == "Zebra"


@pytest.mark.parametrize(
    ("new", "its_bot"),
    [("APLE RED", "APLE-RED"), ("random", "random-[0-9a-f]{6}"), ("<b>\x1b", "b")],
)
def test_the_bot_gets_the_name_that_an_import_would_give_it(cup, new, its_bot):
    assert "\x1b" not in cup("rename", OLD, new).stdout
    (row,) = (row for owner, row in grades_of(cup).items() if owner != "Mid")
    assert re.fullmatch(its_bot, row["bot"])
    assert row["status"] == "ranked"
    assert NOTHING_TO_PLAY in run(cup).stderr


def test_a_bot_with_no_owner_can_be_renamed(cup):
    cup("submit", write_bot(cup, "solo", bot()))
    run(cup)
    table = table_of(cup)
    assert "reserved or taken" in cup.refusal("rename", "solo", "mid")
    assert cup("rename", "solo", "alone").stdout.startswith("The bot solo is now alone.\n")
    assert NOTHING_TO_PLAY in run(cup).stderr
    assert table_of(cup) == table.replace("solo", "alone")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Aple Rde", NEW, f"Did you mean '{OLD}'?"),
        (OLD_BOT, NEW, f"That is a bot of the owner '{OLD}'."),
        (OLD, "MID", "'Mid' is already an owner"),
        (OLD, OLD, "already has that name"),
        (OLD, " ", "a name is empty"),
        (OLD, "x" * 201, "at most 200 characters"),
    ],
)
def test_a_refusal_changes_nothing(cup, old, new, cause):
    before = sql(cup, "SELECT * FROM submissions"), sql(cup, "SELECT pins FROM tournaments")
    assert cause in cup.refusal("rename", old, new)
    assert (
        sql(cup, "SELECT * FROM submissions"),
        sql(cup, "SELECT pins FROM tournaments"),
    ) == before


@pytest.mark.parametrize(
    "stored", sorted({*os.listdir(HOMES)} - {"6-settle"})
)  # It has no entrant.
def test_a_home_of_an_earlier_release_keeps_its_exports_and_ranks(arena, stored):
    shutil.copytree(HOMES / stored / "home", arena.home)
    with open_database(Home(arena.home), create=False) as database:
        names, (first, *_) = Tournaments(database).names(), Roster(database).all()
    old = first.entry.owner or first.entry.name

    def outputs():
        ranks = (sorted(row["rank"] for row in sheet_of(arena("grades", each))) for each in names)
        return [arena("export", each).stdout for each in names], list(ranks)

    before = outputs()
    arena("rename", old, "Renamed")
    assert outputs() == before
    assert "Renamed" in arena("grades", names[0]).stdout


def test_no_home_is_made(arena):
    assert "Nobody has been invited" in arena.refusal("rename", "a", "b")
    assert not arena.home.exists()


def test_a_corrected_roster_finds_the_same_teams(arena):
    write_bot(arena, "class/homework-ada", bot())
    roster = f"name,login,team\nAda Exampleton,ada,{OLD}\nBo Muster,bo,Absnet\n"
    arena("invite", "--roster", arena.write("class.csv", roster))
    arena("import", "class", "--roster", "class.csv")
    run(arena, arena.write("cup.toml", CUP))
    grades = grades_of(arena, "--roster", "class.csv")
    arena("rename", OLD, NEW)
    arena("rename", "Absnet", "Absent")
    reports = files_in(arena.home / "reports")
    assert {name: text.partition(b":")[0] for name, text in reports.items()} == {
        f"{NEW_BOT}.txt": NEW_BOT.encode(),
        "Absent.txt": b"Absent",
    }
    assert grades_of(arena).keys() == {NEW, "Absent"}

    arena.write("class.csv", with_new_names(roster).replace("Absnet", "Absent"))
    assert sheet_of(arena("invite", "--roster", "class.csv")) == []
    done = arena("import", "class", "--roster", "class.csv")
    assert "Aple" not in done.stdout + done.stderr
    assert NOTHING_TO_PLAY in run(arena).stderr
    after = grades_of(arena, "--roster", "class.csv")
    assert (after.keys(), after[NEW]) == ({NEW, "Absent"}, renamed(grades)[NEW])
