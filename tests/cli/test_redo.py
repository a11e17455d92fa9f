"""run --redo."""

import csv
import json

import pytest

from tests.support.command import faults_in
from tests.support.sources import at_request

CUP = 'games = "coch"\nboards = 1\nbots = ["unlucky.py", "broken.py", "passive"]'
INTERRUPTED_AFTER_ONE_MATCH = """
    from arena.tournament.run import Run

    def play(run, play=Run.play):
        yield next(filter(None, play(run)))
        raise KeyboardInterrupt

    Run.play = play
"""


@pytest.mark.slow
def test_a_bots_faulted_matches_are_played_again_and_that_is_told(arena):
    outage = arena.folder / arena.write("outage", "")
    arena.write("unlucky.py", at_request(2, f"assert not os.path.exists('{outage}')"))
    arena.write("broken.py", at_request(2, "sys.exit(1)"))
    assert "no stored match" in arena.refusal("run", arena.write("cup.toml", CUP), "--redo", "x")
    arena("run", "cup.toml")
    before, old_boards = arena.export()
    assert "redone" not in before
    assert "redone" not in arena.rankings()
    outage.unlink()

    assert "2 of 3 matches" in arena("run", "cup.toml", "--redo", "unlucky", "--dry-run").stdout
    done = arena("run", "cup.toml", "--redo", "Unlucky")
    assert "The tournament's plan has" not in done.stderr
    assert {bot for bot, _ in faults_in(arena)} == {"broken"}
    header, boards = arena.export()
    assert header["matches"] == before["matches"]
    assert [b["deals"][0]["hands"] for b in boards] == [b["deals"][0]["hands"] for b in old_boards]
    redone = header["redone"]
    assert {each["match"] for each in redone} == {
        match["id"] for match in header["matches"] if "unlucky" in match["bots"]
    }
    for each in redone:
        assert each["bots"] == ["unlucky"]
        assert "Fault (crash) by unlucky" in arena("replay", f"{each['kept_as']}-0-0").stdout
        assert (
            "by unlucky" not in arena("replay", f"{each['match']}-0-0").stdout.partition("Fault")[2]
        )

    notice = "Redone: 2 matches with faults of unlucky, played again with --redo"
    assert notice in done.stdout
    assert notice in arena("verify", "-", input=arena("export").stdout).stdout
    assert arena.rankings()["redone"] == redone
    sheet = csv.DictReader(arena("rankings", "--format", "csv").stdout.splitlines())
    assert {(row["bot"], row["redone"]) for row in sheet if row["redone"] != "0"} == {
        ("unlucky", "2")
    }
    arena("report", "--out", "site", "--replays", 0)
    on_the_site = "Redone: 2 matches with faults of unlucky, played again on the same deals"
    assert on_the_site in (arena.folder / "site/index.html").read_text()

    assert "nothing to redo" in arena("run", "cup.toml", "--redo", "unlucky").stderr
    again = ("run", "cup.toml", "--redo", "broken")
    arena.patched(INTERRUPTED_AFTER_ONE_MATCH, *again, status=130)
    assert "4 times in all" in " ".join(arena(*again).stdout.split())
    assert arena.stored_matches() == 7
    assert "Did you mean 'broken'?" in arena.refusal("run", "cup.toml", "--redo", "brokn")
    assert "leave out --redo" in arena.refusal("run", "cup.toml", "--redo", "broken", "--restart")

    forged = {**header, "redone": [{**redone[0], "bots": ["\x1b[2J"]}]}
    text = "".join(json.dumps(line) + "\n" for line in (forged, *boards))
    assert "to redo" in arena("verify", "-", input=text, status=1).stderr
    arena("close", "cup")
    assert "is closed" in arena.refusal("run", "cup.toml", "--redo", "broken")
