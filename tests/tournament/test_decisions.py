"""The organiser's decisions hold: freeze, disqualify, extend, and the file's deadline."""

import json
import shlex
import shutil
import signal
from datetime import UTC, datetime

import pytest

from arena.contest.terms import Contest
from arena.errors import InputError
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import Invitation, Invitations
from arena.store.tournaments import Tournaments
from arena.store.uploads import Sending, Uploads
from arena.tournament.file import read_tournament
from arena.web.pages.bot_page import profile_of
from tests.support.command import Arena, wait_until
from tests.support.sources import LAST_LEGAL, PLAIN, at_request

CUP = 'games = "coch"\nboards = 4\nbaselines = ["random"]\n'


def submit(arena, name, source):
    arena.write(f"{name}/bot.py", f"{source}# {name}")
    arena.write(f"{name}/bot.toml", 'games = ["coch"]')
    return arena("submit", name, "--owner", name.title()).stdout.split("version ")[1][:8]


def versions(arena, *tournament):
    return {bot["name"]: bot["version"][:8] for bot in arena.export(*tournament)[0]["bots"]}


def ranked(arena, *tournament):
    return {row["bot"]: row for row in arena.rankings(*tournament)["games"]["coch"]}


@pytest.fixture(scope="module")
def played(tmp_path_factory, sandbox):
    arena = Arena(tmp_path_factory.mktemp("played"))
    submit(arena, "ana", PLAIN)
    submit(arena, "ben", LAST_LEGAL)
    arena("run", arena.write("cup.toml", CUP))
    return arena


@pytest.fixture
def cup(played, arena):
    shutil.copytree(played.home, arena.home)
    arena.write("cup.toml", CUP)
    return arena


@pytest.mark.slow
def test_a_final_that_is_frozen_before_its_first_run_takes_no_later_upload(cup):
    before = versions(cup)
    assert "frozen, with 2 bots" in cup("freeze", cup.write("final.toml", CUP)).stdout
    later = submit(cup, "ana", LAST_LEGAL)
    submit(cup, "cy", PLAIN)
    assert "it stays in final, which is frozen" in cup("withdraw", "ben").stderr
    assert "left as it is" in cup("freeze", "final").stdout
    cup("run", "final.toml")
    assert versions(cup, "final") == before
    cup("run", "final.toml", "--restart")
    assert versions(cup, "final") == before

    cup("freeze", "final", "--undo")
    cup("run", "final.toml")
    assert versions(cup, "final")["ana"] == later


@pytest.mark.slow
def test_freezing_asks_whether_a_version_that_came_after_the_last_run_counts(cup):
    before = versions(cup)
    later = submit(cup, "ana", LAST_LEGAL)
    submit(cup, "cy", PLAIN)
    question, take, leave = cup.refusal("freeze", "CUP").splitlines()
    assert (
        "nothing is frozen, since the tournament has not played the latest version of ana, cy"
        in question
    )
    cup(*shlex.split(leave, comments=True)[1:])
    assert "no match is missing" in cup("run", "cup.toml").stderr
    assert versions(cup) == before

    cup("freeze", "cup", "--undo")
    assert "Run it again" in cup(*shlex.split(take, comments=True)[1:]).stdout
    assert "has not played the latest version of ana, cy" in cup.refusal("close", "cup")
    cup("run", "cup.toml")
    assert versions(cup)["ana"] == later
    cup("close", "cup")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("listed", "is_awaited"),
    [('"ANA"', True), ('{ bot = "ana", name = "ana", args = ["-x"] }', True), ('"ana@%s"', False)],
)
def test_only_a_bot_that_is_listed_with_no_version_is_awaited(cup, listed, is_awaited):
    listed = listed.replace("%s", versions(cup)["ana"])
    cup("run", cup.write("cup.toml", f"{CUP}bots = [{listed}]"))
    submit(cup, "ana", LAST_LEGAL)
    if is_awaited:
        assert "the latest version of ana." in cup.refusal("close", "cup")
        cup("run", "cup.toml")
    cup("close", "cup")


