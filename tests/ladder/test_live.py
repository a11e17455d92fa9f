"""A real `arena serve --play`, with real bots."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from arena.store.database import open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from tests.support.command import descendants, is_alive, wait_until, workers_of
from tests.support.sources import LAST_LEGAL, PLAIN, bot
from tests.web.homes import coch_zip, serving

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("sandbox")]

CUP = 'games = "coch"\nbaselines = ["random", "heuristic"]\nladder_margin = 0.25\n'
# It needs thousands of matches to come to rest.
ENDLESS = 'games = "coch"\nboards = 1\nladder_margin = 0.01\nbots = ["random", "twin.py"]\n'
TWIN = bot(act="import random; reply(message, random.choice(message['legal'])); continue")
FAILING_WITH_ANA = """
from arena.referee import match
play = match.play_match
def failing(spec):
    if "ana" in spec.fixture.bots:
        raise OSError("the disk failed")
    return play(spec)
match.play_match = failing
"""


def stored(arena, name="cup"):
    """The entries' versions, the stored rows of the first game, and whether the ladder rests."""
    home = Home(arena.home)
    with open_database(home, create=False) as database, database.reading():
        if (results := Tournaments(database).find(name)) is None:
            return {}, {}, False
        standings, are_current = results.stored_standings()
    versions = {entry.name: entry.version for entry in results.tournament.entries}
    rows = {row.bot: row for row in standings.overall.rows} if standings else {}
    return versions, rows, are_current and not home.is_running(name)


def at_rest(arena, is_wanted=lambda versions, rows: True):
    def look():
        versions, rows, rests = stored(arena)
        return rests and is_wanted(versions, rows) and (versions, rows)

    return wait_until(look)


def submit(arena, name, source, manifest='games = ["coch"]'):
    arena.write(f"{name}/bot.py", f"{source}# {name}")
    arena.write(f"{name}/bot.toml", manifest)
    arena("submit", name, "--owner", name.title())


def verified(arena, name="cup"):
    secret = arena("close", name).stdout.strip()
    export = arena("export", name).stdout
    done = arena("verify", "-", "--secret", secret, "--format", "json", input=export)
    assert "It is a ladder" in done.stderr
    return json.loads(done.stdout)


def page_at(address):
    with urlopen(address) as response:
        return response.read().decode()


def has_row(address, name):
    with suppress(HTTPError), urlopen(f"{address}rankings.json") as response:
        return any(row["bot"] == name for row in json.load(response)["overall"])


def test_play_needs_a_file_and_workers_need_play(arena):
    assert "--play needs a tournament's file" in arena.refusal("serve", "--play")
    assert "Add --play" in arena.refusal("serve", "--workers", 1)


def test_with_too_few_bots_it_waits_and_suggests_baselines(arena):
    server, _ = serving(arena, arena.write("cup.toml", ""), "--play")
    assert "Wait for uploads, or add: baselines" in server.stderr.readline()


@pytest.mark.needs("curl")
def test_an_upload_is_ranked_and_then_the_ladder_rests_until_the_next(arena):
    token = arena("invite", "Ana").stdout.strip()
    (arena.folder / "cup.toml").symlink_to(arena.write("spring.toml", CUP))
    _, address = serving(arena, "cup.toml", "--play")

    def upload(source):
        arena.write("ana.zip", coch_zip(source))
        words = ["-H", f"Authorization: Bearer {token}", "-F", "file=@ana.zip", f"{address}upload"]
        subprocess.run(
            ["curl", "--fail", *words], cwd=arena.folder, check=True, capture_output=True
        )

    upload(PLAIN)
    wait_until(lambda: has_row(address, "ana"))
    first, rows = at_rest(arena, lambda versions, rows: "ana" in rows)
    assert not any(row.provisional for row in rows.values())
    assert rows["heuristic"].rank == 1
    upload(LAST_LEGAL)
    second, rows = at_rest(arena, lambda versions, _: versions["ana"] != first["ana"])

    with open_database(Home(arena.home), create=False) as database:
        points = Tournaments(database).named("cup").history.of("ana")
    assert list({point.version: 0 for point in points}) == [first["ana"], second["ana"]]
    assert points[-1].tables["coch"].boards == rows["ana"].boards >= 30
    header, _ = arena.export()
    assert all(first["ana"] not in match["versions"] for match in header["matches"])
    assert verified(arena)["overall"] == arena.rankings()["overall"]


