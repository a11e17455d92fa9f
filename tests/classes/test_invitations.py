import csv
import io
import subprocess
from pathlib import Path

import pytest

from arena.contest.tokens import ClassInvitation
from arena.errors import HostError
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.owners import Invitations, hash_of
from tests.support.classes import class_list_of, teams_in, write_download
from tests.support.command import ARENA

ROSTER = """\
name;id;E-Mail;team
Exampleton, Ada;1001;ada@example.org;Équipe Rouge
Müster, Bo;1002;bo@example.org;équipe rouge
=Probe, Cy;1003;cy@example.org;
Testwell, Di;1004;;blue
"""


def sheet_of(done):
    assert done.stdout.startswith("\ufeff")
    return {row["owner"]: row for row in csv.DictReader(io.StringIO(done.stdout[1:]))}


def invite(arena, *options, roster=ROSTER):
    return arena("invite", "--roster", arena.write("class.csv", roster), *options)


def holders(arena, *tokens):
    """The owner for whom each token works, or None."""
    with open_database(Home(arena.home), create=False) as database:
        found = (Invitations(database).find(hash_of(token)) for token in tokens)
        return [each and each.owner for each in found]


def tokens_in(sheet):
    return [row["token"] for row in sheet.values()]


def test_each_team_gets_a_token_under_the_owner_that_an_import_gives_it(arena):
    sheet = sheet_of(invite(arena))
    red, alone, blue = sheet.values()
    assert holders(arena, *tokens_in(sheet)) == ["Équipe Rouge", alone["owner"], "blue"]
    assert red["names"] == "Exampleton, Ada; Müster, Bo"
    assert red["emails"] == "ada@example.org, bo@example.org"
    assert (alone["team"], alone["names"], blue["emails"]) == ("", "'=Probe, Cy", "")
    download = write_download(arena.folder, {"task-blue/bot.py": ""})
    imported = arena("import", download, "--roster", "class.csv", "--dry-run", "--format", "csv")
    bots = {row["id"]: row["bot"] for row in csv.DictReader(io.StringIO(imported.stdout))}
    assert bots["1003"] == alone["owner"]
    stored = b"".join(file.read_bytes() for file in arena.home.glob("arena.db*"))
    assert not any(private.encode() in stored for private in ("Probe", "@example", red["token"]))


def test_a_second_run_invites_only_newcomers_unless_asked_to_renew(arena):
    first = sheet_of(invite(arena))
    longer = ROSTER + "Late, Ed;1005;ed@example.org;green\n"
    again = invite(arena, roster=longer)
    assert list(sheet_of(again)) == ["green"]
    assert "add --renew" in again.stderr
    assert holders(arena, *tokens_in(first)) == list(first)

    arena("revoke", "BLUE")
    renewed = invite(arena, "--renew", roster=longer)
    assert list(sheet_of(renewed)) == [*list(first)[:2], "green"]
    assert "were revoked: blue." in renewed.stderr
    assert holders(arena, *tokens_in(first)) == [None] * 3
    assert holders(arena, *tokens_in(sheet_of(renewed))) == list(sheet_of(renewed))


def test_a_student_keeps_their_token_when_the_roster_gains_a_column(arena):
    invite(arena, roster="name\nAda Exampleton\n")
    assert sheet_of(invite(arena, roster="name,id\nAda Exampleton,1001\n")) == {}


def test_a_renamed_team_is_told_of_and_a_slip_in_its_name_is_refused(arena):
    invite(arena, roster="team\nteam-1\nteam-2\n")
    arena.write("class.csv", "team\nnew\nteam_1\n")
    assert "line 3 of the roster: 'team-1' is already" in arena.refusal(
        "invite", "--roster", "class.csv"
    )
    again = invite(arena, roster="team\nnew\nTEAM-1\n")
    assert list(sheet_of(again)) == ["new"]
    assert "not on this roster: team-2." in again.stderr


def test_a_bad_roster_or_bad_arguments_invite_nobody(arena):
    arena.write("class.csv", ROSTER + "a;b;c;d;e\n")
    assert "line 6" in arena.refusal("invite", "--roster", "class.csv")
    assert "either an owner or --roster" in arena.refusal("invite")
    assert "either an owner or --roster" in arena.refusal("invite", "a", "--roster", "class.csv")
    assert "Nobody has been invited" in arena.refusal("revoke", "blue")
    assert not arena.home.exists()


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_no_token_changes_if_the_sheet_cannot_be_written(arena, redirection):
    if not Path("/dev/full").exists():
        pytest.skip("this host has no /dev/full")
    first = sheet_of(invite(arena))
    command = ["sh", "-c", f'"$0" invite --roster class.csv --renew {redirection}', ARENA]
    done = subprocess.run(
        command, cwd=arena.folder, env=arena.environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith("Error: no token was issued or replaced")
    assert holders(arena, *tokens_in(first)) == list(first)


def test_a_token_that_another_command_issued_meanwhile_is_not_replaced(arena):
    with open_database(Home(arena.home), create=True) as database:
        teams = teams_in(arena.folder, class_list_of(arena.folder, ROSTER))
        invitation = ClassInvitation(database, teams, renew=False)
        token = Invitations(database).issue("blue")
        with pytest.raises(HostError, match="another command"):
            invitation.store()
    assert holders(arena, token, invitation.invitees[0].token) == ["blue", None]


def test_a_revoked_token_stops_working_until_its_owner_is_invited_again(arena):
    token, other = (arena("invite", owner).stdout for owner in ("Zoë", "Ben"))
    assert "Did you mean 'Zoë'?" in arena.refusal("revoke", "zoey")
    assert "'Zoë' is revoked" in arena("revoke", "zoe").stdout
    assert "already revoked" in arena("revoke", "zoe").stdout
    assert holders(arena, token, other) == [None, "Ben"]
    assert holders(arena, arena("invite", "zoe").stdout, token) == ["Zoë", None]
    assert "'Zoë' is revoked" in arena("revoke", "zoe").stdout