def test_freezing_asks_about_a_bot_that_the_file_has_gained(cup):
    submit(cup, "cy", PLAIN)
    cup.write("cup.toml", CUP + 'bots = ["ana", "ben", "cy"]')
    assert "has not played the latest version of cy." in cup.refusal("freeze", "cup")
    cup("freeze", "cup", "--last-run")
    assert "cup.toml --latest" in cup("run", "cup.toml").stderr
    cup("close", "cup")


def test_freezing_in_the_wrong_home_is_refused(arena):
    told = arena.refusal("freeze", arena.write("final.toml", CUP))
    assert f"the home {arena.home} has no bot" in told


def test_closing_loses_no_hand_in_unless_it_is_forced(cup):
    submit(cup, "ana", LAST_LEGAL)
    assert "has not played the latest version of ana" in cup.refusal("close", "cup")
    assert cup.rankings()["secret"] is None
    secret = cup("close", "cup", "--force").stdout
    assert cup("close", "cup").stdout == secret
    assert "no later version can play" in cup.refusal("freeze", "cup", "--latest")
    cup("freeze", "cup")
    assert "no later version can play" in cup.refusal("freeze", "cup", "--latest")
    assert cup("freeze", "cup").stderr == ""


@pytest.mark.slow
@pytest.mark.parametrize("is_frozen", [False, True])
def test_a_bot_that_was_taken_out_is_not_graded_for_want_of_a_run(cup, is_frozen):
    cup("withdraw", "ben")
    lag = "still ranks bots that were withdrawn or disqualified: ben."
    assert lag in cup.refusal("freeze", "cup")
    if is_frozen:
        assert lag in cup("freeze", "cup", "--latest").stdout
    assert lag in cup.refusal("close", "cup")
    cup("run", "cup.toml")
    cup("close", "cup")
    assert set(ranked(cup)) == {"ana", "random"}


@pytest.mark.parametrize(
    "decision", [("freeze", "cup", "--last-run"), ("disqualify", "ben", "--reason", "Copied.")]
)
def test_a_withdrawn_bot_that_was_kept_or_disqualified_does_not_hold_up_closing(cup, decision):
    cup("withdraw", "ben")
    cup(*decision)
    cup("close", "cup")
    assert ("ben" in ranked(cup)) == ("freeze" in decision)


@pytest.mark.slow
def test_a_bot_that_no_run_would_enter_holds_up_neither_freezing_nor_closing(cup):
    for name in ("cy", "di"):
        submit(cup, name, PLAIN)
    cup("withdraw", "cy")
    cup("disqualify", "di", "--reason", "Copied.")
    cup.write("ed/bot.toml", 'games = "cego"')
    cup("submit", cup.write("ed/bot.py", PLAIN).removesuffix("/bot.py"), "--owner", "Ed")
    assert "leave out --last-run" in cup.refusal("freeze", cup.write("new.toml", CUP), "--last-run")
    assert cup("freeze", "cup").stderr == ""
    cup("freeze", "cup", "--undo")
    cup("close", "cup")


@pytest.mark.slow
def test_an_unfinished_tournament_is_closed_only_by_force(cup):
    run = cup.start("run", cup.write("cup.toml", CUP + "rounds = 100"), "--workers", 1)
    wait_until(lambda: cup.stored_matches() > 3)
    run.send_signal(signal.SIGINT)
    assert run.wait() == 130
    assert "matches still to play. Run it again first" in cup.refusal("close", "cup")
    assert cup.rankings()["secret"] is None
    assert "will never be played" in cup("close", "cup", "--force").stderr


@pytest.mark.slow
def test_a_frozen_bot_given_by_path_keeps_its_version_when_its_file_changes_or_goes(arena):
    arena.write("mine.py", PLAIN)
    arena.write("cup.toml", 'games = "coch"\nboards = 1\nbots = "random"\nbaselines = "mine.py"')
    arena("freeze", "cup.toml")
    (arena.folder / "mine.py").unlink()
    arena("run", "cup.toml")
    assert ranked(arena)["mine"]["baseline"]