def test_a_version_that_is_sent_again_plays_new_deals(arena):
    def matches_of(source):
        before = stored(arena)[0].get("ana")
        submit(arena, "ana", source)
        at_rest(arena, lambda versions, rows: "ana" in rows and versions["ana"] != before)
        return {match["id"] for match in arena.export()[0]["matches"] if "ana" in match["bots"]}

    serving(arena, arena.write("cup.toml", CUP), "--play")
    lucky = matches_of(PLAIN)
    matches_of(PLAIN + "# A copy.\n")
    again = matches_of(PLAIN)
    assert again
    assert again.isdisjoint(lucky)

    submit(arena, "ben", LAST_LEGAL)
    at_rest(arena, lambda _, rows: "ben" in rows)
    counting = {match["id"] for match in arena.export()[0]["matches"]}
    assert (again <= counting, lucky & counting) == (True, set())
    assert verified(arena)["overall"] == arena.rankings()["overall"]


def test_a_seed_that_is_added_to_the_file_stops_the_ladder(arena):
    server, _ = serving(arena, arena.write("cup.toml", CUP), "--play")
    at_rest(arena)
    arena.write("cup.toml", CUP + "seed = 7")
    assert "seed: a ladder cannot have one" in server.stderr.readline()


def test_kills_at_any_moment_lose_no_match_and_leave_no_process(arena):
    arena.write("twin.py", TWIN)
    arena.write("cup.toml", ENDLESS)
    for more in (1, 3, 6):
        server, _ = serving(arena, "cup.toml", "--play")
        goal = arena.stored_matches() + more
        wait_until(lambda goal=goal: arena.stored_matches() >= goal)
        family = descendants(server.pid)
        server.kill()
        wait_until(lambda family=family: not any(map(is_alive, family)))
        assert arena.stored_matches() >= goal
    assert verified(arena)["matches_played"] == arena.stored_matches()


def test_a_ladder_whose_process_dies_starts_again(arena):
    arena.write("twin.py", TWIN)
    server, _ = serving(arena, arena.write("cup.toml", ENDLESS), "--play")
    wait_until(arena.stored_matches)
    (player,) = workers_of(server.pid)
    os.kill(player, signal.SIGKILL)
    assert "starts again: its worker died, with exit code -9" in server.stderr.readline()
    before = arena.stored_matches()
    wait_until(lambda: arena.stored_matches() > before)


def test_it_gives_way_to_a_run_an_audit_and_close_and_leaves_a_frozen_final_alone(arena):
    arena.write("twin.py", TWIN)
    server, _ = serving(arena, arena.write("cup.toml", ENDLESS), "--play")
    wait_until(arena.stored_matches)
    arena("run", arena.write("final.toml", CUP + "boards = 2"))
    arena("audit", "final", "--tables", 1)
    before = arena.stored_matches()
    wait_until(lambda: arena.stored_matches() > before)
    assert arena.rankings()["tournament"] == "final"

    arena("freeze", "cup")
    told = arena("run", "cup.toml").stderr
    assert ("no match is missing" in told, "has been played as a ladder" in told) == (True, True)
    assert "cup is frozen, and left to `arena run`" in server.stderr.readline()
    assert arena.rankings("cup")["matches_played"] == 1
    arena("close", "cup")
    arena("freeze", "cup", "--undo")
    assert "cup is closed" in server.stderr.readline()


def test_a_ladder_is_not_closed_on_a_hand_in_that_it_has_not_taken_up(arena):
    submit(arena, "ana", PLAIN)
    server, _ = serving(arena, arena.write("cup.toml", CUP), "--play")
    wait_until(arena.stored_matches)
    server.send_signal(signal.SIGINT)
    assert "Warning" not in server.communicate()[1]
    submit(arena, "ana", LAST_LEGAL)
    assert "the latest version of ana. Serve it with --play" in arena.refusal("close", "cup")


