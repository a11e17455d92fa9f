import re

import pytest
from msgspec.structs import replace

from arena.bundled import bundled_bots
from arena.cli.contests.grading import _cells
from arena.contest.grades import Grade, Status
from arena.records.settings import Entry
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from tests.support.classes import write_download
from tests.support.sources import PLAIN
from tests.upkeep.term import CUP, FORMULA, LONG_AGO, ZOE, enter, entry_of, sheet_of, sql, upload

pytestmark = pytest.mark.slow


def by_owner(arena, *options):
    rows = sheet_of(arena("grades", *options))
    assert len({row["owner"] for row in rows}) == len(rows)
    return {row["owner"]: row for row in rows}


def change_rows(arena, **changes):
    """Change the stored overall rows, each under its bot's name."""
    with open_database(Home(arena.home), create=True) as database:
        results = Tournaments(database).named("cup")
        standings = results.stored_standings()[0]
        rows = [replace(row, **changes.get(row.bot, {})) for row in standings.overall.rows]
        results.store_standings(replace(standings, overall=replace(standings.overall, rows=rows)))


def test_a_ranked_owner_has_the_figures_of_the_table_and_the_version_that_was_rated(term):
    rated = entry_of(term, "zoe")
    upload(term, ZOE, rated, at=LONG_AGO)
    upload(term, ZOE, rated)
    later = enter(term, "zoe", ZOE, {"bot.py": PLAIN})
    upload(term, ZOE, later)
    change_rows(term, zoe={"rank_range": (1, 3), "beats": ("random",), "faults": 7})
    table = {row["bot"]: row for row in term.rankings()["overall"]}
    sheet = by_owner(term)
    assert sheet.keys() == {ZOE, f"'{FORMULA}"}
    assert sheet[ZOE] == {
        "owner": ZOE,
        "bot": "zoe",
        "status": "ranked",
        "rank": str(table["zoe"]["rank"]),
        "range": "1 to 3",
        "group": str(table["zoe"]["group"]),
        "baselines_beaten": "random",
        "faults": "7",
        "version": rated.version,
        "uploaded_at": LONG_AGO,
        "identical_to": "",
        "note": f"its latest version, {later.version[:8]}, was not rated; undecided against random",
        "rating": f"{table['zoe']['rating']:.4f}",
        "rank_coch": str(table["zoe"]["rank"]),
        "mark": "",
        "reason": "",
    }
    [(submitted_at,)] = sql(term, "SELECT submitted_at FROM submissions WHERE key = 'ben'")
    assert sheet[f"'{FORMULA}"]["uploaded_at"] == submitted_at


def test_each_owner_with_no_rank_has_a_row_that_says_why(term):
    for owner in ("invited", "revoked"):
        term("invite", owner)
    term("revoke", "revoked")
    upload(term, "refused", "refused")
    for name in ("gone", "left-out"):
        enter(term, name, name, {"bot.py": f"# {name}"})
    term("withdraw", "gone")
    sql(term, "UPDATE submissions SET submitted_at = ?", LONG_AGO)
    term("freeze", "cup", "--last-run")
    upload(term, "queued", None)
    enter(term, "late", "late", {"bot.py": "# late"})
    term("disqualify", "ben", "--reason", "@copied;=1")
    sheet = by_owner(term)
    assert [(owner, row["status"]) for owner, row in sheet.items()] == [
        (ZOE, "ranked"),
        (f"'{FORMULA}", "disqualified"),
        ("late", "entered after the freeze"),
        ("left-out", "not in this tournament"),
        ("gone", "withdrawn"),
        ("queued", "upload not yet checked"),
        ("refused", "refused"),
        ("invited", "nothing handed in"),
        ("revoked", "nothing handed in"),
    ]
    assert [owner for owner, row in sheet.items() if row["rank"]] == [ZOE]
    assert sheet[f"'{FORMULA}"]["note"] == "'@copied;'=1"


def test_an_owner_of_several_bots_gets_the_best_and_a_bot_with_no_owner_its_own_row(term):
    enter(term, "second", "ZOE equipe", {"bot.py": PLAIN})
    enter(term, "stray", "", {"bot.py": PLAIN + "# stray"})
    term("run", "cup.toml", "--workers", 1)
    change_rows(term, zoe={"rank": 4}, second={"rank": 2}, ben={"rank": 3}, stray={"rank": 5})
    done = term("grades")
    assert [(row["bot"], row["rank"], row["note"]) for row in sheet_of(done)] == [
        ("second", "2", "undecided against random; also has zoe: rank 4"),
        ("ben", "3", "undecided against random"),
        ("stray", "5", "undecided against random"),
    ]
    assert "no owner, so each has a row of its own: stray." in done.stderr