def test_freezing_does_not_pass_over_an_upload_that_came_in_time(cup):
    with open_database(Home(cup.home), create=True) as database, database.writing():
        Invitations(database).issue("Ana")
        Uploads(database).add(Invitation("Ana", "hash"), Sending("ana.py", None, PLAIN.encode()))
    assert "the queue holds 1 upload" in cup.refusal("freeze", cup.write("final.toml", CUP))
    assert "the queue holds 1 upload" in cup.refusal("freeze", "cup")
    assert "the latest version of Ana (still queued)" in cup.refusal("close", "cup")
    assert "uploads that are still queued, from Ana" in cup("run", "cup.toml").stderr
    assert cup("grades").stdout.count("an upload has not been checked yet") == 1


def test_a_disqualified_bot_leaves_the_rankings_and_stays_in_the_export(cup):
    before, (_, boards) = ranked(cup), cup.export()
    fair_matches = {board["match"] for board in boards if "ben" not in board["seats"]}
    plan = cup("run", "cup.toml").stderr.split("Hash of the plan: ")[1][:64]
    secret = cup("close", "cup").stdout.strip()
    cup("disqualify", "BEN", "--reason", "It read\nthe \x1b[31mcards.")

    after = ranked(cup)
    assert {bot: row["boards"] for bot, row in after.items()} == {"ana": 4, "random": 4}
    with open_database(Home(cup.home), create=False) as database:
        results = Tournaments(database).named("cup")
        assert results.history.of("ana")[-1].tables["coch"].boards == 4
        (_, _, counted), *_ = (s for s in results.summaries.of("ana") if s[0] in fair_matches)
        assert profile_of(results, "ana").by_game["coch"].decisions == counted.decisions
    table = cup("rankings").stdout
    assert "Disqualified: ben" in table
    assert "\x1b" not in table
    assert "Unfinished" not in table
    assert "disqualified" in cup("bots").stdout
    header, kept = cup.export()
    assert kept == boards
    assert [(each["bot"], each["owner"]) for each in header["disqualified"]] == [("ben", "Ben")]
    assert header["disqualified"][0]["reason"].startswith("It read the ")
    options = ("--secret", secret, "--plan", plan, "--format", "json")
    verified = json.loads(cup("verify", "-", *options, input=cup("export").stdout).stdout)
    assert verified["games"]["coch"] == list(after.values())

    cup("disqualify", "ben", "--undo")
    assert ranked(cup) == before
    assert "disqualified" not in cup.export()[0]


@pytest.mark.slow
def test_a_disqualified_bot_plays_no_more_until_that_is_undone(cup):
    cup("disqualify", "ben", "--reason", "Copied.")
    cup("freeze", cup.write("final.toml", CUP))
    assert "ben is disqualified" in cup("run", "final.toml").stderr
    header, _ = cup.export()
    assert [match["bots"] for match in header["matches"]] == [["ana", "random"]]
    assert header["disqualified"][0]["reason"] == "Copied."
    assert "the next run of: final" in cup("disqualify", "ben", "--undo").stderr
    cup("run", "final.toml")
    assert "ben" in ranked(cup)


@pytest.mark.parametrize("more", ["", "settle = 1\nrounds = 2"])
def test_rankings_hold_when_one_bot_or_none_is_left(cup, more):
    cup("run", cup.write("duel.toml", f'games = "coch"\nboards = 2\n{more}'))
    cup("disqualify", "ben", "--reason", "Copied.")
    rankings = cup.rankings()
    assert (rankings["overall"], rankings["matches_played"]) == ([], 0)
    assert [each["bot"] for each in rankings["unranked"]] == ["ana"]
    assert (
        "Warning: Disq" in cup("verify", "-", "--format", "csv", input=cup("export").stdout).stderr
    )
    cup("disqualify", "ana", "--reason", "Copied.")
    assert ranked(cup) == {}
    assert cup("rankings").stdout.count("Disqualified") == 2


def test_a_plain_export_quotes_no_bot_and_still_verifies(arena):
    arena.write("loud.py", at_request(2, "print('my private line', flush=True)"))
    arena(
        "run", arena.write("cup.toml", 'games = "coch"\nboards = 2\nbots = ["loud.py", "random"]')
    )
    public = arena("export").stdout
    assert "my private line" not in public
    assert "my private line" in arena("export", "--private").stdout
    assert public == arena("export", "--public").stdout
    verified = json.loads(arena("verify", "-", "--format", "json", input=public).stdout)
    assert verified["games"] == arena.rankings()["games"]
    assert verified["games"]["coch"][-1]["faults"]