def test_decisions_reach_a_live_ladder(arena):
    submit(arena, "ana", PLAIN)
    submit(arena, "ben", LAST_LEGAL)
    serving(arena, arena.write("cup.toml", CUP), "--play")
    frozen, _ = at_rest(arena)
    arena("disqualify", "ana", "--reason", "Copied.")
    arena("withdraw", "ana")
    submit(arena, "dee", PLAIN)
    at_rest(arena, lambda _, rows: "dee" in rows)
    assert [each["bot"] for each in arena.export()[0]["disqualified"]] == ["ana"]
    arena("disqualify", "ana", "--undo")
    arena("withdraw", "dee")
    submit(arena, "ana", PLAIN)
    arena("freeze", "cup")
    submit(arena, "ana", TWIN)
    submit(arena, "cy", PLAIN)
    arena("disqualify", "ben", "--reason", "Copied.")
    wait_until(lambda: arena.export()[0].get("disqualified"))
    versions, rows = at_rest(arena)
    assert (versions, set(rows)) == (frozen, {"ana", "heuristic", "random"})
    assert any("ben" in board["seats"] for board in arena.export()[1])

    arena("disqualify", "ben", "--undo")
    arena("freeze", "cup", "--undo")
    versions, rows = at_rest(arena, lambda _, rows: {"ben", "cy"} <= rows.keys())
    assert versions["ana"] != frozen["ana"]


def test_a_damaged_bot_or_a_slip_in_the_file_does_not_stop_the_ladder_for_good(arena):
    submit(arena, "ana", PLAIN)
    shutil.rmtree(next((arena.home / "bots").iterdir()), onerror=lambda *_: None)
    server, address = serving(arena, arena.write("cup.toml", CUP), "--play")
    assert "the ladder continues without ana" in server.stderr.readline()
    at_rest(arena, lambda _, rows: set(rows) == {"heuristic", "random"})
    assert [each["bot"] for each in arena.rankings()["unranked"]] == ["ana"]

    arena.write("cup.toml", CUP + "[limits]\nmove_seconds = 2")
    told = server.stderr.readline()
    assert "the ladder waits" in told
    assert "Change it back" in told
    assert "--restart" not in told
    wait_until(lambda: "Paused:" in page_at(address))
    arena.write("cup.toml", CUP)
    submit(arena, "ben", LAST_LEGAL)
    at_rest(arena, lambda _, rows: "ben" in rows)
    assert "Paused:" not in page_at(address)


def test_a_long_match_makes_way_for_a_new_upload(arena):
    # It passes its check, and then takes an hour over a match.
    slow = bot(act="time.sleep(30 * (hello['move_seconds'] > 100))")
    submit(arena, "ana", slow)
    cup = arena.write("cup.toml", CUP + "boards = 2\n[limits]\nmove_seconds = 101")
    server, address = serving(arena, cup, "--play", "--workers", 1)
    wait_until(lambda: len(descendants(server.pid)) > 4)
    submit(arena, "ben", PLAIN)
    wait_until(lambda: has_row(address, "ben"))


def test_cego_goes_from_a_house_bot_to_a_full_table(arena):
    cup = 'games = "cego"\nboards = 8\nrules.cego.deals = 1\nladder_margin = 0.25\nbots = '
    serving(arena, arena.write("cup.toml", cup + '["random", "passive"]'), "--play")
    at_rest(arena)
    assert all("house" in match["bots"] for match in arena.export()[0]["matches"])
    arena.write("cup.toml", cup + '["random", "passive", "greedy", "heuristic"]')
    at_rest(arena, lambda _, rows: len(rows) == 4)
    assert not any("house" in match["bots"] for match in arena.export()[0]["matches"])
    assert verified(arena)["games"]["cego"][-1]["bot"] == "random"


def test_a_bot_whose_matches_the_host_fails_takes_no_opponent_out_with_it(arena):
    submit(arena, "ana", PLAIN)
    arena.write("cup.toml", CUP)
    # Python runs this in each of the server's processes, but in no bot.
    arena.write("patch/sitecustomize.py", FAILING_WITH_ANA)
    arena.environment["PYTHONPATH"] = str(arena.folder / "patch")
    server, _ = serving(arena, "cup.toml", "--play")
    assert "continues without ana: the disk" in server.stderr.readline()
    _, rows = at_rest(arena)
    assert {bot: row.provisional for bot, row in rows.items()} == {"heuristic": 0, "random": 0}