def test_imported_teams_with_no_bot_are_known_and_a_roster_adds_its_students(term):
    roster = "name,id,team\nAda Exampleton,1001,red\nBo Müster,1002,red\nCy Probe,1003,blue\n"
    download = write_download(term.folder, {"task-red/bot.py": "1 / 0"})
    term("import", download, "--roster", term.write("class.csv", roster), status=1)
    sheet = by_owner(term)
    assert (sheet["red"]["status"], sheet["blue"]["status"]) == ("refused", "nothing handed in")

    sheet = by_owner(term, "--roster", term.write("class.csv", roster + "Di Testwell,1004,\n"))
    assert (sheet["red"]["names"], sheet["red"]["ids"]) == (
        "Ada Exampleton; Bo Müster",
        "1001; 1002",
    )
    [alone] = (row for row in sheet.values() if row["ids"] == "1004")
    assert (alone["status"], sheet[ZOE]["names"]) == ("nothing handed in", "")
    assert alone["owner"] in term("invite", "--roster", "class.csv").stdout


def test_a_note_says_where_a_cut_between_groups_falls_between_close_bots(term):
    assert "not separated" not in term("grades").stdout
    rows = term.rankings()["overall"]
    place = [row["bot"] for row in rows].index("zoe")
    change_rows(term, zoe={"group": 9})
    notes = {row["bot"]: row["note"] for row in sheet_of(term("grades"))}
    neighbour = rows[place - 1 if place else 1]["bot"]
    assert f"not separated from {neighbour}, in another group" in notes["zoe"]


def test_the_sheet_warns_until_the_tournament_is_finished_and_fixed(term):
    assert "neither frozen nor closed" in term("grades").stderr
    term("close", "cup")
    warning, undecided, finding = term("grades", "cup").stderr.splitlines()
    assert "too few boards were played" in warning
    assert "it is undecided whether these beat a baseline: " in undecided
    assert "ben and zoe play alike" in finding
    change_rows(term, zoe={"provisional": True})
    done = term("grades")
    assert "provisional: zoe." in done.stderr
    assert {row["bot"]: row["status"] for row in sheet_of(done)}["zoe"] == "provisional"

    sql(term, "DELETE FROM matches WHERE instr(fixture, CAST('zoe' AS BLOB))")
    sql(term, "UPDATE tournaments SET standings_are_current = 0, closed_standings = NULL")
    sql(term, "DELETE FROM totals_heads")
    done = term("grades")
    assert "Unfinished: 3 of 7 matches" in done.stderr
    [zoe] = (row for row in sheet_of(done) if row["bot"] == "zoe")
    assert (zoe["status"], zoe["rank"], zoe["note"]) == (
        "unranked",
        "",
        "it has no results yet; audit: ben and zoe play alike in coch",
    )


