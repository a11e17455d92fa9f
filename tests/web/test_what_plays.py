"""What a real server tells an owner will play is what plays."""

import csv
import io

import pytest

from tests.support.sources import LAST_LEGAL, PLAIN
from tests.web.contest import CUP, PAST_DEADLINE, Entrant, serve
from tests.web.homes import coch_zip, curl, serving

pytestmark = [pytest.mark.slow, pytest.mark.needs("curl")]


@pytest.fixture
def ana(arena):
    arena.write("contest.toml", CUP)
    arena.write("final.toml", CUP)
    return Entrant(arena, "Ana")


def graded(arena):
    arena("run", "final.toml")
    (row,) = csv.DictReader(io.StringIO(arena("grades", "final").stdout.lstrip("\ufeff")))
    return row["version"].lstrip("'")[:8]


@pytest.mark.parametrize(("command", "state"), [("freeze", "frozen"), ("close", "closed")])
def test_no_upload_after_the_contests_end_reaches_the_final(arena, ana, command, state):
    serve(arena, "contest.toml")
    in_time = ana.enter(coch_zip())
    arena("run", "contest.toml")
    arena(command, "contest")
    status, reason = ana.upload(coch_zip(LAST_LEGAL))
    assert (status, f"The tournament is {state}" in reason) == (403, True)
    arena("freeze", "final.toml")
    assert graded(arena) == in_time


def test_an_owner_with_an_extension_is_told_what_the_final_has(arena, ana):
    ben = Entrant(arena, "Ben")
    serve(arena, "contest.toml")
    in_time = ana.enter(coch_zip())
    arena.write("contest.toml", CUP + PAST_DEADLINE)
    arena("freeze", "final.toml")
    arena("extend", "Ana", "2999-01-01T00:00Z")

    told = f"final is frozen, with version {in_time} of ana. Its entries are fixed"
    assert told in ana.upload(coch_zip(LAST_LEGAL))[1]
    assert "ana: entered" in ana.report()
    arena("run", "contest.toml")
    assert told in ana.page()
    assert "is in contest." in ana.page()
    assert "final is frozen, with no bot of yours." in ben.page()


def test_an_upload_does_not_undo_a_withdrawal_and_the_command_says_what_would(arena, ana):
    serve(arena, "contest.toml")
    ana.enter(content := coch_zip())
    assert "one of changed files brings it back" in arena("withdraw", "ana").stdout
    ana.upload(content)
    assert "refused\nana.zip: the organiser withdrew ana" in ana.report()
    assert "withdrawn" in arena("bots").stdout
    ana.enter(coch_zip(LAST_LEGAL))
    assert "withdrawn" not in arena("bots").stdout


def test_a_tournament_with_a_seed_takes_no_upload(arena, ana):
    serve(arena, "contest.toml")
    arena.write("contest.toml", CUP + "seed = 7")
    status, reason = ana.upload(coch_zip())
    assert (status, "has a seed" in reason) == (403, True)

    arena.write(
        "contest.toml", 'games = "coch"\nboards = 1\nseed = 7\nbots = ["random", "passive"]'
    )
    arena("run", "contest.toml")
    arena.write("contest.toml", CUP)  # The stored deals still come from the seed.
    assert ana.upload(coch_zip())[0] == 403


def test_a_tournament_with_a_seed_plays_no_ladder(arena):
    server = arena.start("serve", arena.write("cup.toml", CUP + "seed = 7"), "--play", "--port", 0)
    assert server.stdout.readline() == ""
    assert "seed: a ladder cannot have one" in server.stderr.read()
    assert server.wait() == 2


def test_a_seed_that_has_been_played_takes_no_upload_from_another_contest(arena, ana):
    serve(arena, "contest.toml")
    ana.enter(coch_zip())
    arena("run", arena.write("practice.toml", CUP + "seed = 7"))
    ana.enter(coch_zip(PLAIN + "# It knows the deals."))
    arena.write("copy.toml", CUP + "seed = 7")
    for again in (["practice.toml"], ["practice.toml", "--restart"], ["copy.toml"]):
        assert "a new upload could have learned its deals: ana" in arena.refusal("run", *again)


@pytest.mark.parametrize("earlier", [("run", "contest.toml"), ("freeze", "final.toml")])
def test_a_server_that_is_given_no_tournament_shows_no_private_final(arena, ana, earlier):
    arena("submit", arena.write("ana.zip", coch_zip()), "--owner", "Ana")
    arena(*earlier)
    arena("run", "final.toml")
    server = arena.start("serve", "--port", 0)
    assert server.stdout.readline() == ""
    assert "name the tournament to serve" in server.stderr.read()
    assert server.wait() == 2


def test_a_final_is_private_in_a_home_with_no_owners_too(arena):
    arena(
        "run", arena.write("open.toml", 'games = "coch"\nboards = 1\nbots = ["random", "passive"]')
    )
    arena("freeze", arena.write("final.toml", (arena.folder / "open.toml").read_text()))
    arena("run", "final.toml")
    arena("run", "final.toml", "--restart")
    server = arena.start("serve", "--port", 0)
    assert server.stdout.readline() == ""
    assert "has final (a final), final@1 (a final), open." in server.stderr.read()
    assert server.wait() == 2


def test_a_server_that_started_before_any_run_passes_over_a_final(arena, ana):
    _, address = serving(arena)
    arena("submit", arena.write("ana.zip", coch_zip()), "--owner", "Ana")
    arena("freeze", "final.toml")
    arena("run", "final.toml")
    arena("run", "final.toml", "--restart")
    arena("freeze", "final", "--undo")
    assert "final" not in curl("", f"{address}index.html")
    arena("run", "contest.toml")
    arena("freeze", "contest")
    assert "bots/ana" in curl("", f"{address}index.html")
