"""Neither the host nor another owner can cost an entrant an upload that came in time."""

from contextlib import closing
from pathlib import Path

import pytest

from tests.support.command import PATIENCE, matching, private_mounts, wait_until
from tests.support.registry import Registry
from tests.support.sources import LAST_LEGAL, PLAIN
from tests.web.contest import CUP, PAST_DEADLINE, Entrant, serve
from tests.web.homes import coch_zip, zip_of

pytestmark = [pytest.mark.slow, pytest.mark.needs("curl")]


def waiting_for(gate, then="true"):
    """A bot whose build waits until a file exists."""
    build = f": > began; until [ -e {gate} ]; do sleep 0.05; done; {then}"
    return coch_zip(manifest=f'build = "{build}"')


@pytest.fixture
def registry(monkeypatch, tmp_path):
    with closing(Registry()) as registry:
        registry.use(monkeypatch, tmp_path)
        registry.wheel("extra", "1.0")
        registry.failures["/"] = 503
        yield registry


def wanting_a_package():
    files = {"bot.py": PLAIN, "bot.toml": 'games = "coch"', "requirements.txt": "extra"}
    return zip_of(files)


def test_an_upload_outlasts_a_full_disk_and_then_the_deadline(arena):
    ana, gate = Entrant(arena, "Ana"), arena.folder / "gate"
    (disk := arena.folder / "disk").mkdir()
    script = 'mount -t tmpfs -o size=16m none disk; cp -a .arena disk; exec "$@"'
    arena.environment["ARENA_HOME"] = str(disk / ".arena")
    on_a_small_disk = [*private_mounts(disk), "sh", "-ec", script, "sh"]
    server = serve(arena, arena.write("cup.toml", CUP), prefix=on_a_small_disk)
    assert ana.upload(waiting_for(gate, "head -c 100000 /dev/urandom > made"))[0] == 202
    its_disk = Path(f"/proc/{server.pid}/root{disk}")
    wait_until(lambda: matching(its_disk, ".arena/scratch/*/*/began"))
    arena.write("cup.toml", CUP + PAST_DEADLINE)

    with pytest.raises(OSError, match="No space left"):
        (its_disk / "filler").write_bytes(bytes(17 * 2**20))
    gate.touch()
    told = server.stderr.readline()
    (its_disk / "filler").unlink()
    assert ": accepted\nana: entered" in ana.report()
    assert ("the upload of 'Ana', which stays queued" in told, "full" in told) == (True, True)


def test_an_upload_outlasts_the_registry_and_a_freeze_waits_for_it(registry, arena):
    ana = Entrant(arena, "Ana")
    server = serve(arena, arena.write("cup.toml", CUP))
    ana.upload(wanting_a_package())
    assert "503" in server.stderr.readline()
    wait_until(lambda: "will try again. The bot is not to blame" in ana.page())
    assert registry.address not in ana.page()

    impatient = "from arena.cli.contests import ending; ending._PATIENCE_WITH_THE_HOST_SECONDS = 0"
    refusal = arena.patched(impatient, "freeze", "cup.toml", status=1).stderr
    assert "nothing is frozen, since the host keeps failing to check the upload of Ana" in refusal
    freezing = arena.start("freeze", "cup.toml")
    assert "Waiting for the check of 1 upload" in freezing.stderr.readline()
    registry.failures.clear()
    assert "frozen, with 1 bot" in freezing.communicate(timeout=PATIENCE)[0]
    assert "Package: extra 1.0" in ana.report()


def test_an_upload_that_the_host_keeps_failing_gives_way_only_to_one_that_passes(registry, arena):
    ana = Entrant(arena, "Ana")
    serve(arena, arena.write("cup.toml", CUP))
    ana.upload(wanting_a_package())
    wait_until(lambda: "will try again" in ana.page())
    ana.upload(coch_zip("a typo"))
    assert ": refused" in ana.report()
    assert ana.states()[1] in ("waiting", "checking")
    ana.enter(coch_zip())
    assert ana.states() == ["accepted", "refused", "replaced"]


def test_the_last_file_counts_and_waits_for_no_other_owner(arena):
    slow = [Entrant(arena, name) for name in ("Ana", "Ada", "Ali")]
    ben, gate = Entrant(arena, "Ben"), arena.folder / "gate"
    serve(arena, arena.write("cup.toml", CUP))
    for each in slow:
        each.upload(waiting_for(arena.folder / "never"))
    ben.upload(waiting_for(gate))
    wait_until(lambda: ben.states() == ["checking"])
    assert [ben.upload(coch_zip(source))[0] for source in ("a typo", LAST_LEGAL)] == [202, 202]
    arena.write("cup.toml", CUP + PAST_DEADLINE)
    gate.touch()

    assert "ben: entered" in ben.report()
    assert ben.states() == ["accepted", "replaced", "accepted"]
    assert [each.states() for each in slow] == [["checking"]] * 3
    arena("sources", "--out", "sources")
    assert (arena.folder / "sources/Ben/bot.py").read_text() == LAST_LEGAL


def test_a_bot_for_another_game_is_refused_and_the_working_one_stays(arena):
    ana = Entrant(arena, "Ana")
    serve(arena, arena.write("cup.toml", CUP))
    working = ana.enter(coch_zip())
    ana.upload(zip_of({"bot.py": PLAIN, "bot.toml": 'games = ["coinche"]'}))
    assert ": refused" in ana.report()
    assert 'games = ["coch"]' in ana.report()
    again = ("submit", "uploads/ana.zip", "--owner", "Ana", "--tournament", "cup.toml")
    assert "none of this tournament's games" in arena.refusal(*again)
    arena("run", "cup.toml")
    assert arena.export()[0]["bots"][0]["version"].startswith(working)