def test_the_sheet_is_utf_8_in_any_locale_and_tells_of_names_that_look_like_numbers(term):
    for owner in ("007", "1-3", "12"):
        upload(term, owner, "refused")
    term.environment |= {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = term("grades")
    assert {"007", "1-3", ZOE} <= {row["owner"] for row in sheet_of(done)}
    assert "as numbers or dates: 007, 1-3." in done.stderr


@pytest.mark.parametrize(
    ("version", "cell"),
    [("12e456789012", "'12e456789012"), ("0123", "'0123"), ("12e45678a", "12e45678a")],
)
def test_no_version_is_read_as_a_number(version, cell):
    assert cell in _cells(Grade("ana", Status.WITHDRAWN, Entry("a", "ana", version, ())))


def test_with_several_tournaments_of_owners_bots_the_name_is_asked_for(term):
    term("run", term.write("demo.toml", CUP + 'bots = ["heuristic"]'), "--workers", 1)
    assert by_owner(term)[ZOE]["status"] == "ranked"
    term("run", term.write("final.toml", CUP), "--workers", 1)
    for command in (["grades"], ["feedback", "--out", "pages"]):
        assert "Name one of: final, cup." in term.refusal(*command)


def test_a_team_that_plays_only_some_games_earns_what_it_beat_in_those(arena):
    strong = {file.name: file.read_text() for file in bundled_bots()["heuristic"].glob("*.py")}
    enter(arena, "narrow", "Narrow", strong)
    file = 'games = ["coch", "cego"]\nseed = 1\nboards = { cego = 2 }\n'
    file += (
        'baselines = ["random", "greedy"]\nmarks = { entered = 40, beats.random = 70, bonus = 9 }'
    )
    arena("run", arena.write("cup.toml", file))
    row = by_owner(arena)["Narrow"]
    assert (row["status"], row["rank_coch"], row["rank_cego"]) == ("unranked", "1", "")
    assert ("random" in row["baselines_beaten"], row["mark"]) == (True, "70")
    assert "played only Cöch" in row["reason"]


def test_a_sheet_of_students_needs_a_roster_that_fits_and_a_gradebook_needs_marks(term):
    assert "add --roster" in term.refusal("grades", "--format", "moodle")
    words = (
        "grades",
        "--roster",
        term.write("class.csv", "Email,Team\nzoe@example.org,"),
        "--format",
    )
    assert "no student on the roster owns" in term.refusal(*words, "students")
    term.write("class.csv", f"Email,Team\nzoe@example.org,{ZOE}")
    assert "cup has no [marks]" in term.refusal(*words, "moodle")
    term.write("moved/cup.toml", CUP + "marks.entered = 7")
    (term.folder / "cup.toml").unlink()
    done = term(*words, "moodle", "moved/cup.toml")
    assert sheet_of(done) == [{"Email": "zoe@example.org", "Team": ZOE, "cup": "7"}]
    assert f"no student on the roster: {FORMULA}" in done.stderr


def test_another_export_finds_each_students_team_and_no_lookalike_gets_it(term):
    people = ["Ada Exampleton,1,ada", "Bo Müster,2,bo", "Cy Probe,3,cy", "Di Testwell,4,di"]

    def owners(people, header="name,id,login"):
        term.write("class.csv", "\n".join([header, *people]))
        done = term("grades", "--roster", "class.csv", "--format", "students")
        return [row["owner"][:6] for row in sheet_of(done)], done.stderr

    roster = "\n".join(["name,id,login,team", *(f"{each},{ZOE}" for each in people)])
    download = write_download(term.folder, {"cup-ada/bot.py": PLAIN, "cup-sam/bot.py": ""})
    term("import", download, "--roster", term.write("class.csv", roster), status=1)
    term("rename", ZOE, "Aces")
    found, warnings = owners(["Ada Married,1,ada", *people[1:]])
    assert found == ["Aces"] * 4
    assert "at the last import, 1 hand-in matched nobody" in warnings
    assert owners([re.sub(r"\d", r"9\g<0>", each) for each in people])[0] == ["Aces"] * 4
    assert owners([f"{each},{ZOE}" for each in people], "name,id,login,Group")[0] == ["Aces"] * 4
    for lookalike in ("Di Testwell,55,di9", "Zed Other,4,zed", "Eve Marsh,90,di"):
        found, warnings = owners([*people[:3], lookalike])
        assert found == [*["Aces"] * 3, "entry-"]
        assert (
            f"are treated as different people, so check their marks: {lookalike.split(',')[0]}."
            in warnings
        )
    warnings = owners([f"{people[0]},Aces", f"{people[1]},Blue"], "name,id,login,team")[1]
    assert "last import or invitation, so check their marks: Bo Müster." in warnings


def test_the_grades_warn_again_of_a_teams_file_that_counts_for_one_member(term):
    gradebook = 'Student,ID,Section\n"Exampleton, Ada",1001,A\n"Müster, Bo",1002,A'
    download = write_download(term.folder, {"teamred_1001_5_bot.py": PLAIN})
    term("import", download, "--roster", term.write("class.csv", gradebook))
    assert "only one member of a team" in term("grades").stderr
    groups = "name,canvas_user_id,group_name\nAda Exampleton,1001,Team Red\nBo Müster,1002,Team Red"
    term("import", download, "--roster", term.write("groups.csv", groups))
    done = term("grades", "--roster", "class.csv", "--format", "students")
    assert [row["owner"] for row in sheet_of(done)] == ["Team Red"] * 2
    assert "only one member of a team" not in done.stderr