def test_the_list_of_bots_flags_a_copy(cup):
    assert cup("bots").stderr == ""
    cup.write("copy/bot.py", f"{PLAIN}# ana")
    cup("submit", "copy", "--owner", "Cy")
    assert "copy is identical to Ana (same source)" in cup("bots").stderr


def test_bad_decisions_are_refused(cup):
    assert "--reason" in cup.refusal("disqualify", "ben")
    assert "--reason" in cup.refusal("disqualify", "ben", "--reason", " ")
    assert "limit of 500" in cup.refusal("disqualify", "ben", "--reason", "x" * 501)
    assert "Did you mean" in cup.refusal("disqualify", "benn", "--reason", "Copied.")
    assert "is not disqualified" in cup.refusal("disqualify", "ben", "--undo")
    assert "unknown owner" in cup.refusal("extend", "Bob", "2031-05-30T18:00")
    assert "not a date with a time" in cup.refusal("extend", "Ben", "2031-05-30")
    assert "an owner and a time" in cup.refusal("extend", "Ben")
    assert "no tournament file" in cup.refusal("freeze", "finale")
    cup("freeze", cup.write("final.toml", CUP))
    assert "frozen, and has not been run yet" in cup.refusal("grades", "final")
    assert "frozen, and has not been run yet" in cup.refusal("close", "final.toml")


def test_an_invitation_in_the_wrong_folder_or_to_a_slip_of_a_name_says_so(arena):
    assert f"This made a new home, {arena.home}" in arena("invite", "team-2").stderr
    told = arena("invite", "Team2").stderr
    assert ("is a new owner, and not 'team-2'" in told, "new home" in told) == (True, False)


def test_a_slip_in_the_deadline_is_told_once_and_the_stored_one_holds(cup, caplog):
    cup("run", cup.write("cup.toml", CUP + "deadline = 2031-05-30T16:00:00Z"))
    file = cup.folder / cup.write("cup.toml", CUP + "deadline = 2031-06-15")
    with open_database(Home(cup.home), create=False) as database:
        contest = Contest(str(cup.home), "cup", str(file))
        assert {contest.terms(database).deadline.month for _ in range(3)} == {5}
    assert caplog.text.count("the previous deadline applies") == 1


def test_a_deadline_and_an_extension_hold_for_a_server_that_is_given_only_the_name(cup):
    cup("run", cup.write("cup.toml", CUP + "deadline = 2031-05-30T18:00:00+02:00"))
    usual, later = datetime(2031, 5, 30, 16, tzinfo=UTC), datetime(2031, 6, 2, 12, tzinfo=UTC)
    cup("extend", "ben", "2031-06-02 12:00Z")
    cup("extend", "Ana", "2031-01-01T00:00Z")
    assert "Ben: until 2031-06-02 12:00:00 UTC" in cup("extend").stdout

    def deadline_for(owner):
        with open_database(Home(cup.home), create=False) as database:
            return Contest(str(cup.home), "cup").deadline_for(database, owner)

    assert (deadline_for("Ana"), deadline_for("BEN")) == (usual, later)
    cup("extend", "Ben", "--undo")
    assert deadline_for("Ben") == usual


@pytest.mark.parametrize(
    "written",
    [
        "2031-05-30T18:00:00+02:00",
        "2031-05-30T18:00+02:00",
        "2031-05-30 16:00:00Z",
        '"2031-05-30T18:00+02:00"',
        '" 2031-05-30 16:00z "',
    ],
)
def test_a_deadline_is_read_as_people_write_it(tmp_path, written):
    (path := tmp_path / "cup.toml").write_text(f"Deadline = {written}")
    assert read_tournament(path).deadline == datetime(2031, 5, 30, 16, tzinfo=UTC)


@pytest.mark.parametrize("written", ["2031-05-30", "18:00:00", '"30/05/2031 18:00"', "5", "[]"])
def test_a_deadline_that_is_no_moment_is_refused(tmp_path, written):
    (path := tmp_path / "cup.toml").write_text(f"deadline = {written}")
    with pytest.raises(InputError, match=r"deadline: .* is not a date with a time"):
        read_tournament(path)
